export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Stores keep milliseconds since the epoch; the API speaks ISO 8601. */
export const iso = (ms: number) => new Date(ms).toISOString();
export const isoOrNull = (ms: number | null) => (ms === null ? null : iso(ms));

export function earliest(times: Iterable<number | null | undefined>): number | null {
  let first: number | null = null;
  for (const time of times) if (typeof time === "number" && (first === null || time < first)) first = time;
  return first;
}

/** As a calendar and a clock on the wall show it: `2026-03-31` and `07:30`, which sort as text. */
export function localTime(ms: number, timeZone: string): { date: string; clock: string } {
  // Swedish writes both as ISO 8601 does. Looking a zone up is slow, and every automation's step asks for UTC.
  const written = timeZone === "UTC" ? iso(ms) : new Date(ms).toLocaleString("sv-SE", { timeZone });
  return { date: written.slice(0, 10), clock: written.slice(11, 16) };
}

/** From `from` until just before `to`, which may be past midnight. */
export const isWithin = ({ from, to }: { from: string; to: string }, clock: string) =>
  from < to ? from <= clock && clock < to : from <= clock || clock < to;

/** When the wall clock next shows `clock`, or is put forward or back if that comes first. */
export function whenClockReaches(clock: string, after: number, timeZone: string): number {
  let early = Math.floor(after / MINUTE) * MINUTE;
  const offset = offsetAt(early, timeZone);
  const aheadMs = (Date.parse(`1970-01-02T${clock}Z`) - ((early + offset) % DAY)) % DAY;
  let late = early + (aheadMs || DAY);
  if (offsetAt(late, timeZone) === offset) return late;

  while (late - early > MINUTE) {
    const middle = early + Math.floor((late - early) / MINUTE / 2) * MINUTE;
    if (offsetAt(middle, timeZone) === offset) early = middle;
    else late = middle;
  }
  return late;
}

function offsetAt(wholeMinute: number, timeZone: string): number {
  const { date, clock } = localTime(wholeMinute, timeZone);
  return Date.parse(`${date}T${clock}Z`) - wholeMinute;
}

/** UTC days since the epoch. */
export const dayOf = (time: number) => Math.floor(time / DAY);
