import { eq } from "drizzle-orm";
import type { TicketRecord } from "../../../protocol/imports.ts";
import { sameName } from "../../../protocol/words.ts";
import { writeMark } from "../automations/marks.ts";
import type { Occasion } from "../automations/occasion.ts";
import type { BoardContext } from "../context.ts";
import { allColumns, columnWithRole } from "../tickets/columns.ts";
import { allLabels } from "../tickets/labels.ts";
import { allMembers } from "../tickets/members.ts";
import { positionNear } from "../tickets/order.ts";
import { findTicket } from "../tickets/read.ts";
import { faultInParent } from "../tickets/relations.ts";
import { type TicketRow, tickets } from "../tickets/schema.ts";

/**
 * Writes tickets with no event, so that no trigger for a moment sees them. An unfinished one has arrived in its column
 * as of the event `seq`, which is what a trigger for a state goes by. What the board no longer has is left off.
 */
export function ticketWriter(ctx: BoardContext, seq: number) {
  const [columns, backlog] = [allColumns(ctx), columnWithRole(ctx, "backlog")];
  const labels = new Map(allLabels(ctx).map(({ name }) => [name.toLowerCase(), name]));
  const members = new Set<string | null>(allMembers(ctx).map(({ name }) => name));
  const arrival: Occasion = { kind: "assigned", seq, by: ctx.actor.name, lineage: { depth: 0, byPerson: false } };

  return (id: number, record: TicketRecord): TicketRow => {
    const { title, description, priority, assignee, parentId, scheduledAt } = record;
    const before = findTicket(ctx, id);
    const column = columns.find(({ name }) => sameName(name, record.status)) ?? backlog;
    const stays = before?.columnId === column.id;
    const fields = {
      ...{ title, description, priority, columnId: column.id },
      position: stays ? before.position : positionNear(ctx, column.id, id, record.position),
      assignee: members.has(assignee) ? assignee : null,
      labels: [...new Set(record.labels.flatMap((name) => labels.get(name.toLowerCase()) ?? []))],
      parentId: parentId !== null && faultInParent(ctx, id, parentId) === null ? parentId : null,
      scheduledAt: scheduledAt === null ? null : Date.parse(scheduledAt),
      updatedAt: Date.parse(record.updatedAt),
      revision: (before?.revision ?? 0) + 1,
    };
    const made = { id, createdBy: record.author, createdAt: Date.parse(record.createdAt) };
    const ticket = before
      ? ctx.db.update(tickets).set(fields).where(eq(tickets.id, id)).returning().get()
      : ctx.db
          .insert(tickets)
          .values({ ...fields, ...made })
          .returning()
          .get();

    const isDone = column.role === "done";
    const hasArrived = !stays || before.assignee !== ticket.assignee;
    if (hasArrived && (before || !isDone)) writeMark(ctx, id, { arrival: isDone ? null : arrival });
    return ticket;
  };
}
