/** A replay shows the first so many entries, and its clock runs by the times that the runner gave them. */
import type { LogEntry } from "../../protocol/logs.ts";

export interface Position {
  /** How many entries are shown. Several may share a time, so the clock alone does not say. */
  shown: number;
  /** Since the first entry. */
  clockMs: number;
}

function offsetMs(entries: LogEntry[], index: number): number {
  const [first, entry] = [entries[0], entries[index]];
  return first && entry ? Math.max(0, Date.parse(entry.at) - Date.parse(first.at)) : 0;
}

export const lengthMs = (entries: LogEntry[]) => offsetMs(entries, entries.length - 1);

export function atEntry(entries: LogEntry[], count: number): Position {
  const shown = Math.max(1, Math.min(entries.length, count));
  return { shown, clockMs: offsetMs(entries, shown - 1) };
}

export function atTime(entries: LogEntry[], clockMs: number): Position {
  let [shown, most] = [1, entries.length];
  while (shown < most) {
    const middle = Math.ceil((shown + most) / 2);
    if (offsetMs(entries, middle - 1) <= clockMs) shown = middle;
    else most = middle - 1;
  }
  return { shown, clockMs };
}

/** Moves the clock on by `byMs`, and further if the next entry would still be over `longestPauseMs` away. */
export function advance(entries: LogEntry[], from: Position, byMs: number, longestPauseMs: number): Position {
  let { shown } = from;
  const clockMs = Math.max(from.clockMs + byMs, offsetMs(entries, shown) - longestPauseMs);
  // One by one, since a runner's clock can be set back.
  while (shown < entries.length && offsetMs(entries, shown) <= clockMs) shown++;
  return { shown, clockMs };
}

/** "1:02:03", or "2:03". */
export function clockFace(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (value: number) => String(value).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}
