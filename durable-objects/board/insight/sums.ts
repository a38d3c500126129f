/** Figures add up the same way over days, and over boards. */

import type { Cost, Finished } from "../../../protocol/insight.ts";
import { chargedUsd } from "../../../protocol/insight-words.ts";
import { rounded } from "../ledger/budget.ts";

const total = <Item>(items: Item[], amountOf: (item: Item) => number) =>
  items.reduce((sum, item) => sum + amountOf(item), 0);

export const sumCosts = (costs: Cost[]): Cost => ({
  runs: total(costs, ({ runs }) => runs),
  costUsd: rounded(total(costs, ({ costUsd }) => costUsd)),
  unknownRuns: total(costs, ({ unknownRuns }) => unknownRuns),
  reservedUsd: rounded(total(costs, ({ reservedUsd }) => reservedUsd)),
});

export const negated = ({ runs, costUsd, unknownRuns, reservedUsd }: Cost): Cost => ({
  runs: -runs,
  costUsd: -costUsd,
  unknownRuns: -unknownRuns,
  reservedUsd: -reservedUsd,
});

export const dearestFirst = <Item extends Cost>(costs: Item[]) =>
  costs.toSorted((one, other) => chargedUsd(other) - chargedUsd(one));

export function costsBy<Item extends Cost, Field extends keyof Item>(field: Field, costs: Item[]) {
  const groups = [...Map.groupBy(costs, (cost) => cost[field])];
  return dearestFirst(groups.map(([key, group]) => ({ [field]: key, ...sumCosts(group) }) as Pick<Item, Field> & Cost));
}

/** The most frequent first. */
export function countsBy<Item extends { count: number }>(field: keyof Item, items: Item[]): Item[] {
  const groups = [...Map.groupBy(items, (item) => item[field]).values()];
  const counts = groups.map((group) => ({ ...group[0], count: total(group, ({ count }) => count) }) as Item);
  return counts.sort((one, other) => other.count - one.count);
}

export const sumFinished = (all: Finished[]): Finished => ({
  tickets: total(all, ({ tickets }) => tickets),
  byAgents: total(all, ({ byAgents }) => byAgents),
  unaided: total(all, ({ unaided }) => unaided),
});

/** The lower of two in the middle, and 0 of nothing. */
export const median = (values: number[]) =>
  values.toSorted((one, other) => one - other)[Math.ceil(values.length / 2) - 1] ?? 0;
