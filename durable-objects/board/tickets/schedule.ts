import { and, eq, isNotNull, lte, min, sql } from "drizzle-orm";
import type { Chore } from "../../runtime/context.ts";
import type { BoardContext } from "../context.ts";
import { columnWithRole } from "./columns.ts";
import { columns, tickets } from "./schema.ts";
import { editTicket } from "./write.ts";

const isScheduled = and(
  eq(tickets.columnId, sql`(select id from ${columns} where role = 'scheduled')`),
  isNotNull(tickets.scheduledAt),
);

export const wakeScheduledTickets: Chore<BoardContext> = {
  dueAt: ({ db }) =>
    db
      .select({ at: min(tickets.scheduledAt) })
      .from(tickets)
      .where(isScheduled)
      .get()?.at ?? null,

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
