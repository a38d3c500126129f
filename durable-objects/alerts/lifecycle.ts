/** Acts on an alert's state: decides about an open one, ends one, and keeps the deadline for the next look. */

import { and, isNotNull, lte } from "drizzle-orm";
import { channelsOn, routeFor } from "../../protocol/routing.ts";
import { earliest, SECOND } from "../../protocol/time.ts";
import type { Chore, Context } from "../runtime/context.ts";
import { earliestOf } from "../runtime/prepared.ts";
import { decide, hushed } from "./decide.ts";
import { allChannels, queueNotices } from "./delivery/notices.ts";
import { withdraw } from "./delivery/withdraw.ts";
import { outageBehind } from "./inhibition.ts";
import { isOpen, lastDecided, saveAlert, withDecision } from "./queries.ts";
import { type AlertRow, alerts, type ChannelRow } from "./schema.ts";
import { readSettings } from "./settings.ts";
import { silenceOver } from "./silences.ts";
import { beginTriage, endTriage, triagePlace } from "./triage.ts";

export const CHANNELS_FAILING = "channels-failing";

/** News of a failing channel is not sent down it, but to its fallback. */
function aroundFailures(onRoute: ChannelRow[], all: ChannelRow[]): ChannelRow[] {
  const ids = onRoute.map(({ id, state, fallbackId }) => (state === "failing" ? fallbackId : id));
  return all.filter(({ id, enabled, state }) => ids.includes(id) && enabled && state !== "failing");
}

/** Decides about an open alert and sets the consequences in motion. The caller saves what it returns. */
export function review(ctx: Context, open: AlertRow, reports: number): AlertRow {
  const settings = readSettings(ctx);
  const route = routeFor(open, settings.routes);
  const isAboutChannels = open.source === "signalbox" && open.key === CHANNELS_FAILING;
  const all = allChannels(ctx);
  const channels = isAboutChannels ? aroundFailures(channelsOn(route, all), all) : channelsOn(route, all);

  const { silence, nextSilenceAt } = silenceOver(ctx, open);
  const verdict = decide(
    open,
    { route, channels, silence, outage: outageBehind(ctx, open), triagePlace: () => triagePlace(ctx, open) },
    ctx.now,
  );

  // Time passing over an alert that people know of is not worth a line in its history.
  const wasKnown = open.history[0]?.kind === "notified" || open.history[0]?.kind === "duplicate";
  const isOldNews = verdict.kind === "duplicate" && reports === 0 && wasKnown;
  let alert = isOldNews ? open : withDecision(open, verdict, reports, ctx.now);
  let until = verdict.until;
  if (hushed.includes(verdict.kind)) alert = withdraw(ctx, alert);
  if (verdict.triageOn) {
    alert = beginTriage(ctx, alert, verdict.triageOn);
    until = alert.triage?.dueAt;
  }
  if (verdict.kind === "notified") {
    const channelIds = channels.map(({ id }) => id);
    until = ctx.now + settings.repeatSeconds * SECOND;
    alert = {
      ...queueNotices(ctx, alert, "firing", channelIds, verdict.remark),
      toldSeverity: alert.severity,
      toldAt: ctx.now,
      toldChannelIds: [...new Set([...alert.toldChannelIds, ...channelIds])],
      remindAt: until,
      snoozedUntil: null,
    };
  }

  const isSnoozed = alert.snoozedUntil !== null && ctx.now < alert.snoozedUntil;
  const state = alert.acknowledgedBy ? "acknowledged" : isSnoozed ? "snoozed" : "firing";
  return {
    ...alert,
    state,
    dueAt: earliest([until, nextSilenceAt, alert.endsAt, isSnoozed ? alert.snoozedUntil : null]),
  };
}

/** What a person ends is over. What its source ends may be flapping, which only the next minutes can show. */
export function end(ctx: Context, open: AlertRow, by: "source" | "person", message: string, reports = 0): AlertRow {
  const flapsUntil = by === "source" ? ctx.now + readSettings(ctx).flapSeconds * SECOND : null;
  const ended = { ...close(ctx, open, message, reports), flapsUntil };
  const awaitsCalm = ended.flappingSince !== null && ended.toldSeverity !== null && flapsUntil !== null;
  return awaitsCalm ? { ...ended, dueAt: flapsUntil } : tellOfEnd(ctx, ended);
}

/** Nothing watches the problem any more, which must not sound as if it had been mended. */
export const callOff = (ctx: Context, open: AlertRow, why: string) => tellOfEnd(ctx, close(ctx, open, why, 0), why);

function close(ctx: Context, open: AlertRow, message: string, reports: number): AlertRow {
  if (open.outage) releaseSymptoms(ctx, ctx.now + readSettings(ctx).settleSeconds * SECOND);
  const noted = withDecision(endTriage(ctx, open), { kind: "resolved", message }, reports, ctx.now);
  return { ...noted, state: "resolved", resolvedAt: ctx.now, endsAt: null, flapsUntil: null };
}

/** Goes to whoever was told of the problem, whatever has been silenced since. */
function tellOfEnd(ctx: Context, ended: AlertRow, remark?: string): AlertRow {
  return {
    ...queueNotices(ctx, ended, "resolved", ended.toldChannelIds, remark),
    ...{ toldSeverity: null, toldChannelIds: [], remindAt: null },
    ...{ acknowledgedBy: null, snoozedUntil: null, dueAt: null },
  };
}

/** Symptoms get a little time to clear after their outage, and are news only if they outlast it. */
function releaseSymptoms({ db }: Context, settlesAt: number): void {
  db.update(alerts)
    .set({ settlesAt, dueAt: settlesAt })
    .where(and(isOpen, lastDecided("inhibited")))
    .run();
}

function lookAgain(ctx: Context, alert: AlertRow): AlertRow {
  if (alert.state === "resolved") return tellOfEnd(ctx, alert);
  if (alert.endsAt !== null && alert.endsAt <= ctx.now)
    return end(ctx, alert, "source", "Its sender no longer reports it");
  return review(ctx, alert, 0);
}

export const reviewDueAlerts: Chore<Context> = {
  dueAt: earliestOf(alerts.dueAt, isNotNull(alerts.dueAt)),

  run(ctx) {
    // One at a time, since deciding about one alert can change another.
    for (let reviewed = 0; reviewed < 100; reviewed++) {
      const alert = ctx.db.select().from(alerts).where(lte(alerts.dueAt, ctx.now)).orderBy(alerts.dueAt).limit(1).get();
      if (!alert) return;
      saveAlert(ctx, alert, lookAgain(ctx, alert));
    }
  },
};
