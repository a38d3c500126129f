/** Questions about what has reached the default branch. */
import type { BaseCommit } from "../../protocol/base.ts";
import { limits } from "../../protocol/limits.ts";
import { shorten } from "../../protocol/words.ts";
import { commitTree } from "./capture.ts";
import { type Clone, fetchCommits } from "./clone.ts";
import { askGit, contains, findCommit, git, listGit, runGit } from "./git.ts";

const EMAIL_CHARS = 254;

/** The newest commits, oldest first. None after a force-push, since old commits then come back under new names. */
export async function commitsSince(clone: Clone, previous: string | null, head: string): Promise<BaseCommit[]> {
  if (!previous || !(await findCommit(clone, previous)) || !(await contains(clone, head, previous))) return [];
  const format = ["-z", "--format=%H%n%ae%n%s", "--encoding=UTF-8", "--no-show-signature"];
  const newest = ["--topo-order", "--reverse", `--max-count=${limits.commitsPerReport}`];
  return (await listGit(clone, ["log", ...format, ...newest, `${previous}..${head}`])).map((entry) => {
    const [commit = "", email = "", subject = ""] = entry.split("\n");
    return { commit, authorEmail: shorten(email, EMAIL_CHARS), subject: shorten(subject, limits.titleChars) };
  });
}

/** Whether `head` has the work of `commit`, by a merge, a rebase or a squash. */
export async function isMerged(clone: Clone, head: string, commit: string): Promise<boolean> {
  if (!(await obtain(clone, commit))) return false;
  if (await contains(clone, head, commit)) return true;
  if (await contains(clone, commit, head)) return false;
  // A force-push may have replaced the whole history.
  const fork = await askGit(clone, ["merge-base", head, commit]);
  if (!fork) return false;
  // A change that does nothing would pass for merged anywhere.
  if ((await askGit(clone, ["diff", "--shortstat", `${head}...${commit}`])) === "") return false;
  return (await addsNothing(clone, head, commit)) || (await wasSquashed(clone, head, commit, fork));
}

/** Those that the clone has, with no fetch. */
export async function atHand(clone: Clone, commits: string[]): Promise<Set<string>> {
  const found = await git(clone, ["cat-file", "--batch-check=%(objectname)"], commits.join("\n"));
  return new Set(commits).intersection(new Set(found.split("\n")));
}

/** Another runner may have made it. False when the remote does not give it, as after its branch was deleted. */
export async function obtain(clone: Clone, commit: string): Promise<boolean> {
  if (await findCommit(clone, commit)) return true;
  return fetchCommits(clone, "origin", [commit]).then(
    () => true,
    () => false,
  );
}

/** A conflict fails the command, and so does a git before 2.38. Neither shows that the work is there. */
async function addsNothing(clone: Clone, head: string, commit: string): Promise<boolean> {
  const { stdout, failure } = await runGit(clone, ["merge-tree", "--write-tree", head, commit]);
  return !failure && stdout === (await git(clone, ["rev-parse", `${head}^{tree}`]));
}

/** Finds the whole change as one commit, however its lines have been edited since. */
async function wasSquashed(clone: Clone, head: string, commit: string, fork: string): Promise<boolean> {
  const squashed = await commitTree(clone, "runner", `${commit}^{tree}`, [fork], "Squash");
  return (await git(clone, ["cherry", head, squashed])).startsWith("-");
}
