import type { MergeBrief, MergeResult } from "../../protocol/evidence.ts";
import { limits } from "../../protocol/limits.ts";
import { land } from "../git/landing.ts";
import type { Work } from "../lease/completion.ts";
import type { Run } from "../lease/run.ts";
import { fit } from "../text.ts";
import type { Host } from "./host.ts";

/** A merge's job, or a revert's. It runs none of the repository's code. */
export async function runMergeJob(run: Run<MergeBrief>, host: Host): Promise<Work> {
  const { lease, keeper, signal } = run;
  async function confirmLease() {
    await keeper.confirm();
    signal.throwIfAborted();
  }
  const result = await land({ ...host.clone, signal }, { ...lease.brief, ticketId: lease.job.ticketId, confirmLease });
  return answerWith(run, result);
}

export function answerWith({ secrets }: Run, found: MergeResult): Work {
  const result = found.kind === "refused" ? { ...found, why: fit(secrets.mask(found.why), limits.reasonChars) } : found;
  return { end: { outcome: "done", summary: summarise(result) }, result, costUsd: 0, denials: [] };
}

function summarise(result: MergeResult): string {
  if (result.kind === "merged") return `The default branch has it as of ${result.commit.slice(0, 7)}.`;
  if (result.kind === "head-moved") return `The ticket's branch has moved on to ${result.head.slice(0, 7)}.`;
  return result.kind === "refused" ? result.why : "The default branch has moved, so nothing was pushed.";
}
