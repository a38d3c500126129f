import { and, eq, isNotNull } from "drizzle-orm";
import { SECOND } from "../../../protocol/time.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { newestRuns } from "../ledger/queries.ts";
import { runs } from "../ledger/schema.ts";
import { roleOfStatus } from "../tickets/columns.ts";
import { addToDay } from "./days.ts";
import { cycleTimes } from "./schema.ts";

export const agentRanOn = (ctx: BoardContext, ticketId: number) =>
  newestRuns(ctx, and(eq(runs.ticketId, ticketId), isNotNull(runs.agent)), 1).length > 0;

export function followCycle(ctx: BoardContext, event: FreshEvent<"ticket.created" | "ticket.changed">): void {
  const { ticketId } = event;
  const role = roleOfStatus(ctx, event.type === "ticket.created" ? event.data.status : event.data.status?.to);
  if (ticketId === null) return;
  if (role === "in-progress")
    ctx.db.insert(cycleTimes).values({ ticketId, startedAt: ctx.now }).onConflictDoNothing().run();
  if (role !== "done" && role !== "backlog") return;

  const [cycle] = ctx.db.delete(cycleTimes).where(eq(cycleTimes.ticketId, ticketId)).returning().all();
  if (!cycle || role === "backlog") return;
  const byAgent = agentRanOn(ctx, ticketId);
  addToDay(ctx, ctx.now, {
    finished: { tickets: 1, byAgents: Number(byAgent), unaided: Number(byAgent && !cycle.aided) },
    cycleSeconds: [Math.round((ctx.now - cycle.startedAt) / SECOND)],
  });
}

export function markAided({ db }: BoardContext, ticketId: number): void {
  db.update(cycleTimes)
    .set({ aided: true })
    .where(and(eq(cycleTimes.ticketId, ticketId), eq(cycleTimes.aided, false)))
    .run();
}
