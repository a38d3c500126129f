import { randomUUID } from "node:crypto";
import type { Config } from "./agents/config.ts";
import type { Base, Clone } from "./git/clone.ts";
import { copyIgnoredFiles } from "./git/copy.ts";
import { createWorktree } from "./git/worktree.ts";
import { type CommandResult, runCommand } from "./host/command.ts";
import { createSecrets } from "./secrets.ts";
import { remove } from "./state.ts";

/** Lends `act` a worktree like the one that a run starts with. `notices` names the files that could not be copied. */
export async function inTrialWorktree<Value>(
  clone: Clone,
  base: Base,
  config: Config,
  act: (run: (command: string) => Promise<CommandResult>, notices: string[]) => Promise<Value>,
): Promise<Value> {
  const name = `trial-${randomUUID()}`;
  const worktree = await createWorktree(clone, base, { name, branch: name, commit: base.commit, author: "doctor" });
  try {
    const secrets = createSecrets(worktree.env);
    const { notices } = await copyIgnoredFiles(clone, worktree, config.copy, secrets);
    return await act((command) => runCommand(command, { ...worktree, secrets }), notices);
  } finally {
    await remove(worktree.cwd);
  }
}
