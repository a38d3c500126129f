/**
 * Where an agent works. Unlike one made by `git worktree add`, it has a `.git` of its own that only borrows the clone's
 * objects, so an agent cannot reach the clone's refs and settings, or another ticket's. It is made afresh for each
 * run, and once an agent has been in it the runner only fetches from it (see capture.ts).
 */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { remove, statePaths } from "../state.ts";
import type { Base, Clone } from "./clone.ts";
import { git, listGit, type Place, runGit } from "./git.ts";

export interface WorktreePlan {
  /** The folder's name. The CLI finds a conversation by its folder, so it is the same for every run on a ticket. */
  name: string;
  branch: string;
  commit: string;
  author: string;
}

export const worktreeDir = (clone: Clone, name: string) => join(statePaths(clone.stateDir).worktrees, name);

export const authorName = (agent: string) => `${agent} (Signalbox)`;

export async function createWorktree(clone: Clone, base: Base, plan: WorktreePlan): Promise<Place> {
  const at = { cwd: worktreeDir(clone, plan.name), env: clone.checkout.env, signal: clone.signal };
  await remove(at.cwd);
  await mkdir(join(at.cwd, ".git/info"), { recursive: true });
  const format = await git(clone, ["rev-parse", "--show-object-format"]);
  await git(at, ["init", "--template=", `--object-format=${format}`, `--initial-branch=${plan.branch}`]);
  await writeFile(join(at.cwd, ".git/objects/info/alternates"), `${clone.cwd}/objects\n`);
  await git(at, ["config", "user.name", authorName(plan.author)]);
  await git(at, ["config", "user.email", clone.email]);
  await git(at, ["config", "commit.gpgSign", "false"]);
  const baseRefs = [`refs/heads/${base.branch}`, `refs/remotes/origin/${base.branch}`];
  await git(at, ["update-ref", "--stdin"], baseRefs.map((ref) => `update ${ref} ${base.commit}\n`).join(""));
  await git(at, ["reset", "--hard", plan.commit]);
  return at;
}

/** False, with nothing changed, when the two conflict. */
export async function mergeInto(worktree: Place, commit: string): Promise<boolean> {
  const { failure } = await runGit(worktree, [
    "merge",
    "--no-ff",
    "--message=Merge the work of an earlier run",
    commit,
  ]);
  if (failure) await git(worktree, ["reset", "--hard"]);
  return !failure;
}

/**
 * Makes the branch and its tracked files those of `commit`, which the clone must have. The clone's git writes the files,
 * since setup may have given the worktree's git a filter that runs one of them.
 */
export async function checkOut(clone: Clone, worktree: Place, commit: string): Promise<void> {
  const { cwd } = worktree;
  const env = { ...clone.env, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: join(cwd, ".git/index") };
  await git({ ...clone, cwd, env }, ["read-tree", "--reset", "-u", "--no-recurse-submodules", commit]);
  await git(worktree, ["update-ref", "HEAD", commit]);
}

/** Keeps the files that setup made, and `others`, from passing for the agent's work. Gives the patterns that ignore them. */
export async function ignoreLeftovers(worktree: Place, others: string[]): Promise<string[]> {
  const made = await listGit(worktree, [
    "ls-files",
    "-z",
    "--others",
    "--exclude-standard",
    "--directory",
    "--no-empty-directory",
  ]);
  const patterns = [...made, ...others].map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}`);
  await writeFile(join(worktree.cwd, ".git/info/exclude"), `${patterns.join("\n")}\n`);
  return patterns;
}
