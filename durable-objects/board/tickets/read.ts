import { and, count, eq, isNotNull, ne, or, sql } from "drizzle-orm";
import { refuse } from "../../../protocol/refusal.ts";
import type { Ticket } from "../../../protocol/tickets.ts";
import { iso, isoOrNull } from "../../../protocol/time.ts";
import { given, prepared, rowsBy } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { allColumns, columnWithId } from "./columns.ts";
import { columns, dependencies, type TicketRow, tickets } from "./schema.ts";
import { isUnread } from "./unread.ts";

const byId = rowsBy(tickets, tickets.id);

export const findTicket = (ctx: BoardContext, id: number | null) => (id === null ? undefined : byId(ctx, id)[0]);

export function requireTicket(ctx: BoardContext, id: number): TicketRow {
  const ticket = findTicket(ctx, id);
  if (!ticket) throw refuse("not-found", `This board has no ticket #${id}.`);
  return ticket;
}

const dependenciesByTicket = rowsBy(dependencies, dependencies.ticketId);

export function dependenciesOf(ctx: BoardContext, id: number): number[] {
  const rows = dependenciesByTicket(ctx, id);
  return rows.map((row) => row.dependsOnId);
}

export function openDependenciesOf({ db }: BoardContext, id: number): number[] {
  const rows = db
    .select({ id: tickets.id })
    .from(dependencies)
    .innerJoin(tickets, eq(tickets.id, dependencies.dependsOnId))
    .innerJoin(columns, eq(columns.id, tickets.columnId))
    .where(
      and(
        eq(dependencies.ticketId, id),
        or(ne(sql`coalesce(${columns.role}, '')`, "done"), isNotNull(tickets.unmergedCommit)),
      ),
    )
    .all();
  return rows.map((row) => row.id);
}

export const roleOf = (ctx: BoardContext, ticket: TicketRow) => columnWithId(ctx, ticket.columnId).role;

const subTicketCounts = prepared((db) =>
  db
    .select({ total: count(), done: count(sql`nullif(${tickets.columnId} = ${given("doneId")}, 0)`) })
    .from(tickets)
    .where(eq(tickets.parentId, given("id"))),
);

export function showTicket(ctx: BoardContext, row: TicketRow, board = allColumns(ctx)): Ticket {
  const { columnId, unmergedCommit, scheduledAt, createdAt, updatedAt, ...fields } = row;
  const doneId = board.find((column) => column.role === "done")?.id ?? null;
  const subTickets = subTicketCounts(ctx).get({ id: row.id, doneId });
  return {
    ...fields,
    status: board.find((column) => column.id === columnId)?.name ?? "",
    subTickets: subTickets ?? { total: 0, done: 0 },
    dependsOn: dependenciesOf(ctx, row.id),
    unmerged: unmergedCommit !== null,
    unread: isUnread(ctx, row.id),
    scheduledAt: isoOrNull(scheduledAt),
    createdAt: iso(createdAt),
    updatedAt: iso(updatedAt),
  };
}
