import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  base: "/static/",
  // The server puts a new nonce in its place on each load.
  html: { cspNonce: "KARYO_NONCE" },
  build: { outDir: "../karyo/static", emptyOutDir: true, chunkSizeWarningLimit: 1000 },
});
