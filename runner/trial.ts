import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Config } from "./agents/config.ts";
import type { Base, Clone } from "./git/clone.ts";
import { copyIgnoredFiles } from "./git/copy.ts";
import { createWorktree } from "./git/worktree.ts";
import { cacheVariables, createCache } from "./host/cache.ts";
import { type CommandResult, runCommand } from "./host/command.ts";
import { createSecrets } from "./secrets.ts";
import { remove, statePaths } from "./state.ts";

/** Lends `act` a worktree like the one that a run starts with. `notices` names the files that could not be copied. */
export async function inTrialWorktree<Value>(
  clone: Clone,
  base: Base,
  config: Config,
  act: (run: (command: string) => Promise<CommandResult>, notices: string[]) => Promise<Value>,
): Promise<Value> {
  const name = `trial-${randomUUID()}`;
  const worktree = await createWorktree(clone, base, { name, branch: name, commit: base.commit, author: "doctor" });
  const cacheDir = join(statePaths(clone.stateDir).caches, name);
  try {
    await createCache(cacheDir, worktree.env);
    const granted = cacheVariables(cacheDir);
    const secrets = createSecrets(worktree.env);
    const { notices } = await copyIgnoredFiles(clone, worktree, config.copy, secrets);
    return await act((command) => runCommand(command, { ...worktree, granted, secrets }), notices);
  } finally {
    await Promise.all([worktree.cwd, cacheDir].map(remove));
  }
}
