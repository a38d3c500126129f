/** From probes to a state. It takes several to change it, either way, and one that could not look vouches for nothing. */

import { and, eq, isNotNull } from "drizzle-orm";
import type { MonitorState } from "../../../protocol/monitors.ts";
import { DAY, SECOND } from "../../../protocol/time.ts";
import type { Context } from "../../runtime/context.ts";
import { prepared } from "../../runtime/prepared.ts";
import { remember } from "../history.ts";
import { findMonitors, isCanary } from "../queries.ts";
import { noteProbe, probeSecondsIn, rolloutOver } from "../rollouts/rollout.ts";
import { type CanaryRow, type CanaryWatch, monitors, type Sighting } from "../schema.ts";
import { saveMonitor } from "../trouble.ts";
import type { Probe } from "./probe.ts";

/** A probe that disagrees with the state is checked soon, so a long interval does not multiply the time to notice. */
const RECHECK_SECONDS = 30;
export const DAYS_KEPT = 30;

const scheduledCanaries = prepared((db) =>
  db
    .select({ id: monitors.id, dueAt: monitors.dueAt, watch: monitors.watch })
    .from(monitors)
    .where(and(eq(monitors.kind, "canary"), isNotNull(monitors.dueAt))),
);

export const scheduledProbes = (ctx: Context) =>
  scheduledCanaries(ctx).all() as { id: number; dueAt: number; watch: CanaryWatch }[];

function stateAfter({ state, watch }: CanaryRow, history: Sighting[]): MonitorState {
  const isUp = history[0]?.result === "up";
  const end = history.findIndex(({ result }) => (result === "up") !== isUp);
  const streak = end < 0 ? history : history.slice(0, end);

  if (isUp) return state === "new" || streak.length >= watch.successesToUp ? "up" : state;
  if (streak.length < watch.failuresToDown) return state;
  const failures = streak.filter(({ result }) => result === "down").length;
  return history[0]?.result === "down" && failures >= watch.failuresToDown ? "down" : "unknown";
}

function tally(days: CanaryWatch["days"], { result }: Probe, now: number): CanaryWatch["days"] {
  if (result === "unknown") return days;
  const day = Math.floor(now / DAY);
  const today = days.find((each) => each.day === day) ?? { day, up: 0, down: 0 };
  const earlier = days.filter((each) => each.day < day && each.day > day - DAYS_KEPT);
  return [...earlier, { ...today, [result]: today[result] + 1 }];
}

export function recordProbe(ctx: Context, probed: { id: number; dueAt: number; watch: CanaryWatch }, probe: Probe) {
  const monitor = findMonitors(ctx, eq(monitors.id, probed.id)).find(isCanary);
  // Deleted, paused or edited while the probe was out.
  if (monitor?.dueAt !== probed.dueAt || monitor.watch.url !== probed.watch.url) return;

  const { watch } = monitor;
  const { siteIsDown = false, lacksAllMarkers = false, revision, ...sighting } = probe;
  const history = remember(monitor.history, { at: ctx.now, ...sighting });
  const state = stateAfter(monitor, history);
  const agrees = state === probe.result;
  const rollout = rolloutOver(ctx, monitor.id);
  const seconds = Math.min(
    watch.intervalSeconds,
    agrees ? Infinity : RECHECK_SECONDS,
    rollout ? probeSecondsIn(rollout) : Infinity,
  );

  const recorded = {
    ...monitor,
    ...{ state, reason: agrees ? probe.detail : monitor.reason, history, dueAt: ctx.now + Math.ceil(seconds * SECOND) },
    watch: { ...watch, days: tally(watch.days, probe, ctx.now), ...(agrees && { siteIsDown, lacksAllMarkers }) },
  };
  // The board pages for a regression, with more to say than the canary has.
  saveMonitor(ctx, monitor, recorded, {
    isToldElsewhere: (rollout?.of === "merge" || rollout?.isUndoing === true) && state === "down",
  });
  if (rollout) noteProbe(ctx, rollout, monitor.id, revision);
}
