import { between, eq, lte } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { dayOf } from "../../../protocol/time.ts";
import { rowsBy } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import type { RunRow } from "../ledger/schema.ts";
import { type CostLine, type DayFigures, dayFigures } from "./schema.ts";
import { countsBy, sumCosts, sumFinished } from "./sums.ts";

const nothingYet: DayFigures = { costs: [], finished: sumFinished([]), cycleSeconds: [], failures: [], stepIns: [] };

export const readDays = ({ db }: BoardContext, firstDay: number, lastDay: number) =>
  db
    .select()
    .from(dayFigures)
    .where(between(dayFigures.day, firstDay, lastDay))
    .all();

const byDay = rowsBy(dayFigures, dayFigures.day);

export function addToDay(ctx: BoardContext, time: number, some: Partial<DayFigures>): void {
  const day = dayOf(time);
  const [stored] = byDay(ctx, day);
  const [before, more] = [stored?.figures ?? nothingYet, { ...nothingYet, ...some }];
  const figures = {
    costs: more.costs.reduce(addCost, before.costs),
    finished: sumFinished([before.finished, more.finished]),
    cycleSeconds: [...before.cycleSeconds, ...more.cycleSeconds].slice(0, limits.insightLinesPerDay),
    failures: countsBy("reason", [...before.failures, ...more.failures]).slice(0, limits.insightLinesPerDay),
    stepIns: countsBy("kind", [...before.stepIns, ...more.stepIns]),
  };
  if (stored) {
    ctx.db.update(dayFigures).set({ figures }).where(eq(dayFigures.day, day)).run();
    return;
  }
  ctx.db.insert(dayFigures).values({ day, figures }).run();
  ctx.db
    .delete(dayFigures)
    .where(lte(dayFigures.day, dayOf(ctx.now) - limits.insightDaysKept))
    .run();
}

/** A day that has no room for another ticket keeps its cost, under no ticket. */
function addCost(lines: CostLine[], more: CostLine): CostLine[] {
  const known = lines.find(({ agent, ticketId }) => agent === more.agent && ticketId === more.ticketId);
  if (known) return lines.map((line) => (line === known ? { ...line, ...sumCosts([line, more]) } : line));
  const hasRoom = lines.length < limits.insightLinesPerDay || more.ticketId === null;
  return hasRoom ? [...lines, more] : addCost(lines, { ...more, ticketId: null });
}

/** What the ledger charges for a run, as it stands. None for a check, a merge or a command that cost nothing. */
export function costOf({ agent, ticketId, costUsd, budgetUsd }: RunRow): CostLine[] {
  if (agent === null) return costUsd ? [{ agent, ticketId, ...sumCosts([]), costUsd }] : [];
  const cost = costUsd === null ? { unknownRuns: 1, reservedUsd: budgetUsd } : { costUsd };
  return [{ agent, ticketId, ...sumCosts([]), runs: 1, ...cost }];
}
