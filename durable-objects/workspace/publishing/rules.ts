/**
 * When a queue's items go out. One pure function, `plan`, gives the release its next item, the calendar its times and
 * a waiting item its reason, so they cannot disagree. Days and hours are read off the wall clock of the queue's zone.
 */
import type { QueueRules } from "../../../protocol/queues.ts";
import { DAY, isWithin, localTime, SECOND, whenClockReaches } from "../../../protocol/time.ts";

export type Rule = "daily-limit" | "gap" | "hours";

/** Something that went out, or may have. It belongs to the day on which it began, and a gap runs from its end. */
export interface Release {
  startedAt: number;
  endedAt: number;
}

export interface Waiting {
  id: number;
  notBefore: number | null;
}

export interface Slot {
  id: number;
  at: number;
  /** The rules that put it later than its turn. */
  heldBy: Rule[];
}

/** All that the rules need to know of the past. */
interface Tally {
  lastEndedAt: number;
  perDay: Map<string, number>;
}

/** Each item's time, earliest first. They keep their order, but one whose `notBefore` is still to come holds up none. */
export function* plan(rules: QueueRules, past: Release[], waiting: Waiting[], from: number): Generator<Slot> {
  const tally: Tally = { lastEndedAt: -Infinity, perDay: new Map() };
  function count({ startedAt, endedAt }: Release) {
    tally.lastEndedAt = Math.max(tally.lastEndedAt, endedAt);
    if (rules.maxPerDay === null || startedAt < from - 2 * DAY) return;
    const { date } = localTime(startedAt, rules.timeZone);
    tally.perDay.set(date, (tally.perDay.get(date) ?? 0) + 1);
  }
  past.forEach(count);

  const left = waiting.map(({ id, notBefore }) => ({ id, readyAt: notBefore ?? from }));
  for (let turn = from; left.length > 0; ) {
    const { at, heldBy } = nextOpening(rules, tally, Math.max(turn, Math.min(...left.map(({ readyAt }) => readyAt))));
    const first = left.findIndex(({ readyAt }) => readyAt <= at);
    for (const { id } of left.splice(first, 1)) yield { id, at, heldBy };
    count({ startedAt: at, endedAt: at });
    turn = at;
  }
}

function nextOpening(rules: QueueRules, tally: Tally, from: number): Omit<Slot, "id"> {
  const heldBy = new Set<Rule>();
  let at = from;
  for (let hold = whyNotAt(rules, tally, at); hold; hold = whyNotAt(rules, tally, at)) {
    heldBy.add(hold.rule);
    at = hold.until;
  }
  return { at, heldBy: [...heldBy] };
}

/** A rule that forbids a release at this time, and a later time until which it is sure to. */
function whyNotAt(rules: QueueRules, tally: Tally, at: number): { rule: Rule; until: number } | null {
  const { timeZone, minGapSeconds, maxPerDay, hours } = rules;
  const { date, clock } = localTime(at, timeZone);
  if (maxPerDay !== null && (tally.perDay.get(date) ?? 0) >= maxPerDay) {
    return { rule: "daily-limit", until: whenClockReaches("00:00", at, timeZone) };
  }
  const gapEndsAt = tally.lastEndedAt + minGapSeconds * SECOND;
  if (minGapSeconds > 0 && at < gapEndsAt) return { rule: "gap", until: gapEndsAt };
  if (hours && !isWithin(hours, clock)) return { rule: "hours", until: whenClockReaches(hours.from, at, timeZone) };
  return null;
}

/** For a release that is allowed at `at`: until when it may start instead, on the same day and within the same hours. */
export function openUntil({ timeZone, maxPerDay, hours }: QueueRules, at: number): number {
  return Math.min(
    maxPerDay === null ? Infinity : whenClockReaches("00:00", at, timeZone),
    hours === null ? Infinity : whenClockReaches(hours.to, at, timeZone),
  );
}
