import { and, eq, lt, max, ne } from "drizzle-orm";
import { refuseField } from "../../../protocol/refusal.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { findTicket } from "./read.ts";
import { tickets } from "./schema.ts";

/** The position of the last ticket in a column, or of the last one above `limit`. */
function lastPosition({ db }: BoardContext, columnId: number, exceptId: number, limit?: number): number | null {
  const above = limit === undefined ? undefined : lt(tickets.position, limit);
  const row = db
    .select({ position: max(tickets.position) })
    .from(tickets)
    .where(and(eq(tickets.columnId, columnId), ne(tickets.id, exceptId), above))
    .get();
  return row?.position ?? null;
}

export const bottomOf = (ctx: BoardContext, columnId: number, movingId = 0) =>
  (lastPosition(ctx, columnId, movingId) ?? 0) + 1;

/** Halfway between two neighbours, so that a move writes one ticket. */
export function positionAbove(ctx: BoardContext, columnId: number, movingId: number, beforeId: number): number {
  const below = findTicket(ctx, beforeId);
  if (below?.columnId !== columnId) throw refuseField("beforeId", `Ticket #${beforeId} is not in that column`);
  if (beforeId === movingId) return below.position;

  const above = lastPosition(ctx, columnId, movingId, below.position) ?? below.position - 2;
  const halfway = (above + below.position) / 2;
  if (above < halfway && halfway < below.position) return halfway;
  spreadOut(ctx, columnId);
  return positionAbove(ctx, columnId, movingId, beforeId);
}

/** The place that a ticket once had, or just above whichever has taken it. */
export function positionNear(ctx: BoardContext, columnId: number, movingId: number, position: number): number {
  const there = and(eq(tickets.columnId, columnId), eq(tickets.position, position));
  const holder = ctx.db.select({ id: tickets.id }).from(tickets).where(there).get();
  return holder ? positionAbove(ctx, columnId, movingId, holder.id) : position;
}

/** Needed when some fifty moves into one gap have used up a float's precision. */
function spreadOut(ctx: BoardContext, columnId: number): void {
  const { db } = ctx;
  const inOrder = db.select({ id: tickets.id }).from(tickets).where(eq(tickets.columnId, columnId));
  for (const [position, { id }] of inOrder.orderBy(tickets.position).all().entries()) {
    db.update(tickets).set({ position }).where(eq(tickets.id, id)).run();
  }
  appendEvent(ctx, "column.renumbered", null, { columnId });
}
