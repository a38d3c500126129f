/** What is kept however old it is, because work that has not ended may still read it. */
import { and, desc, eq, isNotNull } from "drizzle-orm";
import { isPending } from "../approvals/approvals.ts";
import { approvals } from "../approvals/schema.ts";
import { firingsWhere } from "../automations/firings.ts";
import { firings } from "../automations/schema.ts";
import { changesOn, isUnmerged } from "../changes/queries.ts";
import type { BoardContext } from "../context.ts";
import { problems } from "../events/schema.ts";
import { newestJobOn, newestRuns, openJobsOn } from "../ledger/queries.ts";
import { runs } from "../ledger/schema.ts";
import { findTicket, roleOf } from "../tickets/read.ts";

/** Whatever ends one of these is an event on the ticket, so pruning comes back to it. */
export function hasOpenWork(ctx: BoardContext, ticketId: number): boolean {
  const question = ctx.db.select({ id: approvals.id }).from(approvals);
  const problem = ctx.db.select({ key: problems.key }).from(problems);
  return (
    openJobsOn(ctx, ticketId).length > 0 ||
    changesOn(ctx, ticketId).some((change) => isUnmerged(change) || change.state === "reverting") ||
    question.where(and(eq(approvals.ticketId, ticketId), isPending)).get() !== undefined ||
    problem.where(eq(problems.ticketId, ticketId)).get() !== undefined
  );
}

/** Those that an open firing knows of, and that of the newest run, whose number would otherwise be given out again. */
export function jobsInUse(ctx: BoardContext): number[] {
  const newest = ctx.db.select({ jobId: runs.jobId }).from(runs).orderBy(desc(runs.seq)).limit(1).get();
  const ofFirings = firingsWhere(ctx, isNotNull(firings.waitKey)).flatMap(({ facts, steps }) => [
    facts.job?.id,
    ...steps.map(({ jobId }) => jobId),
  ]);
  return [newest?.jobId, ...ofFirings].filter((id) => typeof id === "number");
}

/** A retry of an unfinished ticket repeats its last job, from its last checkpoint. */
export function jobsToRetry(ctx: BoardContext, ticketId: number): number[] {
  const ticket = findTicket(ctx, ticketId);
  if (!ticket || roleOf(ctx, ticket) === "done") return [];
  const [saved] = newestRuns(ctx, and(eq(runs.ticketId, ticketId), isNotNull(runs.checkpoint)), 1);
  return [newestJobOn(ctx, ticketId)?.id, saved?.jobId].filter((id) => id !== undefined);
}
