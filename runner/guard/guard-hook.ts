/** The program that the CLI starts before each shell command. It loads little, since every command waits for it. */
import { json } from "node:stream/consumers";
import { PASS, REFUSED } from "./settings.ts";
import { whyRefused } from "./verdict.ts";

const call = (await json(process.stdin)) as { tool_input?: { command?: unknown } };
const command = call.tool_input?.command;
const why = typeof command === "string" ? whyRefused(command) : "The call has no command to judge.";
console.log(why === null ? PASS : `${REFUSED} ${why}`);
