import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Config } from "./agents/config.ts";
import type { Base, Clone } from "./git/clone.ts";
import { copyIgnoredFiles } from "./git/copy.ts";
import { createWorktree } from "./git/worktree.ts";
import { cacheVariables } from "./host/cache.ts";
import { type CommandResult, runCommand } from "./host/command.ts";
import { setUp } from "./host/setup.ts";
import { createSecrets } from "./secrets.ts";
import { remove, statePaths } from "./state.ts";

export interface Trial {
  /** Names the files that could not be copied. */
  notices: string[];
  /** Comes before `run`, also when there is no setup command. */
  setUp(): Promise<CommandResult>;
  /** With the caches that an agent's commands get. */
  run(command: string): Promise<CommandResult>;
}

/** Lends `act` a worktree like the one that a run starts with. */
export async function inTrialWorktree<Value>(
  clone: Clone,
  base: Base,
  config: Config,
  act: (trial: Trial) => Promise<Value>,
): Promise<Value> {
  const name = `trial-${randomUUID()}`;
  const worktree = await createWorktree(clone, base, { name, branch: name, commit: base.commit, author: "doctor" });
  const cacheDir = join(statePaths(clone.stateDir).caches, name);
  try {
    const secrets = createSecrets(worktree.env);
    const { notices } = await copyIgnoredFiles(clone, worktree, config.copy, secrets);
    return await act({
      notices,
      setUp: () => setUp(config.setup, cacheDir, { ...worktree, secrets }),
      run: (command) => runCommand(command, { ...worktree, granted: cacheVariables(cacheDir), secrets }),
    });
  } finally {
    await Promise.all([worktree.cwd, cacheDir].map(remove));
  }
}
