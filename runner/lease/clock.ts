/**
 * Gives the milliseconds since it was started. The monotonic clock stands still while the machine sleeps, and the wall
 * clock can be set back, so it believes whichever says that more time has passed.
 */
export function startStopwatch(): () => number {
  const [wall, monotonic] = [Date.now(), performance.now()];
  return () => Math.max(Date.now() - wall, performance.now() - monotonic);
}
