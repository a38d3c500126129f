/** Deleting something that tickets refer to edits those tickets, so that each timeline says what happened. */

import { eq, type SQL } from "drizzle-orm";
import type { Input } from "../../../protocol/operations.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { columnWithId } from "./columns.ts";
import { dropLabel, hasLabel } from "./labels.ts";
import { dropMember } from "./members.ts";
import { requireTicket } from "./read.ts";
import { readMarks, tickets } from "./schema.ts";
import { editTicket } from "./write.ts";

function* ticketsWhere(ctx: BoardContext, condition: SQL) {
  const ids = ctx.db.select({ id: tickets.id }).from(tickets).where(condition).all();
  for (const { id } of ids) yield requireTicket(ctx, id);
}

export function deleteTicket(ctx: BoardContext, { id }: Input<"deleteTicket">): null {
  const { title, columnId, assignee, parentId } = requireTicket(ctx, id);
  for (const child of ticketsWhere(ctx, eq(tickets.parentId, id))) editTicket(ctx, child, { parentId: null });
  ctx.db.delete(tickets).where(eq(tickets.id, id)).run();
  ctx.db.delete(readMarks).where(eq(readMarks.ticketId, id)).run();
  appendEvent(ctx, "ticket.deleted", id, { title, status: columnWithId(ctx, columnId).name, assignee, parentId });
  return null;
}

export function deleteLabel(ctx: BoardContext, input: Input<"deleteLabel">): null {
  const name = dropLabel(ctx, input.name);
  for (const ticket of ticketsWhere(ctx, hasLabel(name))) {
    editTicket(ctx, ticket, { labels: ticket.labels.filter((label) => label !== name) });
  }
  return null;
}

export function deleteMember(ctx: BoardContext, { name }: Input<"deleteMember">): null {
  dropMember(ctx, name);
  for (const ticket of ticketsWhere(ctx, eq(tickets.assignee, name))) editTicket(ctx, ticket, { assignee: null });
  return null;
}
