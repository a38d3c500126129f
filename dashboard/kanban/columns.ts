/** The part of each column that the tab holds: everything down to an edge, and nothing below it. */
import type { Reply } from "../../protocol/operations.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { type Editing, withEdits } from "../ticket/edits.ts";

interface HeldColumn {
  tickets: Ticket[];
  nextCursor: string | null;
  /** The position of the last ticket that a page brought. */
  edge: number;
}

export interface Held {
  seq: number;
  columns: Map<string, HeldColumn>;
}

type Read = Reply<"getKanban">;

/** What has not changed stays the same object, and so is not drawn again. */
export function absorb(held: Held | undefined, { seq, updates, pages }: Read): Held {
  const columns = new Map<string, HeldColumn>();
  if (held && updates)
    for (const [status, column] of held.columns) columns.set(status, update(status, column, updates));
  for (const { status, items, nextCursor } of pages) {
    const edge = nextCursor === null ? Infinity : (items.at(-1)?.position ?? Infinity);
    columns.set(status, { tickets: [...(columns.get(status)?.tickets ?? []), ...items], nextCursor, edge });
  }
  return { seq, columns };
}

function update(status: string, column: HeldColumn, { ids, tickets, deletedIds }: NonNullable<Read["updates"]>) {
  const touched = new Set(ids);
  const arrived = tickets.filter((ticket) => ticket.status === status && ticket.position <= column.edge);
  const kept = column.tickets.filter(({ id }) => !touched.has(id)).map((ticket) => freed(ticket, deletedIds));
  const next = [...kept, ...arrived].sort((one, other) => one.position - other.position);
  return isSame(next, column.tickets) ? column : { ...column, tickets: next };
}

function freed(ticket: Ticket, deletedIds: number[]): Ticket {
  const dependsOn = ticket.dependsOn.filter((id) => !deletedIds.includes(id));
  return dependsOn.length === ticket.dependsOn.length ? ticket : { ...ticket, dependsOn };
}

const isSame = (one: Ticket[], other: Ticket[]) =>
  one.length === other.length && one.every((ticket, index) => ticket === other[index]);

/**
 * A column as it will be once the edits under way have landed. They are laid over the server's list and never written
 * into it, so a refused edit is undone by forgetting it.
 */
export function columnWithEdits(status: string, tickets: Ticket[], editings: Editing[]): Ticket[] {
  const shown = editings.reduce((column, editing) => place(status, column, editing), tickets);
  const edited = shown.map((ticket) => withEdits(ticket, editings));
  return isSame(edited, tickets) ? tickets : edited;
}

function place(status: string, column: Ticket[], { tickets, edit }: Editing): Ticket[] {
  if (edit.status === undefined) return column;
  const keepsPlace = (ticket: Ticket) =>
    edit.status === status && edit.beforeId === undefined && column.some(({ id }) => id === ticket.id);
  const moving = tickets.filter((ticket) => !keepsPlace(ticket));
  const others = column.filter((ticket) => !moving.some(({ id }) => id === ticket.id));
  if (edit.status !== status) return others;
  const index = others.findIndex(({ id }) => id === edit.beforeId);
  return others.toSpliced(index === -1 ? others.length : index, 0, ...moving);
}

/** The ticket that dropped ones will stand above. It is never one of them. */
export function landsBefore(ids: number[], droppedIds: number[], targetId: number, after: boolean): number | null {
  return ids.slice(ids.indexOf(targetId) + Number(after)).find((id) => !droppedIds.includes(id)) ?? null;
}
