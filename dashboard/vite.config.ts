import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { routes } from "../protocol/operations.ts";
import { forms } from "./automations/forms/derive.ts";

/** Hands the browser what it needs of the protocol as plain data, so that it downloads none of the schemas. */
function plainData(id: string, name: string, data: unknown): Plugin {
  return {
    name: `signalbox:${name}`,
    resolveId: (source) => (source === id ? `\0${id}` : null),
    load: (source) => (source === `\0${id}` ? `export const ${name} = ${JSON.stringify(data)};` : null),
  };
}

export default defineConfig({
  plugins: [
    react(),
    plainData("virtual:routes", "routes", routes),
    plainData("virtual:automation-forms", "forms", forms),
  ],
  build: {
    outDir: "../dist/dashboard",
    emptyOutDir: true,
    // The content security policy allows no `data:` URL, so nothing is inlined.
    assetsInlineLimit: 0,
    rolldownOptions: {
      input: { index: "index.html", sw: "service-worker/sw.ts" },
      // A service worker keeps its address, and sees only the pages below it.
      output: { entryFileNames: ({ name }) => (name === "sw" ? "sw.js" : "assets/[name]-[hash].js") },
    },
  },
});
