import { eq } from "drizzle-orm";
import type { Column, ColumnRole } from "../../../protocol/boards.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { plural, sameName } from "../../../protocol/words.ts";
import { prepared, rowsBy } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { type ColumnRow, columns } from "./schema.ts";

const GREY = "#7b8494";

const defaultColumns: Omit<Column, "id">[] = [
  { name: "Backlog", role: "backlog", color: GREY },
  { name: "Scheduled", role: "scheduled", color: "#2aa7b8" },
  { name: "Todo", role: "todo", color: "#3d84f5" },
  { name: "InProgress", role: "in-progress", color: "#e09a1a" },
  { name: "Blocked", role: "blocked", color: "#e5484d" },
  { name: "Review", role: "review", color: "#9468e8" },
  { name: "Done", role: "done", color: "#2fa86b" },
];

export function createDefaultColumns({ db }: BoardContext): void {
  db.insert(columns)
    .values(defaultColumns.map((column, position) => ({ ...column, position })))
    .run();
}

const unsorted = prepared((db) => db.select().from(columns));

/** Sorted here, since a row that SQLite sorts counts as read twice. */
export function allColumns(ctx: BoardContext): ColumnRow[] {
  const all = unsorted(ctx).all();
  return all.sort((one, other) => one.position - other.position);
}

export const showColumn = ({ id, name, color, role }: ColumnRow): Column => ({ id, name, color, role });

const byId = rowsBy(columns, columns.id);

export function columnWithId(ctx: BoardContext, id: number): ColumnRow {
  const [column] = byId(ctx, id);
  if (!column) throw refuse("not-found", `This board has no column ${id}.`);
  return column;
}

const byRole = rowsBy(columns, columns.role);

export function columnWithRole(ctx: BoardContext, role: ColumnRole): ColumnRow {
  const [column] = byRole(ctx, role);
  if (!column) throw new Error(`No column has the role ${role}`);
  return column;
}

/** For a status as an event recorded it, whose column may be gone. */
export const roleOfStatus = (ctx: BoardContext, status: string | undefined) =>
  status === undefined ? undefined : allColumns(ctx).find(({ name }) => name === status)?.role;

/** Whether a move returns work that was handed in. */
export const sendsBack = (from?: ColumnRole | null, to?: ColumnRole | null) =>
  (from === "review" || from === "done") && (to === "todo" || to === "in-progress");

export const noSuchColumn = (all: Pick<ColumnRow, "name">[], name: string) =>
  `There is no column "${name}". Use one of ${all.map((column) => column.name).join(", ")}`;

export function columnNamed(ctx: BoardContext, status: string): ColumnRow {
  const all = allColumns(ctx);
  const column = all.find(({ name }) => sameName(name, status));
  if (!column) throw refuseField("status", noSuchColumn(all, status));
  return column;
}

export function createColumn(ctx: BoardContext, { name, color = GREY, index }: Input<"createColumn">): Column {
  const all = allColumns(ctx);
  if (all.length >= limits.columnsPerBoard) {
    throw refuseField("name", `A board has at most ${limits.columnsPerBoard} columns. Delete one first`);
  }
  requireFreeName(all, name);
  const column = ctx.db.insert(columns).values({ name, color, position: all.length }).returning().get();
  arrange(ctx, all.toSpliced(index ?? all.length, 0, column));
  return showColumn(column);
}

export function updateColumn(ctx: BoardContext, { id, name, color, index }: Input<"updateColumn">): Column {
  const before = columnWithId(ctx, id);
  const others = allColumns(ctx).filter((column) => column.id !== id);
  const after = { ...before, name: name ?? before.name, color: color ?? before.color };
  requireFreeName(others, after.name);

  ctx.db.update(columns).set({ name: after.name, color: after.color }).where(eq(columns.id, id)).run();
  if (after.name !== before.name) appendEvent(ctx, "column.renamed", null, { from: before.name, to: after.name });
  arrange(ctx, others.toSpliced(index ?? before.position, 0, after));
  return showColumn(after);
}

export function deleteColumn(ctx: BoardContext, { id }: Input<"deleteColumn">): null {
  const { name, role, ticketCount } = columnWithId(ctx, id);
  if (role) throw refuse("conflict", `${name} is the board's ${role} column. It can be renamed, but not deleted.`);
  if (ticketCount > 0) throw refuse("conflict", `${name} holds ${plural(ticketCount, "ticket")}. Empty it first.`);
  ctx.db.delete(columns).where(eq(columns.id, id)).run();
  appendEvent(ctx, "column.deleted", null, { name });
  arrange(ctx, allColumns(ctx));
  return null;
}

function requireFreeName(others: ColumnRow[], name: string): void {
  if (others.some((other) => sameName(other.name, name)))
    throw refuseField("name", `A column is already called ${name}`);
}

function arrange(ctx: BoardContext, inOrder: ColumnRow[]): void {
  for (const [position, column] of inOrder.entries()) {
    if (column.position !== position) ctx.db.update(columns).set({ position }).where(eq(columns.id, column.id)).run();
  }
  appendEvent(ctx, "board.changed", null, { what: "columns" });
}
