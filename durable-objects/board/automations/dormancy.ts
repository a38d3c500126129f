import { and, eq, isNotNull } from "drizzle-orm";
import type { TriggerOf } from "../../../protocol/triggers.ts";
import { isAmong } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { rankOf } from "../ledger/propose.ts";
import { allColumns } from "../tickets/columns.ts";
import { tickets } from "../tickets/schema.ts";
import { lists } from "./conditions.ts";
import { resetIdleness } from "./idleness.ts";
import { marks, waiters } from "./schema.ts";
import { enabledAutomations, isDormant, setDormant } from "./set.ts";
import { resetTimer } from "./timers.ts";

/** Timers start from now. The tickets in watched columns become due waiters, so that any number is seen to in small steps. */
export function wakeAutomations(ctx: BoardContext): void {
  if (isDormant(ctx)) {
    setDormant(ctx, false);
    for (const automation of enabledAutomations(ctx)) {
      resetTimer(ctx, automation);
      resetIdleness(ctx, automation);
    }
  }
  const watched = enabledAutomations(ctx).flatMap(({ id, trigger }) =>
    trigger.type === "ticketInColumn" ? ticketsUnder(ctx, trigger).map((each) => ({ ...each, automationId: id })) : [],
  );
  // A ticket that is looked at is shown to every automation, so one waiter for it is enough.
  const inLine = [...new Map(watched.map((waiter) => [waiter.ticketId, waiter])).values()];
  for (const waiter of inLine.sort((one, other) => one.rank - other.rank || one.position - other.position)) {
    ctx.db
      .insert(waiters)
      .values({ ...waiter, dueAt: ctx.now })
      .onConflictDoUpdate({ target: [waiters.ticketId, waiters.automationId], set: { dueAt: ctx.now } })
      .run();
  }
}

function ticketsUnder(ctx: BoardContext, { columns, assigneeSlug }: TriggerOf<"ticketInColumn">) {
  const columnIds = allColumns(ctx).flatMap(({ id, name }) => (lists(columns, name) ? [id] : []));
  const isTheirs = assigneeSlug === undefined ? undefined : eq(tickets.assignee, assigneeSlug);
  return ctx.db
    .select({ ticketId: tickets.id, position: tickets.position, priority: tickets.priority })
    .from(tickets)
    .innerJoin(marks, eq(marks.ticketId, tickets.id))
    .where(and(isAmong(tickets.columnId, columnIds), isTheirs, isNotNull(marks.arrival)))
    .all()
    .map(({ priority, ...place }) => ({ ...place, rank: rankOf(priority) }));
}
