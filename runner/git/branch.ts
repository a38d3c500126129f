/** A ticket's branch: where a run starts on it, and how it moves. It only ever moves forward. */
import * as z from "zod";
import type { AgentBrief } from "../../protocol/leases.ts";
import { type Checkpoint, Push } from "../../protocol/runs.ts";
import { Failure } from "../failure.ts";
import type { AgentLease } from "../lease/run.ts";
import { commitTree } from "./capture.ts";
import { type Base, type Clone, fetchRefs } from "./clone.ts";
import { contains, findCommit, git, runGit } from "./git.ts";

export interface Start {
  commit: string;
  /** Earlier work that a person's commits have diverged from. */
  toMerge: string | null;
  /** The branch on the remote, which is what the compare-and-swap will expect. */
  tip: string | null;
  /** This runner's own unpublished work, as the run found it. */
  kept: string | null;
  checkpointRefs: string[];
  /** The branch holds commits, and none is known to be this ticket's. Every board counts its tickets from 1. */
  taken: boolean;
}

/** A move of the branch that waits for the board to confirm the lease. */
export const Move = z.object({
  change: Push,
  expected: z.string().nullable(),
  keptRef: z.string(),
  checkpointRefs: z.array(z.string()),
});
export type Move = z.infer<typeof Move>;

/** What a run's worktree and refs are named after: its ticket or, without one, its job. */
export const workName = ({ job, brief }: AgentLease) => String(brief.ticket?.id ?? `job-${job.id}`);

export const checkpointRef = (lease: AgentLease, runId: string) => `refs/signalbox/${workName(lease)}/${runId}`;

/**
 * With the time, because a state folder may outlive a board, and the next board counts from 1 again. And with the number
 * of a later change, so that nothing left over from a merged branch gets into a fresh one.
 */
export function keptRef(lease: AgentLease): string {
  const { ticket, branch } = lease.brief;
  const later = /\/\d+(-\d+)$/.exec(branch.name)?.[1] ?? "";
  return `refs/kept/${workName(lease)}-${Date.parse(ticket?.createdAt ?? lease.job.createdAt)}${later}`;
}

export async function findStart(clone: Clone, base: Base, lease: AgentLease): Promise<Start> {
  const { branch } = lease.brief;
  const branchRef = `refs/heads/${branch.name}`;
  const refs = await fetchRefs(clone, [branchRef, checkpointRef(lease, "*")]);
  const tip = refs.get(branchRef) ?? null;
  const checkpointRefs = [...refs.keys()].filter((ref) => ref.startsWith(checkpointRef(lease, "")));
  const kept = await findCommit(clone, keptRef(lease));
  const startAt = async (commit: string, toMerge: string | null = null): Promise<Start> => {
    const merged = await contains(clone, base.commit, commit);
    return { commit: merged ? base.commit : commit, toMerge, tip, kept, checkpointRefs, taken: false };
  };

  const work = await unpublishedWork(clone, branch, kept);
  const isKnown = work !== null || branch.head !== null || branch.checkpoint !== null;
  if (tip && !isKnown && !(await contains(clone, base.commit, tip))) {
    return { ...(await startAt(base.commit)), taken: true };
  }
  if (!work) return startAt(tip ?? base.commit);
  if (!tip || (await contains(clone, work, tip))) return startAt(work);
  return startAt(tip, (await contains(clone, tip, work)) ? null : work);
}

/** The reported checkpoint, or this runner's own later work if it builds on all that the board knows of. */
async function unpublishedWork(
  clone: Clone,
  branch: AgentBrief["branch"],
  kept: string | null,
): Promise<string | null> {
  const checkpoint = branch.checkpoint && (await findCommit(clone, branch.checkpoint.commit));
  const reported = checkpoint ?? (branch.head && (await findCommit(clone, branch.head)));
  const builds = kept && kept !== reported && (!reported || (await contains(clone, kept, reported)));
  return builds ? kept : checkpoint;
}

export async function pushCheckpoint(clone: Clone, checkpoint: Checkpoint): Promise<void> {
  await git(clone, ["push", "--force", "origin", `${checkpoint.commit}:${checkpoint.ref}`]);
}

/** If the agent rewrote commits that were already on the branch, its files win and those commits stay in the history. */
export async function onTopOf(clone: Clone, tip: string | null, commit: string, author: string): Promise<string> {
  if (!tip || (await contains(clone, commit, tip))) return commit;
  return commitTree(clone, author, `${commit}^{tree}`, [commit, tip], "Keep the branch's earlier commits");
}

/** Null when `commit` is not ahead of the base. */
export async function describeChange(clone: Clone, base: Base, branch: string, commit: string): Promise<Push | null> {
  const commits = Number(await git(clone, ["rev-list", "--count", `${base.commit}..${commit}`]));
  if (commits === 0) return null;
  const stat = await git(clone, ["diff", "--shortstat", `${base.commit}...${commit}`]);
  const amount = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(stat)?.[1] ?? 0);
  return {
    branch,
    commit,
    commits,
    files: amount("file"),
    additions: amount("insertion"),
    deletions: amount("deletion"),
  };
}

/** Compare-and-swap. Doing it again after it has worked changes nothing. */
export async function moveBranch(clone: Clone, { change, expected }: Move): Promise<void> {
  const ref = `refs/heads/${change.branch}`;
  const swap = [`--force-with-lease=${ref}:${expected ?? ""}`, "origin", `${change.commit}:${ref}`];
  const { stdout, failure } = await runGit(clone, ["push", "--porcelain", ...swap]);
  if (stdout.includes("(stale info)")) {
    throw new Failure("branch-moved", `${change.branch} got other commits during the run. The run's work is kept.`);
  }
  if (stdout.includes("(branch is currently checked out)")) {
    throw new Failure("branch-checked-out", `${change.branch} was not moved. The run's work is kept.`);
  }
  if (failure) throw failure;
}

/** Once the branch holds the work, its other copies are clutter. */
export async function dropCheckpoints(clone: Clone, move: Move): Promise<void> {
  await git(clone, ["update-ref", "-d", move.keptRef]);
  if (move.checkpointRefs.length > 0)
    await git(clone, ["push", "origin", ...move.checkpointRefs.map((ref) => `:${ref}`)]);
}
