/** Three-way merges in the runner's clone. The checks and the merge both use these, so what is merged is what was checked. */
import { randomUUID } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { remove, statePaths } from "../state.ts";
import type { Clone } from "./clone.ts";
import { askGit, git, listGit, runGit } from "./git.ts";

/** With no tree, there are conflicts. */
export interface Combination {
  tree: string | null;
  conflicts: string[];
}

/** The newest commits that the two have in common: none if they are unrelated, and several after crossed merges. */
export const forkPoints = async (clone: Clone, one: string, other: string) =>
  (await askGit(clone, ["merge-base", "--all", one, other]))?.split("\n") ?? [];

/**
 * `ours`, with all that has changed between `ancestors` and `theirs`. `git merge-tree` can do this only from 2.40, so it
 * is done in an index of its own and an empty folder, where git writes just the files that it changes.
 */
export async function combine(clone: Clone, ancestors: string[], ours: string, theirs: string): Promise<Combination> {
  const dir = join(statePaths(clone.stateDir).caches, `merge-${randomUUID()}`);
  const cwd = join(dir, "files");
  const at = { ...clone, cwd, env: { ...clone.env, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: join(dir, "index") } };
  await mkdir(cwd, { recursive: true });
  try {
    await git(at, ["read-tree", ours]);
    const { failure } = await runGit(at, ["merge-recursive", ...ancestors, "--", ours, theirs]);
    if (!failure) return { tree: await git(at, ["write-tree"]), conflicts: [] };

    const stages = await listGit(at, ["ls-files", "--unmerged", "-z"]);
    if (stages.length === 0) throw failure;
    return { tree: null, conflicts: [...new Set(stages.map((stage) => stage.slice(stage.indexOf("\t") + 1)))] };
  } finally {
    await remove(dir);
  }
}
