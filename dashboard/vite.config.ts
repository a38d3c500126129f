import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { routes } from "../protocol/operations.ts";

/** Hands the browser the route table as plain data, so that it downloads none of the schemas behind it. */
function routeTable(): Plugin {
  const id = "virtual:routes";
  return {
    name: "signalbox:routes",
    resolveId: (source) => (source === id ? `\0${id}` : null),
    load: (source) => (source === `\0${id}` ? `export const routes = ${JSON.stringify(routes)};` : null),
  };
}

export default defineConfig({
  plugins: [react(), routeTable()],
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
