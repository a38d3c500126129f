import { pathsToHide } from "../claude/sandbox.ts";
import { Failure, messageOf } from "../failure.ts";
import { type Start, workName } from "../git/branch.ts";
import { keepSnapshot, snapshotCheckout } from "../git/capture.ts";
import { pruneSnapshots } from "../git/snapshots.ts";
import type { AgentRun } from "../lease/run.ts";
import type { Host } from "./host.ts";

const hiddenOn = ({ env, clone, hiddenPaths }: Host) =>
  pathsToHide(env, clone.stateDir, clone.repository.root, hiddenPaths);

const noteMissing = ({ transcript }: AgentRun, error: unknown) =>
  transcript.add({ kind: "notice", text: `There is no snapshot of your checkout: ${messageOf(error)}` });

/** `head` is what the worktree has checked out. */
export async function snapshotBefore(run: AgentRun, host: Host, { toMerge }: Start, head: string): Promise<void> {
  const clone = { ...host.clone, signal: run.signal };
  const [work, branch] = [workName(run.lease), `refs/heads/${run.lease.brief.branch.name}`];
  const refs = { HEAD: head, [branch]: head, ...(toMerge && { "refs/heads/earlier-run": toMerge }) };
  await pruneSnapshots(clone, Date.now());
  await keepSnapshot(clone, { work, moment: "before", folder: "worktree", branch, refs, files: head });
  try {
    await snapshotCheckout(clone, work, "before", hiddenOn(host));
  } catch (error) {
    run.signal.throwIfAborted();
    if (host.sandboxed) return noteMissing(run, error);
    const why = "Without a sandbox, no agent starts until there is a snapshot of your checkout.";
    throw new Failure("git-failed", `${why} ${messageOf(error)}`);
  }
}

/** The worktree's is taken as it is removed, which a restarted runner does too. */
export async function snapshotAfter(run: AgentRun, host: Host): Promise<void> {
  if (run.lease.brief.profile.access === "read-only") return;
  await snapshotCheckout(host.clone, workName(run.lease), "after", hiddenOn(host)).catch((error) =>
    noteMissing(run, error),
  );
}
