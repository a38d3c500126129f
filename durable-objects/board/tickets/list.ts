import { and, eq, gt, isNull, or, type SQL, sql } from "drizzle-orm";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { badCursor, numberInCursor, toPage } from "../../../protocol/paging.ts";
import type { TicketDetails, TicketFilter } from "../../../protocol/tickets.ts";
import type { BoardContext } from "../context.ts";
import { lastEventAt } from "../events/events.ts";
import { allColumns, columnNamed } from "./columns.ts";
import { countComments } from "./comments.ts";
import { findLabel, hasLabel } from "./labels.ts";
import { showTicket } from "./read.ts";
import { columns, type TicketRow, tickets } from "./schema.ts";
import { numberIn, wordsIn } from "./search.ts";
import { hasNews } from "./unread.ts";

/** Walks the columns one by one, so that each query follows an index and a page reads only its own rows. */
export function listTickets(ctx: BoardContext, input: Input<"listTickets">): Reply<"listTickets"> {
  const board = allColumns(ctx);
  const wanted = input.status === undefined ? board : [columnNamed(ctx, input.status)];
  const cursor = input.cursor === undefined ? undefined : readCursor(input.cursor);
  const start = cursor ? wanted.findIndex(({ id }) => id === cursor.columnId) : 0;
  if (start < 0) throw badCursor();

  const filter = and(
    toFilter(ctx, input),
    input.parentId ? eq(tickets.parentId, input.parentId) : undefined,
    input.createdBy ? sql`${tickets.createdBy} ->> 'name' = ${input.createdBy} collate nocase` : undefined,
  );
  const rows: TicketRow[] = [];
  for (const { id } of wanted.slice(start)) {
    const afterCursor = id === cursor?.columnId ? gt(tickets.position, cursor.position) : undefined;
    const found = ctx.db
      .select()
      .from(tickets)
      .where(and(eq(tickets.columnId, id), afterCursor, filter))
      .orderBy(tickets.position)
      .limit(input.limit + 1 - rows.length)
      .all();
    if (rows.push(...found) > input.limit) break;
  }
  return toPage(
    rows,
    input,
    (row) => `${row.columnId}:${row.position}`,
    (row) => ({ ...showTicket(ctx, row, board), ...(input.details && { details: detailsOf(ctx, row.id) }) }),
  );
}

function detailsOf(ctx: BoardContext, id: number): TicketDetails {
  const subTickets = ctx.db
    .select({ id: tickets.id, title: tickets.title, status: columns.name, assignee: tickets.assignee })
    .from(tickets)
    .innerJoin(columns, eq(columns.id, tickets.columnId))
    .where(eq(tickets.parentId, id))
    .orderBy(tickets.id)
    .all();
  return { commentCount: countComments(ctx, id), lastEventAt: lastEventAt(ctx, id), subTickets };
}

export function readCursor(cursor: string) {
  const [columnId = 0, position = 0] = cursor.split(":").map(numberInCursor);
  return { columnId, position };
}

export function toFilter(ctx: BoardContext, { q, assignee, unassigned, label, priority, unread }: TicketFilter) {
  return and(
    q?.trim() ? matches(q.trim()) : undefined,
    assignee ? eq(tickets.assignee, assignee) : undefined,
    label ? hasLabel(findLabel(ctx, label)?.name ?? label) : undefined,
    priority ? eq(tickets.priority, priority) : undefined,
    unassigned ? isNull(tickets.assignee) : undefined,
    unread ? hasNews(ctx) : undefined,
  );
}

function matches(q: string): SQL | undefined {
  const words = wordsIn(q);
  const number = numberIn(q);
  return or(
    number ? eq(tickets.id, number) : undefined,
    sql`${tickets.id} in (
      select rowid from ticket_search where ticket_search match ${words}
      union
      select ticket_id from comments where id in (select rowid from comment_search where comment_search match ${words})
    )`,
  );
}
