import { and, eq, isNotNull, lte, sql } from "drizzle-orm";
import type { Input } from "../../../protocol/operations.ts";
import { refuseField } from "../../../protocol/refusal.ts";
import type { Ticket } from "../../../protocol/tickets.ts";
import { iso, SECOND } from "../../../protocol/time.ts";
import type { Chore } from "../../runtime/context.ts";
import { earliestOf } from "../../runtime/prepared.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { columnWithRole } from "./columns.ts";
import { addComment } from "./comments.ts";
import { columns, tickets } from "./schema.ts";
import { editTicket, updateTicket } from "./write.ts";

const isScheduled = and(
  eq(tickets.columnId, sql`(select id from ${columns} where role = 'scheduled')`),
  isNotNull(tickets.scheduledAt),
);

export function scheduleTicket(ctx: BoardContext, { id, at, inSeconds, note }: Input<"scheduleTicket">): Ticket {
  if (at !== undefined && inSeconds !== undefined) throw refuseField("at", "Give this or inSeconds, not both");
  const time = at === undefined ? ctx.now + (inSeconds ?? 0) * SECOND : Date.parse(at);
  if (time <= ctx.now) throw refuseField("at", `Give a time after now (${iso(ctx.now)}), or inSeconds`);

  const ticket = updateTicket(ctx, { id, status: columnWithRole(ctx, "scheduled").name, scheduledAt: iso(time) });
  if (note) addComment(ctx, id, note, true);
  return ticket;
}

export const isWaking = ({ actor, data }: FreshEvent<"ticket.changed">) =>
  actor.kind === "system" && data.fields.includes("scheduledAt");

export const wakeScheduledTickets: Chore<BoardContext> = {
  dueAt: earliestOf(tickets.scheduledAt, isScheduled),

  run(ctx) {
    const status = columnWithRole(ctx, "todo").name;
    const due = ctx.db
      .select()
      .from(tickets)
      .where(and(isScheduled, lte(tickets.scheduledAt, ctx.now)))
      .orderBy(tickets.scheduledAt)
      .limit(50);
    for (const ticket of due.all()) editTicket(ctx, ticket, { status, scheduledAt: null });
  },
};
