import type { BoardFigures, Insight } from "../../../protocol/insight.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuseField } from "../../../protocol/refusal.ts";
import { DAY, dayOf, HOUR, iso, MINUTE, SECOND } from "../../../protocol/time.ts";
import { costsBy, countsBy, dearestFirst, negated, sumCosts, sumFinished } from "./sums.ts";

/** UTC days since the epoch, both included. */
export type Period = Omit<Input<"readFigures">, "slug">;

export const dateOf = (day: number) => iso(day * DAY).slice(0, 10);

/** Refuses days that nothing is known of, which would read as days on which nothing happened. */
export function periodOf({ days, until }: Input<"getInsight">, now: number): Period {
  const today = dayOf(now);
  const lastDay = until === undefined ? today : dayOf(Date.parse(until));
  const [firstDay, firstKept] = [lastDay - days + 1, today - limits.insightDaysKept + 1];
  if (lastDay > today) throw refuseField("until", `Use today, which in UTC is ${dateOf(today)}, or an earlier day`);
  if (firstDay < firstKept)
    throw refuseField("until", `Figures are kept from ${dateOf(firstKept)}. Use a later period`);
  return { firstDay, lastDay };
}

export function summarise({ firstDay, lastDay }: Period, boards: BoardFigures[], unreachable: string[] = []): Insight {
  const onDate = Map.groupBy(
    boards.flatMap((board) => board.byDay),
    ({ date }) => date,
  );
  const dates = Array.from({ length: lastDay - firstDay + 1 }, (_, index) => dateOf(firstDay + index));
  const byBoard = dearestFirst(boards.flatMap((board) => board.byBoard));
  const total = sumCosts(byBoard);
  const byTicket = dearestFirst(boards.flatMap((board) => board.byTicket)).slice(0, limits.insightTickets);
  return {
    from: dateOf(firstDay),
    until: dateOf(lastDay),
    total,
    byDay: dates.map((date) => ({ date, ...sumCosts(onDate.get(date) ?? []) })),
    byBoard,
    byAgent: costsBy(
      "agent",
      boards.flatMap((board) => board.byAgent),
    ),
    byTicket,
    otherTickets: sumCosts([total, negated(sumCosts(byTicket))]),
    finished: sumFinished(boards.flatMap((board) => board.finished)),
    cycleTime: describeCycles(boards.flatMap((board) => board.cycleSeconds)),
    failures: countsBy(
      "reason",
      boards.flatMap((board) => board.failures),
    ),
    stepIns: countsBy(
      "kind",
      boards.flatMap((board) => board.stepIns),
    ),
    unreachable,
  };
}

const boundsSeconds = [15 * MINUTE, HOUR, 4 * HOUR, DAY, 3 * DAY, 7 * DAY].map((ms) => ms / SECOND);

function describeCycles(cycleSeconds: number[]): Insight["cycleTime"] {
  const sorted = cycleSeconds.toSorted((one, other) => one - other);
  const atRank = (share: number) => sorted[Math.ceil(sorted.length * share) - 1] ?? null;
  const under = Map.groupBy(sorted, (seconds) => boundsSeconds.find((bound) => seconds < bound) ?? null);
  return {
    medianSeconds: atRank(0.5),
    p90Seconds: atRank(0.9),
    spread: [...boundsSeconds, null].map((bound) => ({ underSeconds: bound, tickets: under.get(bound)?.length ?? 0 })),
  };
}
