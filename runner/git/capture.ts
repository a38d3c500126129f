/**
 * Takes an agent's work out of its worktree. Every command here runs in the clone, so nothing that the agent wrote
 * into its own `.git` is ever obeyed. A record beside the worktree lets a restarted runner do the same after a crash.
 * What is taken is also kept as a snapshot, which outlives the ticket's branch.
 */
import { existsSync } from "node:fs";
import { lstat, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { Failure } from "../failure.ts";
import { remove, statePaths, writeDurably } from "../state.ts";
import { type Clone, fetchCommits } from "./clone.ts";
import { git, listGit, type Place, runGit } from "./git.ts";
import { chooseWork, type LeftOut } from "./left-out.ts";
import { type Contents, type Moment, snapshotRef } from "./snapshots.ts";
import { listFilesIn, listStrayLinks, stampSubmodules } from "./submodules.ts";
import { authorName, worktreeDir } from "./worktree.ts";

/** A larger uncommitted file in the user's checkout is data, and a copy at every change would fill the disk. */
const CHECKOUT_FILE_BYTES = 50_000_000;

const WorkRecord = z.object({
  name: z.string(),
  author: z.string(),
  branch: z.string(),
  /** The commit that the agent started from. */
  start: z.string(),
  /** The clone's ref for work that has not reached the ticket's branch. */
  keptRef: z.string(),
  copied: z.array(z.string()),
  ignored: z.array(z.string()),
  /** As setup left them. */
  submodules: z.record(z.string(), z.string()),
});
export type WorkRecord = z.infer<typeof WorkRecord>;

const recordPath = (clone: Clone, name: string) => `${worktreeDir(clone, name)}.json`;

const gitDir = (clone: Clone, name: string) => `${worktreeDir(clone, name)}/.git`;

export const isUnder = (path: string, folders: string[]) =>
  folders.some((folder) => `${path}/`.startsWith(`${folder}/`));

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
export async function captureCommits(clone: Clone, work: WorkRecord, ref = "HEAD"): Promise<string> {
  const dir = gitDir(clone, work.name);
  const head = (await runGit(clone, ["ls-remote", dir, ref])).stdout
    .split("\n")
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split("\t")[0];
  if (!head || head === work.start) return work.start;
  await fetchCommits(clone, dir, [head]);
  if (work.copied.length === 0) return head;
  const leaks = await git(clone, ["rev-list", "--full-history", `${work.start}..${head}`, "--", ...work.copied]);
  return leaks ? work.start : head;
}

/**
 * Commits whatever the agent left uncommitted, keeps it all in the clone, and removes the worktree. What is
 * `leftOut` of the commit is in the snapshot alone.
 */
export async function captureAndRemove(clone: Clone, work: WorkRecord) {
  const dir = worktreeDir(clone, work.name);
  const head = await captureCommits(clone, work);
  const [index, excludes] = [`${dir}.index`, `${dir}.exclude`];
  const at = await openIndex(clone, dir, index, head);

  await writeFile(excludes, `${work.ignored.join("\n")}\n`);
  const strays = await listStrayLinks(clone, dir, work.start, head);
  if (strays.length > 0) await git(at, ["update-index", "--force-remove", "-z", "--stdin"], strays.join("\0"));
  await stageChanges({ ...at, encoding: "latin1" }, excludes, work.copied);
  const subject = `Save work on ${work.name.replace(/^\d/, "ticket $&")}`;
  const saved = await commitFiles(clone, at, [], { head, author: work.author, subject });
  const tip = await captureCommits(clone, work, `refs/heads/${work.branch}`);
  const { commit, strayed } = await chooseWork(clone, gitDir(clone, work.name), {
    start: work.start,
    tip,
    head,
    saved,
  });
  if (commit !== work.start) await git(clone, ["update-ref", work.keptRef, commit]);

  const stamps = await stampSubmodules(clone, dir, saved);
  const submodules = Object.keys(stamps).filter((link) => stamps[link] !== work.submodules[link]);
  let files = saved;
  for (const link of submodules) {
    const made = { head: files, author: work.author, subject: `Save the files of the submodule ${link}` };
    await git(at, ["update-index", "--force-remove", "--", link]);
    files = await commitFiles(clone, at, await listFilesIn(clone, dir, link), made);
  }
  const refs = await captureRefs(clone, gitDir(clone, work.name));
  await keepSnapshot(clone, { work: work.name, moment: "after", folder: "worktree", files, ...refs });
  // The record goes first: a half-removed worktree must never be taken for the agent's work.
  await remove(recordPath(clone, work.name));
  await Promise.all([dir, index, excludes].map(remove));
  const leftOut: LeftOut = { strayed, submodules, stash: "refs/stash" in refs.refs };
  return { commit, leftOut };
}

async function stageChanges(at: Place, excludes: string, copied: string[]): Promise<void> {
  // Deletions first, since a file may have taken the place of a folder, or a folder of a file.
  const deleted = await git(at, ["diff-files", "-z", "--name-only", "--diff-filter=D", "--ignore-submodules=dirty"]);
  if (deleted) await git(at, ["update-index", "--force-remove", "-z", "--stdin"], deleted);

  const readable = (path: string) => Buffer.from(path, at.encoding).toString();
  const changed = await listGit(at, ["ls-files", "-z", "--modified", "--others", "--exclude-standard", "-X", excludes]);
  const paths = changed.filter((path) => !isUnder(readable(path), copied));
  // Git lists a repository that the agent made, as scaffolders do, by its folder, and would save none of its files.
  const nested = paths
    .flatMap((path) => (path.endsWith("/") ? join(at.cwd, readable(path), ".git") : []))
    .filter(existsSync);
  await Promise.all(nested.map(remove));
  if (nested.length > 0) return stageChanges(at, excludes, copied);
  await git(at, ["update-index", "--add", "--replace", "-z", "--stdin"], paths.join("\0"));
}

/** The clone's git over the files in `dir`, with an index of its own that starts as `head`. */
async function openIndex(clone: Clone, dir: string, index: string, head: string): Promise<Place> {
  const at = { ...clone, cwd: dir, env: { ...clone.env, GIT_WORK_TREE: dir, GIT_INDEX_FILE: index } };
  await remove(`${index}.lock`);
  await git(at, ["read-tree", head]);
  return at;
}

/** Gives `head` itself when nothing differs from it. */
async function commitFiles(
  clone: Clone,
  at: Place,
  paths: string[],
  { head, author, subject }: { head: string; author: string; subject: string },
): Promise<string> {
  await git(at, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], paths.join("\0"));
  const tree = await git(at, ["write-tree"]);
  const clean = tree === (await git(clone, ["rev-parse", `${head}^{tree}`]));
  return clean ? head : commitTree(clone, author, tree, [head], subject);
}

