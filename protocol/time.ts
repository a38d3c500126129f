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
