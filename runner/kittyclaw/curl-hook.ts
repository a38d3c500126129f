/** Started before each shell command of an agent that may run only some. Silence leaves the command to the profile's rules. */
import { json } from "node:stream/consumers";
import { isPlainCurl } from "./plain-curl.ts";

const call = (await json(process.stdin)) as { tool_input?: { command?: unknown } };
const command = call.tool_input?.command;
if (typeof command === "string" && isPlainCurl(command)) {
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } }));
}