/** Fetches a repository's HEAD, branches and newest stash, as far as they are whole. */
async function captureRefs(clone: Clone, from: string): Promise<Pick<Contents, "branch" | "refs">> {
  const { stdout } = await runGit(clone, ["ls-remote", "--symref", from]);
  const listed = [...stdout.matchAll(/^(\w+)\t(HEAD|refs\/stash|refs\/heads\/.+)$/gm)];
  const tips = [...new Set(listed.map(([, commit = ""]) => commit))];
  const whole = new Set(tips);
  // One broken branch fails the fetch of all, and must not cost the others.
  await fetchCommits(clone, from, tips).catch(async () => {
    for (const tip of tips) await fetchCommits(clone, from, [tip]).catch(() => whole.delete(tip));
  });
  return {
    branch: /^ref: (refs\/heads\/.+)\tHEAD$/m.exec(stdout)?.[1] ?? null,
    refs: Object.fromEntries(listed.flatMap(([, commit = "", ref]) => (whole.has(commit) ? [[ref, commit]] : []))),
  };
}

export async function keepSnapshot(clone: Clone, contents: Contents): Promise<void> {
  const parents = [...new Set([contents.files, ...Object.values(contents.refs)])];
  const manifest = JSON.stringify({ takenAt: new Date(), ...contents });
  const commit = await commitTree(clone, "runner", `${contents.files}^{tree}`, parents, manifest);
  await git(clone, ["update-ref", snapshotRef(commit), commit]);
}

/**
 * Keeps the user's checkout as it is now, since an agent without a sandbox can reach it. Nothing in it is written.
 * Agents can read the clone's objects, so what is `hidden` from them is left out.
 */
export async function snapshotCheckout(clone: Clone, work: string, moment: Moment, hidden: string[]): Promise<void> {
  const { root } = clone.repository;
  const refs = await captureRefs(clone, root);
  const head = refs.refs.HEAD;
  if (!head) throw new Failure("git-failed", `${root} has no commit checked out that can be read.`);

  // Only its own git knows its sparse checkout and its ignore rules, and which files it need not read.
  const status = ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=all"];
  const entries = await listGit(clone.checkout, status);
  const [deleted, changed]: [string[], string[]] = [[], []];
  for (const entry of entries) {
    const path = entry.slice(3);
    if (isUnder(join(root, path), [...hidden, clone.stateDir])) continue;
    if (/^([^U]D|D )/.test(entry)) deleted.push(path);
    else if ((await lstat(join(root, path))).size <= CHECKOUT_FILE_BYTES) changed.push(path);
  }

  let files = head;
  if (deleted.length + changed.length > 0) {
    const index = `${worktreeDir(clone, work)}.checkout-index`;
    const at = await openIndex(clone, root, index, head);
    await git(at, ["update-index", "--force-remove", "-z", "--stdin"], deleted.join("\0"));
    files = await commitFiles(clone, at, changed, { head, author: "runner", subject: "Save uncommitted files" });
    await remove(index);
  }
  await keepSnapshot(clone, { work, moment, folder: "checkout", files, ...refs });
}

/** Does as `captureAndRemove` for a worktree that an earlier run left behind, if there is one. */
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
