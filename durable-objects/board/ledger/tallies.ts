import { and, eq, lt, or, sql } from "drizzle-orm";
import { dayOf } from "../../../protocol/time.ts";
import { given, prepared, rowsBy } from "../../runtime/prepared.ts";
import { startsWith } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { days, tallies } from "./schema.ts";

export type Tally = Omit<typeof tallies.$inferSelect, "key">;

/** Counts its runs since a person last touched it, and all that they cost. */
export const ticketTally = (ticketId: number) => `ticket-${ticketId}`;
export const agentTally = (agent: string, time: number) => `agent-${agent}@${dayOf(time)}`;
export const dailyTally = (what: "pushes" | "merges", time: number) => `${what}@${dayOf(time)}`;
/** Counts the Blocked tickets that a person has chosen to go on in spite of. */
export const BLOCKED_TALLY = "blocked";

const byKey = rowsBy(tallies, tallies.key);

export function readTally(ctx: BoardContext, key: string): Tally {
  return byKey(ctx, key)[0] ?? { count: 0, spentUsd: 0 };
}

const [moreCount, moreUsd] = [given("count"), given("spentUsd")];
const addition = prepared((db) =>
  db
    .insert(tallies)
    .values({ key: given("key"), count: sql`max(0, ${moreCount})`, spentUsd: sql`max(0, ${moreUsd})` })
    .onConflictDoUpdate({
      target: tallies.key,
      set: {
        count: sql`max(0, ${tallies.count} + ${moreCount})`,
        spentUsd: sql`max(0, ${tallies.spentUsd} + ${moreUsd})`,
      },
    }),
);

/** Never below zero, though a run may give back what it took before the tally was cleared. */
export function addToTally(ctx: BoardContext, key: string, { count = 0, spentUsd = 0 }: Partial<Tally>): void {
  addition(ctx).run({ key, count, spentUsd });
}

export function capCount(ctx: BoardContext, key: string, most: number): void {
  const { count } = readTally(ctx, key);
  if (count > most) addToTally(ctx, key, { count: most - count });
}

export function clearTally({ db }: BoardContext, key: string): void {
  db.delete(tallies).where(eq(tallies.key, key)).run();
}

/** Only today's are ever read. A day with a run has a row in `days`, so the tallies are searched once a day at most. */
export function forgetPastDays({ db, now }: BoardContext): void {
  const yesterday = dayOf(now) - 1;
  if (db.delete(days).where(lt(days.day, yesterday)).returning().all().length === 0) return;
  const isDaily = or(...["agent-", "pushes@", "merges@"].map((prefix) => startsWith(tallies.key, prefix)));
  const day = sql`cast(substr(${tallies.key}, instr(${tallies.key}, '@') + 1) as integer)`;
  db.delete(tallies)
    .where(and(isDaily, lt(day, yesterday)))
    .run();
}
