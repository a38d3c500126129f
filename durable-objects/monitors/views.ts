import type { Canary, Heartbeat, Monitor, Observation } from "../../protocol/monitors.ts";
import { DAY, iso, isoOrNull, MINUTE, SECOND } from "../../protocol/time.ts";
import type { Context } from "../runtime/context.ts";
import { DAYS_KEPT } from "./canaries/record.ts";
import { pingUrlOf } from "./heartbeats/addresses.ts";
import { expectedAt, expectedTimes } from "./heartbeats/deadline.ts";
import { isHeartbeat } from "./queries.ts";
import type { CanaryRow, HeartbeatRow, MonitorRow, Sighting } from "./schema.ts";

export const TIMES_SHOWN = 3;
const RECENT = 30;
/** An alarm may be a minute late, and a probe may take half of one. */
const PROBE_OVERDUE_MS = 3 * MINUTE;

export const showMonitor = (ctx: Context, monitor: MonitorRow): Monitor =>
  isHeartbeat(monitor) ? showHeartbeat(ctx, monitor) : showCanary(ctx, monitor as CanaryRow);

export const showSighting = (sighting: Sighting): Observation => ({ ...sighting, at: iso(sighting.at) });

function common({ id, name, severity, state, reason, since, history }: MonitorRow) {
  const outcomes = history.filter(({ result }) => result !== "start" && result !== "log");
  const recent = outcomes.slice(0, RECENT).map(({ result, durationMs }) => ({ result, durationMs }));
  const times = { since: iso(since), lastSeenAt: isoOrNull(history[0]?.at ?? null) };
  return { id, name, severity, state, reason, ...times, recent: recent.reverse() };
}

function showHeartbeat(ctx: Context, monitor: HeartbeatRow): Heartbeat {
  const { uuid, countsFrom, run, isSelfTest: _, ...fields } = monitor.watch;
  const expected = expectedAt(monitor.watch) ?? Infinity;
  const isLate = monitor.dueAt !== null && monitor.state !== "down" && run === null && ctx.now >= expected;
  const upcoming = expectedTimes(monitor.watch, fields.cron ? ctx.now : countsFrom, TIMES_SHOWN);
  return {
    ...common(monitor),
    ...fields,
    ...(isLate && { state: "late", since: iso(expected), reason: "Its ping is due, and its grace is running." }),
    nextTimes: monitor.state === "paused" ? [] : upcoming.filter((time) => time > ctx.now).map(iso),
    pingUrl: ["admin", "editor", "runner"].includes(ctx.actor.role) ? pingUrlOf(ctx, uuid) : null,
    runningSince: isoOrNull(run?.startedAt ?? null),
  };
}

const share = (up: number, down: number) => (up + down > 0 ? up / (up + down) : null);

function showCanary({ now }: Context, monitor: CanaryRow): Canary {
  const { days, siteIsDown: _, ...fields } = monitor.watch;
  const { dueAt, history } = monitor;
  const good = history.filter(({ result }) => result === "up");
  const latencies = good.map(({ durationMs }) => durationMs ?? 0).sort((one, other) => one - other);
  const month = days.filter(({ day }) => day > now / DAY - DAYS_KEPT);
  const total = (result: "up" | "down") => month.reduce((sum, day) => sum + day[result], 0);

  const isOverdue = dueAt !== null && now - dueAt > PROBE_OVERDUE_MS && monitor.state !== "down";
  const timeOf = (step: number) => iso(Math.max(now, dueAt ?? 0) + step * fields.intervalSeconds * SECOND);
  return {
    ...common(monitor),
    ...fields,
    ...(isOverdue && { state: "unknown", since: iso(dueAt), reason: "Its probe is overdue." }),
    nextTimes: dueAt === null ? [] : Array.from({ length: TIMES_SHOWN }, (_, step) => timeOf(step)),
    uptime: share(good.length, history.filter(({ result }) => result === "down").length),
    monthUptime: share(total("up"), total("down")),
    medianLatencyMs: latencies[Math.floor(latencies.length / 2)] ?? null,
  };
}
