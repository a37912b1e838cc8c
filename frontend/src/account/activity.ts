/** Tells the server when the person last did something, so that a page's polling does not keep their login alive. */

import { api } from "../api/client";

export const INPUTS = ["keydown", "pointerdown", "pointermove", "wheel"] as const;

let lastInput = Date.now();
for (const name of INPUTS) addEventListener(name, () => (lastInput = Date.now()), { capture: true, passive: true });

api.use({
  onRequest({ request }) {
    const seconds = Math.max(0, Math.round((Date.now() - lastInput) / 1000));
    if (request.method === "GET") request.headers.set("X-Idle-Seconds", String(seconds));
  },
});
