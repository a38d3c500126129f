/** A run is charged its reservation at the claim, and the difference when its cost arrives, on the day that it began. */

import { sql } from "drizzle-orm";
import type { Policy } from "../../../protocol/policy.ts";
import { DAY, dayOf } from "../../../protocol/time.ts";
import { given, prepared, rowsBy } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { days, type RunRow } from "./schema.ts";
import { addToTally, agentTally, ticketTally } from "./tallies.ts";

export interface Spending {
  runs: number;
  spentUsd: number;
}

type Payer = Pick<RunRow, "agent" | "ticketId">;

export const startOfNextDay = (now: number) => (dayOf(now) + 1) * DAY;

/** To a millionth of a dollar, so that float dust is never taken for money left. */
export const rounded = (usd: number) => Math.round(usd * 1e6) / 1e6;

const byDay = rowsBy(days, days.day);

export function spentToday(ctx: BoardContext): Spending {
  const [day] = byDay(ctx, dayOf(ctx.now));
  return { runs: day?.runs ?? 0, spentUsd: Math.max(0, rounded(day?.spentUsd ?? 0)) };
}

export function nextReservationUsd({ runBudgetUsd, dailyBudgetUsd }: Policy, today: Spending): number {
  return dailyBudgetUsd === null ? runBudgetUsd : Math.min(runBudgetUsd, rounded(dailyBudgetUsd - today.spentUsd));
}

const charging = prepared((db) =>
  db
    .insert(days)
    .values({ day: given("day"), runs: given("runs"), spentUsd: given("spentUsd") })
    .onConflictDoUpdate({
      target: days.day,
      set: { runs: sql`${days.runs} + ${given("runs")}`, spentUsd: sql`${days.spentUsd} + ${given("spentUsd")}` },
    }),
);

function charge(ctx: BoardContext, payer: Payer, time: number, runs: number, spentUsd: number): void {
  charging(ctx).run({ day: dayOf(time), runs, spentUsd });
  if (payer.agent !== null) addToTally(ctx, agentTally(payer.agent, time), { spentUsd });
  if (payer.ticketId !== null) addToTally(ctx, ticketTally(payer.ticketId), { count: runs, spentUsd });
}

export const reserve = (ctx: BoardContext, payer: Payer, budgetUsd: number) =>
  charge(ctx, payer, ctx.now, 1, budgetUsd);

/** Returns the changes for the run's row. */
export function settleCost(ctx: BoardContext, run: RunRow, costUsd: number | null): Partial<RunRow> {
  if (costUsd === null || run.costUsd !== null) return {};
  if (costUsd !== run.budgetUsd) charge(ctx, run, run.startedAt, 0, costUsd - run.budgetUsd);
  return { costUsd };
}
