/** When a heartbeat is expected, and what follows when it does not come. Every time here is absolute. */

import { and, eq, lte } from "drizzle-orm";
import { MINUTE, SECOND } from "../../../protocol/time.ts";
import { duration } from "../../../protocol/words.ts";
import type { Chore, Context } from "../../runtime/context.ts";
import { nextTimes } from "../../runtime/cron.ts";
import { earliestOf } from "../../runtime/prepared.ts";
import { findMonitors, isHeartbeat } from "../queries.ts";
import { type HeartbeatRow, type HeartbeatWatch, monitors } from "../schema.ts";
import { endTrouble, saveMonitor } from "../trouble.ts";

const SELF_TEST_STAYS_MS = MINUTE;

export function expectedTimes({ cron, timeZone, periodSeconds }: HeartbeatWatch, after: number, count: number) {
  if (cron !== null) return nextTimes({ cron, timeZone }, after, count);
  return Array.from({ length: count }, (_, index) => after + (index + 1) * (periodSeconds ?? 0) * SECOND);
}

export const expectedAt = (watch: HeartbeatWatch) => expectedTimes(watch, watch.countsFrom, 1)[0] ?? null;

/** A run that has started gets the whole grace to finish in. Starting again and again buys no more than that. */
export function downAt(watch: HeartbeatWatch): number | null {
  const graceMs = watch.graceSeconds * SECOND;
  const latest = (expectedAt(watch) ?? Infinity) + graceMs;
  const deadline = watch.run ? Math.min(watch.run.startedAt, latest) + graceMs : latest;
  return Number.isFinite(deadline) ? deadline : null;
}

export function withDeadline(monitor: HeartbeatRow): HeartbeatRow {
  return { ...monitor, dueAt: monitor.state === "down" || monitor.state === "paused" ? null : downAt(monitor.watch) };
}

const dayAndMinute = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" } as const;

function whySilent({ state, watch }: HeartbeatRow): string {
  const grace = duration(watch.graceSeconds * SECOND);
  const clock = new Intl.DateTimeFormat("en-GB", { ...dayAndMinute, timeZone: watch.timeZone, timeZoneName: "short" })
    .format;
  if (watch.isSelfTest) return "Nothing is wrong. That you can read this proves the path from a monitor to you.";
  if (watch.run) return `A run started on ${clock(watch.run.startedAt)} and did not finish in time (grace: ${grace}).`;
  const schedule = watch.cron ? `at "${watch.cron}"` : `every ${duration((watch.periodSeconds ?? 0) * SECOND)}`;
  const silence = state === "new" ? "It has not pinged yet" : `No ping since ${clock(watch.countsFrom)}`;
  return `${silence}. One is expected ${schedule}, with ${grace} of grace.`;
}

const heartbeats = eq(monitors.kind, "heartbeat");

export const noticeSilence: Chore<Context> = {
  dueAt: earliestOf(monitors.dueAt, heartbeats),

  run(ctx) {
    for (const monitor of findMonitors(ctx, and(heartbeats, lte(monitors.dueAt, ctx.now))).filter(isHeartbeat)) {
      if (monitor.state === "down") {
        // Only a self-test has a deadline while it is down.
        endTrouble(ctx, monitor);
        ctx.db.delete(monitors).where(eq(monitors.id, monitor.id)).run();
      } else {
        const dueAt = monitor.watch.isSelfTest ? ctx.now + SELF_TEST_STAYS_MS : null;
        saveMonitor(ctx, monitor, { ...monitor, state: "down", reason: whySilent(monitor), dueAt });
      }
    }
  },
};
