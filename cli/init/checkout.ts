import { execa } from "execa";
import { CommandFailure } from "../failure.ts";

// Unlike the runner's git, this is the user's own: their identity, hooks, signing and prompts all apply.
const run = (folder: string, args: string[]) => execa("git", args, { cwd: folder, reject: false, stdin: "ignore" });

export async function git(folder: string, ...args: string[]): Promise<string> {
  const result = await run(folder, args);
  if (result.code === "ENOENT") throw new CommandFailure("git is not on PATH. Install it, then run init again.");
  if (result.failed) throw new CommandFailure(`git ${args[0]} failed:\n${result.stderr || result.stdout}`);
  return result.stdout;
}

/** For the commands that answer a question with their exit code. */
export const gitSucceeds = async (folder: string, ...args: string[]) => !(await run(folder, args)).failed;

export const listFiles = async (folder: string, ...args: string[]) =>
  (await git(folder, "ls-files", "-z", ...args)).split("\0").filter(Boolean);
