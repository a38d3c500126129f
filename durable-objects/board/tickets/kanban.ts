/** A screen that holds part of a board keeps up by asking what has changed, so an event costs it only its own tickets. */

import { and } from "drizzle-orm";
import type { BoardEvent } from "../../../protocol/events.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { isAmong } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { isOwn, lastSeq, pageOfEvents } from "../events/events.ts";
import { prunedUpTo } from "../events/pruned.ts";
import { allColumns, columnWithId } from "./columns.ts";
import { listTickets, readCursor, toFilter } from "./list.ts";
import { findTicket, showTicket } from "./read.ts";
import { tickets } from "./schema.ts";

export function getKanban(ctx: BoardContext, { after, cursor, ...filter }: Input<"getKanban">): Reply<"getKanban"> {
  const seq = lastSeq(ctx);
  const board = allColumns(ctx);
  const pageOf = (status: string, cursor?: string) => ({ status, ...listTickets(ctx, { ...filter, status, cursor }) });
  const news = after === undefined || after > seq ? null : eventsAfter(ctx, after);
  if (!news) return { seq, updates: null, pages: board.map(({ name }) => pageOf(name)) };

  const ids = [...new Set(news.flatMap((event) => ticketsTouchedBy(ctx, event)))].filter((id) => id !== null);
  const matching = ctx.db
    .select()
    .from(tickets)
    .where(and(isAmong(tickets.id, ids), toFilter(ctx, filter)))
    .all();
  const updates = {
    ids,
    tickets: matching.map((row) => showTicket(ctx, row, board)),
    deletedIds: news.flatMap(({ type, ticketId }) => (type === "ticket.deleted" && ticketId ? [ticketId] : [])),
  };
  const pages = cursor === undefined ? [] : [pageOf(columnWithId(ctx, readCursor(cursor).columnId).name, cursor)];
  return { seq, updates, pages };
}

/** Null when starting over is cheaper, or the only way. */
function eventsAfter(ctx: BoardContext, seq: number): BoardEvent[] | null {
  if (seq < prunedUpTo(ctx)) return null;
  const { items, nextCursor } = pageOfEvents(ctx, { cursor: String(seq), limit: limits.kanbanEvents });
  const touchesAll = (event: BoardEvent) =>
    event.type.startsWith("column.") ||
    (event.type === "board.changed" && ["columns", "import"].includes(event.data.what)) ||
    (event.type === "read.marked" && event.data.ticketId === null && isOwn(ctx, event));
  return nextCursor !== null || items.some(touchesAll) ? null : items;
}

/** A parent shows how many of its sub-tickets are done. */
function ticketsTouchedBy(ctx: BoardContext, event: BoardEvent): (number | null)[] {
  const { ticketId } = event;
  const parentId = () => findTicket(ctx, ticketId)?.parentId ?? null;
  switch (event.type) {
    case "read.marked":
      return isOwn(ctx, event) ? [event.data.ticketId] : [];
    case "ticket.created":
      return [ticketId, parentId()];
    case "ticket.changed":
      return [ticketId, parentId(), event.data.parentId?.from ?? null];
    case "ticket.deleted":
      return [ticketId, event.data.parentId];
    default:
      return [ticketId];
  }
}
