/** When a channel may next be given a notification. */
import type { QuietHours } from "../../../protocol/channels.ts";
import { HOUR, isWithin, localTime, MINUTE, SECOND, whenClockReaches } from "../../../protocol/time.ts";
import type { ChannelRow, Lane } from "../schema.ts";

/** So many notifications within an hour go at once. After them, each waits twice as long as the one before. */
const BURST = 3;
const LONGEST_PAUSE_MS = 5 * MINUTE;

export const withinTheHour = (times: number[], now: number) => times.filter((time) => now - time < HOUR);

export function nextSlot(channel: ChannelRow, lane: Lane, groupSeconds: number, now: number): number {
  const recent = withinTheHour(channel.pace[lane], now);
  const pauseMs = Math.min(
    groupSeconds * SECOND * 2 ** (recent.length - BURST),
    Math.max(LONGEST_PAUSE_MS, groupSeconds * SECOND),
  );
  const paced = recent.length < BURST ? now : Math.max(now, (recent.at(-1) ?? 0) + pauseMs);

  const quiet = channel.quietHours;
  return quiet && (lane === "ordinary" || quiet.holdCritical) ? afterQuietHours(quiet, paced) : paced;
}

function afterQuietHours(quiet: QuietHours, time: number): number {
  const { to, timeZone } = quiet;
  let at = time;
  while (isWithin(quiet, localTime(at, timeZone).clock)) at = whenClockReaches(to, at, timeZone);
  return at;
}
