// Prints the folder of a supported Node, for a shell that wants it on PATH to run the project's tools directly.
import { dirname } from "node:path";
import { requireSupportedNode } from "../cli/launcher.js";

await requireSupportedNode();
console.log(dirname(process.execPath));
