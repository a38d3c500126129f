import { CONFIG_PATH } from "../../runner/agents/config.ts";
import { listGit, type Place } from "../../runner/git/git.ts";
import type { Repository } from "../../runner/git/repository.ts";
import { findUnseen } from "../../runner/git/unseen.ts";
import { openScratchClone } from "../scratch-clone.ts";
import { log } from "../steps.ts";
import { agentFiles } from "./agent-files.ts";
import { git, gitSucceeds } from "./checkout.ts";
import type { Questions } from "./questions.ts";

export interface PublishFlags {
  commit: boolean;
  push: boolean;
}

/**
 * Runners read `.agents/` from the default branch alone, so this offers to get it there. It never commits or pushes
 * anything else of the user's. Resolves with what is still left to do, if anything.
 */
export async function publishAgentFiles(repository: Repository, flags: PublishFlags, ask: Questions) {
  const { root, remote } = repository;
  const { clone, base } = await openScratchClone(repository);
  const branch = await git(root, "branch", "--show-current");
  const goal = remote ? `${base.branch} on the remote` : base.branch;
  const unpublished = await findMissing(clone, base.commit);
  const loss = unpublished.includes(CONFIG_PATH) ? "no setup and no copied files" : "the built-in instructions";
  const leftToDo = (step: string) =>
    `Runners read .agents/ from ${goal}. Until it is there, agents get ${loss}.\n${step}`;

  // Edits to files that are committed are the user's to commit.
  const uncommitted = await findMissing(clone.checkout, "HEAD");
  if (uncommitted.length > 0) {
    if (!flags.commit || !(await ask.confirm(`Runners read .agents/ from ${goal}. Commit it now?`, true))) {
      return leftToDo(`Commit .agents/, and get it onto ${goal}.`);
    }
    await git(root, "add", "--", ...uncommitted);
    await git(root, "commit", "--only", "--message", "Add instructions for Signalbox's agents", "--", ...uncommitted);
    log.success("Committed .agents/");
  }

  if (unpublished.length === 0) {
    for (const sentence of await findUnseen(clone, base)) log.warn(sentence);
    return undefined;
  }
  if (branch !== base.branch) return leftToDo(`Merge ${branch || "this commit"} into ${base.branch}.`);
  if (!remote) return undefined;

  if (!(await gitSucceeds(root, "merge-base", "--is-ancestor", base.commit, "HEAD"))) {
    return leftToDo(`The remote has newer commits: pull, then push ${branch}.`);
  }
  if (await git(root, "rev-list", "--full-history", "--max-count=1", `${base.commit}..HEAD`, "--", ":!.agents")) {
    return leftToDo(`Push ${branch} when you are ready: it holds other commits of yours that are not pushed.`);
  }
  if (!flags.push || !(await ask.confirm(`Push it to ${base.branch}?`, true))) return leftToDo(`Push ${branch}.`);
  const remotes = await git(root, "remote");
  await git(root, "push", "--", remotes.includes("\n") ? "origin" : remotes, `HEAD:refs/heads/${base.branch}`);
  log.success(`Pushed to ${base.branch}`);
  return undefined;
}

/** Those of init's files that a commit lacks. */
async function findMissing(at: Place, commit: string): Promise<string[]> {
  const held = await listGit(at, ["ls-tree", "-r", "-z", "--name-only", commit, "--", ...agentFiles]);
  return agentFiles.filter((name) => !held.includes(name));
}
