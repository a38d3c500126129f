/**
 * Pruning follows the events at a distance of `historyDays`, and tidies up after each ticket that they name. So it needs no
 * index by age, a sweep with nothing to do reads a few rows, and what was held is looked at again: whatever let it go was an event.
 *
 * No cause can come twice because its job is gone. A cause is named by an event, a firing or a ticket, whose numbers are never
 * used again, or comes in a message that is given up long before the shortest `historyDays` has passed.
 */
import { and, eq, gt, inArray, isNull, lt, lte, ne, sql } from "drizzle-orm";
import type { EventType } from "../../../protocol/events.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Policy } from "../../../protocol/policy.ts";
import { DAY } from "../../../protocol/time.ts";
import { triages } from "../alerting/schema.ts";
import { approvals } from "../approvals/schema.ts";
import { pulls } from "../changes/forges/github/schema.ts";
import { looks } from "../changes/previews/schema.ts";
import { changesOn } from "../changes/queries.ts";
import { changes, diffs } from "../changes/schema.ts";
import type { BoardContext } from "../context.ts";
import { lastSeq } from "../events/events.ts";
import { prunedUpTo, setPrunedUpTo } from "../events/pruned.ts";
import { events } from "../events/schema.ts";
import { tallies } from "../ledger/schema.ts";
import { ticketTally } from "../ledger/tallies.ts";
import { findTicket } from "../tickets/read.ts";
import { hasOpenWork, jobsInUse, jobsToRetry } from "./holds.ts";
import { type Pruning, removeJobs } from "./jobs.ts";
import { Shredder } from "./shredder.ts";

/** The rest of a ticket's timeline lasts as long as the ticket. That a run started stays, to show that there was one. */
const bookkeeping: EventType[] = [
  ...(["job.proposed", "job.extended", "job.ended", "run.ended", "run.reported-late"] as const),
  ...(["automation.triggered", "problem.raised", "problem.cleared", "change.updated", "cycle.changed"] as const),
];

export function pruneHistory(board: BoardContext, { historyDays }: Policy): void {
  const before = board.now - historyDays * DAY;
  const fromSeq = prunedUpTo(board);
  const passed = oldEvents(board, fromSeq, before);
  const upToSeq = passed.at(-1)?.seq;
  if (upToSeq === undefined) return;

  const ctx: Pruning = { ...board, shredder: new Shredder(board.db), before, upToSeq };
  const inUse = jobsInUse(ctx);
  for (const ticketId of new Set(passed.map((event) => event.ticketId))) {
    if (ctx.shredder.isSpent) return;
    if (ticketId === null) tidyBoard(ctx, fromSeq, inUse);
    else if (!hasOpenWork(ctx, ticketId)) tidyTicket(ctx, ticketId, inUse);
  }
  if (!ctx.shredder.isSpent) setPrunedUpTo(ctx, upToSeq);
}

/** Never the newest, whose number would be given out again. */
function oldEvents(ctx: BoardContext, afterSeq: number, before: number) {
  const { seq, at, type, ticketId } = events;
  const next = ctx.db.select({ seq, at, type, ticketId }).from(events);
  const inOrder = next.where(and(gt(seq, afterSeq), lt(seq, lastSeq(ctx)))).orderBy(seq);
  // An imported event has the time of another machine's clock, which must not hold up those after it.
  const isRecent = (event: { at: number; type: EventType }) => event.at > before && !event.type.endsWith(".imported");

  if (inOrder.limit(1).all().every(isRecent)) return [];
  const page = inOrder.limit(limits.rowsPrunedPerSweep).all();
  const firstRecent = page.findIndex(isRecent);
  return firstRecent === -1 ? page : page.slice(0, firstRecent);
}

/** What has no ticket. A job's approval goes with the job, and any other with the event of its end. */
function tidyBoard(ctx: Pruning, fromSeq: number, inUse: number[]): void {
  removeJobs(ctx, null, inUse);
  const arePassed = and(gt(events.seq, fromSeq), lte(events.seq, ctx.upToSeq), isNull(events.ticketId));
  const endings = ctx.db.select({ id: sql`${events.data} ->> 'approvalId'` }).from(events);
  const hasEnded = inArray(approvals.id, endings.where(and(arePassed, eq(events.type, "approval.ended"))));
  ctx.shredder.delete(approvals, and(hasEnded, ne(approvals.kind, "run"), isNull(approvals.note)));
  ctx.shredder.delete(events, arePassed);
}

/** Its changes stay, since the next one's branch is numbered after them, and so do answers that have a person's words or text. */
function tidyTicket(ctx: Pruning, ticketId: number, inUse: number[]): void {
  const { shredder } = ctx;
  const isDeleted = !findTicket(ctx, ticketId);
  const unlessDeleted = <Condition>(condition: Condition) => (isDeleted ? undefined : condition);
  removeJobs(ctx, ticketId, [...inUse, ...jobsToRetry(ctx, ticketId)]);

  for (const { id, endedAt, revertedAt, dueAt } of changesOn(ctx, ticketId)) {
    if ((revertedAt ?? endedAt ?? ctx.now) > ctx.before) continue;
    shredder.delete(diffs, eq(diffs.changeId, id));
    if (!isDeleted || dueAt !== null) continue;
    shredder.delete(looks, eq(looks.changeId, id));
    shredder.delete(pulls, eq(pulls.changeId, id));
    shredder.delete(changes, eq(changes.id, id));
  }

  const isAnswered = and(eq(approvals.ticketId, ticketId), lte(approvals.endedAt, ctx.before));
  shredder.delete(
    approvals,
    and(isAnswered, unlessDeleted(and(ne(approvals.kind, "document"), isNull(approvals.note)))),
  );
  const arePassed = and(eq(events.ticketId, ticketId), lte(events.seq, ctx.upToSeq));
  shredder.delete(events, and(arePassed, unlessDeleted(inArray(events.type, bookkeeping))));
  if (!isDeleted) return;
  shredder.delete(tallies, eq(tallies.key, ticketTally(ticketId)));
  shredder.delete(triages, eq(triages.ticketId, ticketId));
}
