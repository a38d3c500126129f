#!/usr/bin/env node
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { fail, preferLittleMemory, requireSupportedNode } from "./launcher.js";

await requireSupportedNode();
if (process.argv[2] === "runner") preferLittleMemory();

const built = new URL("../dist/cli/main.js", import.meta.url);
if (!existsSync(built)) {
  fail(`Signalbox is not built yet. Run \`npm run build\` in ${fileURLToPath(new URL("..", import.meta.url))}`);
}
const { main } = await import(built.href);
await main(process.argv.slice(2));
