import { Status } from "../shell/Status";
import type { Model } from "./queries";

export const ORIGINS: Record<Model["origin"], string> = {
  bundled: "Comes with Karyo",
  trained: "Trained here",
  joined: "Joined here",
  imported: "Imported",
};

export function ModelState({ of }: { of: Model }) {
  if (of.live) return <Status tone="good">Live</Status>;
  if (of.busy) return <Status tone="busy">Being checked</Status>;
  if (of.error) return <Status tone="bad">Not added</Status>;
  if (of.usable) return <Status tone="neutral">Not live</Status>;
  return <Status tone="warning">{of.digest ? "No longer installed" : "Upload incomplete"}</Status>;
}
