/** A run is charged its reservation at the claim, and the difference when its cost arrives, on the day that it began. */
import { eq, sql } from "drizzle-orm";
import type { Policy } from "../../../protocol/policy.ts";
import { DAY } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { updateRun } from "./queries.ts";
import { days, type RunRow } from "./schema.ts";

export interface Spending {
  runs: number;
  spentUsd: number;
}

const dayOf = (time: number) => Math.floor(time / DAY);
export const startOfNextDay = (now: number) => (dayOf(now) + 1) * DAY;

/** To a millionth of a dollar, so that float dust is never taken for money left. */
const rounded = (usd: number) => Math.round(usd * 1e6) / 1e6;

export function spentToday({ db, now }: BoardContext): Spending {
  const day = db
    .select()
    .from(days)
    .where(eq(days.day, dayOf(now)))
    .get();
  return { runs: day?.runs ?? 0, spentUsd: Math.max(0, rounded(day?.spentUsd ?? 0)) };
}

export function nextReservationUsd({ runBudgetUsd, dailyBudgetUsd }: Policy, today: Spending): number {
  return dailyBudgetUsd === null ? runBudgetUsd : Math.min(runBudgetUsd, rounded(dailyBudgetUsd - today.spentUsd));
}

function charge({ db }: BoardContext, time: number, runs: number, spentUsd: number): void {
  db.insert(days)
    .values({ day: dayOf(time), runs, spentUsd })
    .onConflictDoUpdate({
      target: days.day,
      set: { runs: sql`${days.runs} + ${runs}`, spentUsd: sql`${days.spentUsd} + ${spentUsd}` },
    })
    .run();
}

export const reserve = (ctx: BoardContext, budgetUsd: number) => charge(ctx, ctx.now, 1, budgetUsd);

export function settleCost(ctx: BoardContext, run: RunRow, costUsd: number | null): RunRow {
  if (costUsd === null || run.costUsd !== null) return run;
  charge(ctx, run.startedAt, 0, costUsd - run.budgetUsd);
  return updateRun(ctx, run, { costUsd });
}
