// The way in for every npm script. The tasks are TypeScript, which only a supported Node can load.
import { requireSupportedNode } from "../cli/launcher.js";

await requireSupportedNode();

const { runTask } = await import("./tasks.ts");
await runTask(process.argv.slice(2));
