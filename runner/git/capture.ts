/**
 * Takes an agent's work out of its worktree. Every command here runs in the clone, so nothing that the agent wrote
 * into its own `.git` is ever obeyed. A record beside the worktree lets a restarted runner do the same after a crash.
 */
import { existsSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import * as z from "zod";
import { remove, statePaths, writeDurably } from "../state.ts";
import { type Clone, fetchCommits } from "./clone.ts";
import { git, runGit } from "./git.ts";
import { authorName, worktreeDir } from "./worktree.ts";

const WorkRecord = z.object({
  name: z.string(),
  author: z.string(),
  /** The commit that the agent started from. */
  start: z.string(),
  /** The clone's ref for work that has not reached the ticket's branch. */
  keptRef: z.string(),
  copied: z.array(z.string()),
  ignored: z.array(z.string()),
});
export type WorkRecord = z.infer<typeof WorkRecord>;

const recordPath = (clone: Clone, name: string) => `${worktreeDir(clone, name)}.json`;

const gitDir = (clone: Clone, name: string) => `${worktreeDir(clone, name)}/.git`;

export const recordWork = (clone: Clone, work: WorkRecord) =>
  writeDurably(recordPath(clone, work.name), JSON.stringify(work));

export function commitTree(clone: Clone, author: string, tree: string, parents: string[], message: string) {
  const name = authorName(author);
  const identity = {
    GIT_AUTHOR_NAME: name,
    GIT_COMMITTER_NAME: name,
    GIT_AUTHOR_EMAIL: clone.email,
    GIT_COMMITTER_EMAIL: clone.email,
  };
  const at = { ...clone, env: { ...clone.env, ...identity } };
  return git(at, ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree], message);
}

/** The agent's newest commit; or where it started, if its commits are gone or hold a copied file. */
export async function captureCommits(clone: Clone, work: WorkRecord): Promise<string> {
  const dir = gitDir(clone, work.name);
  const head = /^(\w+)\tHEAD$/m.exec((await runGit(clone, ["ls-remote", dir, "HEAD"])).stdout)?.[1];
  if (!head || head === work.start) return work.start;
  await fetchCommits(clone, dir, [head]);
  if (work.copied.length === 0) return head;
  const leaks = await git(clone, ["rev-list", "--full-history", `${work.start}..${head}`, "--", ...work.copied]);
  return leaks ? work.start : head;
}

/** Commits whatever the agent left uncommitted, keeps it all in the clone, and removes the worktree. */
export async function captureAndRemove(clone: Clone, work: WorkRecord): Promise<string> {
  const dir = worktreeDir(clone, work.name);
  const head = await captureCommits(clone, work);
  const [index, excludes] = [`${dir}.index`, `${dir}.exclude`];
  const at = { ...clone, cwd: dir, env: { ...clone.env, GIT_WORK_TREE: dir, GIT_INDEX_FILE: index } };

  await remove(`${index}.lock`);
  await writeFile(excludes, `${work.ignored.join("\n")}\n`);
  await git(at, ["read-tree", head]);
  // Deletions first, since a file may have taken the place of a folder, or a folder of a file.
  const deleted = await git(at, ["diff-files", "-z", "--name-only", "--diff-filter=D", "--ignore-submodules=dirty"]);
  await git(at, ["update-index", "--force-remove", "-z", "--stdin"], deleted);
  const changed = await git(at, ["ls-files", "-z", "--modified", "--others", "--exclude-standard", "-X", excludes]);
  const isCopied = (path: string) => work.copied.some((copied) => `${path}/`.startsWith(`${copied}/`));
  const paths = changed.split("\0").filter((path) => path && !isCopied(path));
  await git(at, ["update-index", "--add", "--replace", "-z", "--stdin"], paths.join("\0"));
  const tree = await git(at, ["write-tree"]);

  const clean = tree === (await git(clone, ["rev-parse", `${head}^{tree}`]));
  const subject = `Save work on ${work.name.replace(/^\d/, "ticket $&")}`;
  const commit = clean ? head : await commitTree(clone, work.author, tree, [head], subject);
  if (commit !== work.start) await git(clone, ["update-ref", work.keptRef, commit]);
  // The record goes first: a half-removed worktree must never be taken for the agent's work.
  await remove(recordPath(clone, work.name));
  await Promise.all([dir, index, excludes].map(remove));
  return commit;
}

/** Does the same for a worktree that an earlier run left behind, if there is one. */
export async function salvage(clone: Clone, name: string): Promise<void> {
  const path = recordPath(clone, name);
  if (existsSync(path) && existsSync(worktreeDir(clone, name))) {
    await captureAndRemove(clone, WorkRecord.parse(JSON.parse(await readFile(path, "utf8"))));
  }
  await Promise.all([path, worktreeDir(clone, name)].map(remove));
}

export async function leftWorktrees(clone: Clone): Promise<string[]> {
  const { worktrees } = statePaths(clone.stateDir);
  const entries = existsSync(worktrees) ? await readdir(worktrees, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}
