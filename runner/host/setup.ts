import { createCache, setupVariables } from "./cache.ts";
import { type CommandOptions, type CommandResult, runCommand } from "./command.ts";
import { breakHardLinks } from "./hard-links.ts";

const nothingToRun: CommandResult = { ok: true, exitCode: 0, output: "" };

/** Runs `setup`, if there is one, and readies the worktree and `cacheDir` for commands that are not trusted. */
export async function setUp(
  command: string | undefined,
  cacheDir: string,
  options: CommandOptions,
): Promise<CommandResult> {
  const granted = { ...options.granted, ...setupVariables(cacheDir) };
  const result = command ? await runCommand(command, { ...options, granted }) : nothingToRun;
  if (!result.ok) return result;
  await createCache(cacheDir, options.env);
  if (command) await breakHardLinks([options.cwd, cacheDir]);
  return result;
}
