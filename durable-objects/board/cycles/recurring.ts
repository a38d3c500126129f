/**
 * Which corrections recur, judged by their words alone. Each joins the first group whose newest member it resembles, so
 * the cost is bounded by the square of `limits.correctionsCompared`, and two that share no words are never seen as one.
 */
import type { RecurringCorrection } from "../../../protocol/cycles.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { shortPage } from "../../../protocol/paging.ts";
import { iso } from "../../../protocol/time.ts";
import { excerpt } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { termsIn } from "../lessons/terms.ts";
import type { CycleRow } from "./schema.ts";
import { newestCycles } from "./store.ts";
import { lessonOf, matching } from "./views.ts";

interface Correction {
  cycle: CycleRow;
  asked: string;
  terms: Set<string>;
}
type Group = [newest: Correction, ...earlier: Correction[]];

function correctionsIn(cycle: CycleRow): Correction[] {
  const sentences = cycle.directives.length > 0 ? cycle.directives.map(({ asked }) => asked) : [excerpt(cycle.text)];
  return sentences.filter(Boolean).map((asked) => ({ cycle, asked, terms: new Set(termsIn(asked).keys()) }));
}

/** A lesson stands for a correction only when its cycle had no other. */
const lessonFor = ({ cycle }: Correction) => (cycle.directives.length === 1 ? cycle.lessonId : null);

/** They led to one lesson, or share at least half of their terms; one term is enough only when it is all of both. */
function areAlike(one: Correction, other: Correction): boolean {
  if (lessonFor(one) !== null && lessonFor(one) === lessonFor(other)) return true;
  let shared = 0;
  for (const term of one.terms) if (other.terms.has(term)) shared++;
  const total = one.terms.size + other.terms.size;
  return shared === 1 ? total === 2 : shared > 1 && 4 * shared >= total;
}

function summarise(ctx: BoardContext, group: Group): RecurringCorrection {
  const cycles = [...new Set(group.map(({ cycle }) => cycle))];
  return {
    asked: group[0].asked,
    count: cycles.length,
    ticketIds: [...new Set(cycles.map(({ ticketId }) => ticketId))],
    cycleIds: cycles.map(({ id }) => id),
    lesson: lessonOf(ctx, cycles.find(({ lessonId }) => lessonId !== null)?.lessonId ?? null),
    lastAt: iso(group[0].cycle.createdAt),
  };
}

export function listRecurringCorrections(
  ctx: BoardContext,
  input: Input<"listRecurringCorrections">,
): Reply<"listRecurringCorrections"> {
  const limit = limits.correctionsCompared;
  const corrections = newestCycles(ctx, matching(input), limit).flatMap(correctionsIn).slice(0, limit);
  const groups: Group[] = [];
  for (const correction of corrections) {
    const group = groups.find(([newest]) => areAlike(newest, correction));
    if (group) group.push(correction);
    else groups.push([correction]);
  }
  const recurring = groups
    .filter(([newest, ...earlier]) => earlier.some(({ cycle }) => cycle.ticketId !== newest.cycle.ticketId))
    .map((group) => summarise(ctx, group))
    .sort((one, other) => other.count - one.count);
  return { ...shortPage(recurring, input), cyclesCompared: new Set(corrections.map(({ cycle }) => cycle)).size };
}
