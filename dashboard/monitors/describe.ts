import type { Monitor, MonitorState, Observation } from "../../protocol/monitors.ts";
import { SECOND } from "../../protocol/time.ts";
import { duration } from "../../protocol/words.ts";
import type { Signal } from "../ui/Lamp.tsx";

export const monitorPath = (slug: string, id: number) => `/boards/${slug}/monitors/${id}`;

export const kindTitles = { canary: "Canaries", heartbeat: "Heartbeats" };

/** Worst first. */
export const stateSignals: Record<MonitorState, Signal> = {
  down: { aspect: "stop", word: "Down" },
  unknown: { aspect: "dark", word: "Unknown" },
  late: { aspect: "caution", word: "Late" },
  new: { aspect: "dark", word: "New" },
  up: { aspect: "clear", word: "Up" },
  paused: { aspect: "dark", word: "Paused" },
};

export const resultSignals: Record<Observation["result"], Signal> = {
  up: { aspect: "clear", word: "Succeeded" },
  down: { aspect: "stop", word: "Failed" },
  unknown: { aspect: "dark", word: "Could not look" },
  start: { aspect: "moving", word: "Started" },
  log: { aspect: "dark", word: "Logged" },
};

export const rank = ({ state }: Monitor) => Object.keys(stateSignals).indexOf(state);

export const span = (seconds: number) => duration(seconds * SECOND);

export function schedule(monitor: Monitor): string {
  const every = (seconds: number) => `every ${span(seconds).replace(/^1 /, "")}`;
  if (monitor.kind === "canary") return every(monitor.intervalSeconds);
  return monitor.periodSeconds === null ? `${monitor.cron} (${monitor.timeZone})` : every(monitor.periodSeconds);
}

export const latency = (ms: number) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

export const clockTime = (at: string, timeZone?: string) =>
  new Date(at).toLocaleString(undefined, {
    ...{ weekday: "short", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" },
    ...{ timeZone, timeZoneName: "short" },
  });
