import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Config } from "./agents/config.ts";
import type { Base } from "./git/clone.ts";
import { copyIgnoredFiles } from "./git/copy.ts";
import { createWorktree, worktreeDir } from "./git/worktree.ts";
import { createCache } from "./host/cache.ts";
import { type CommandOptions, type CommandResult, runCommand } from "./host/command.ts";
import { setUp } from "./host/setup.ts";
import { confinement, type Machine } from "./jobs/confinement.ts";
import { remove, statePaths } from "./state.ts";

export interface TrialPlan extends Pick<CommandOptions, "secrets" | "onOutput"> {
  commit: string;
  config: Config;
}

export interface Trial {
  /** Names the files that could not be copied. */
  notices: string[];
  /** In the sandbox, where there is one, and with caches that go with the worktree. */
  run(command: string): Promise<CommandResult>;
}

/** Lends `act` a throwaway worktree of a commit, which may be an agent's. */
export function inTrialWorktree<Value>(
  machine: Machine,
  base: Base,
  plan: TrialPlan,
  act: (trial: Trial) => Promise<Value>,
): Promise<Value> {
  return withFolders(machine, base, plan, async ({ options, cacheDir, notices }) => {
    await createCache(cacheDir, machine.env);
    const run = (command: string) =>
      runCommand(command, { ...options, ...confinement(machine, plan.config, cacheDir) });
    return act({ notices, run });
  });
}

/** Runs `setup` as it is run before an agent starts: on the default branch, and outside the sandbox. */
export const trySetup = (machine: Machine, base: Base, plan: Omit<TrialPlan, "commit">) =>
  withFolders(machine, base, { ...plan, commit: base.commit }, ({ options, cacheDir }) =>
    setUp(plan.config.setup, cacheDir, options),
  );

async function withFolders<Value>(
  { clone }: Machine,
  base: Base,
  { commit, config, secrets, onOutput }: TrialPlan,
  act: (made: { options: CommandOptions; cacheDir: string; notices: string[] }) => Promise<Value>,
): Promise<Value> {
  const name = `trial-${randomUUID()}`;
  const cacheDir = join(statePaths(clone.stateDir).caches, name);
  try {
    const worktree = await createWorktree(clone, base, { name, branch: name, commit, author: "runner" });
    const { notices } = await copyIgnoredFiles(clone, worktree, config.copy, secrets);
    return await act({ options: { ...worktree, secrets, onOutput }, cacheDir, notices });
  } finally {
    await Promise.all([worktreeDir(clone, name), cacheDir].map(remove));
  }
}
