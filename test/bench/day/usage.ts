/** What Cloudflare counts, as the meter reports it. */
export const noUsage = () => ({
  workerRequests: 0,
  objectCalls: 0,
  alarms: 0,
  socketMessages: 0,
  socketPings: 0,
  objectRowsRead: 0,
  objectRowsWritten: 0,
  d1RowsRead: 0,
  d1RowsWritten: 0,
  /** What an object waits for, and so is billed for: D1 or another object, a site, a timer that it left pending. */
  innerWaits: 0,
  outerWaits: 0,
  timerMs: 0,
});
export type Usage = ReturnType<typeof noUsage>;

/** Names what a request is part of. Whatever it causes before the next one arrives is put down to that. */
export const ACTIVITY_HEADER = "X-Activity";
