/** Whether a run follows a kickback or a failure, which alone lets it propose a lesson. A kickback is what leaves a cycle. */
import type { Setback } from "../../../protocol/lessons.ts";
import type { Steering } from "../../../protocol/steering.ts";
import { aboutOf, changesOn } from "../changes/queries.ts";
import type { BoardContext } from "../context.ts";
import type { JobRow, RunRow } from "../ledger/schema.ts";

/** What follows an agent's own question is its answer, and corrects nothing. */
export function hasHandedIn({ agent }: JobRow, newestFirst: RunRow[]): boolean {
  const last = newestFirst.find((run) => run.agent === agent && run.state === "succeeded" && !run.onlyAnswered);
  return last !== undefined && last.report?.outcome !== "blocked";
}

export function setbackBefore(
  ctx: BoardContext,
  job: JobRow,
  newestFirst: RunRow[],
  steering: Steering,
): Setback | null {
  const isCorrected = steering.commentIds.length > 0 && hasHandedIn(job, newestFirst);
  if (isCorrected || steering.cycles.some(({ directives }) => directives.length === 0)) return "kickback";

  // A run that was put off or stopped says nothing about the work.
  const last = newestFirst.find(
    ({ agent, state, onlyAnswered }) =>
      agent === job.agent && state !== "deferred" && state !== "cancelled" && !onlyAnswered,
  );
  if (!last) return null;
  if (last.state !== "succeeded" || job.cause.kind === "repair") return "failure";
  if (aboutOf(job)) return null;
  const [change] = changesOn(ctx, job.ticketId);
  return change?.state === "reverted" && (change.endedAt ?? 0) >= last.startedAt ? "failure" : null;
}
