/** The front door. Every alert, from outside or from Signalbox itself, comes in through `report`. */

import type { OwnReport } from "../../protocol/alerts.ts";
import { limits } from "../../protocol/limits.ts";
import { SECOND } from "../../protocol/time.ts";
import type { Context } from "../runtime/context.ts";
import { post } from "../runtime/outbox.ts";
import { countRows } from "../runtime/sql.ts";
import { hasBoard } from "./boards.ts";
import { classOf } from "./class.ts";
import { allChannels, queueNotices } from "./delivery/notices.ts";
import { end, review } from "./lifecycle.ts";
import { findByKey, identityOf, isOpen, rankOf, saveAlert, withDecision } from "./queries.ts";
import { type AlertRow, alerts } from "./schema.ts";
import { readSettings } from "./settings.ts";
import { silenceOver } from "./silences.ts";
import { noteRepeat } from "./triage.ts";

const OVERFLOW = "too-many-alerts";

export const keyOf = ({ key, title }: OwnReport) => key ?? classOf(title);

/** Undefined when there was nothing to keep: the end of a problem that was never reported, or news nobody asked for. */
export function report(ctx: Context, told: OwnReport): AlertRow | undefined {
  const known = findByKey(ctx, told.board ?? null, keyOf(told));
  const isOpenNow = known !== undefined && known.state !== "resolved";

  if (told.resolved || (told.endsAt !== undefined && Date.parse(told.endsAt) <= ctx.now)) {
    return isOpenNow ? saveAlert(ctx, known, end(ctx, known, "source", "Reported as ended", 1)) : known;
  }
  if (told.source === "ticket") return passOnTicketNews(ctx, told, known);
  if (!isOpenNow && told.key !== OVERFLOW && isFull(ctx, told)) return report(ctx, overflowOf(told));

  const stored = known ?? insertAlert(ctx, told);
  const alert = {
    ...(isOpenNow ? repeated(known, told) : reopened(ctx, stored, told)),
    ...wordsOf(told),
    lastSeenAt: ctx.now,
  };
  if (isOpenNow) noteRepeat(ctx, alert);
  if (alert.episode > stored.episode || isWorse(told, stored)) tellAutomations(ctx, alert);
  return saveAlert(ctx, stored, review(ctx, alert, 1));
}

/** A board knows of its own problems already, and an automation must not be able to feed itself. */
function tellAutomations(ctx: Context, { board, source, severity, title, body }: AlertRow): void {
  if (board === null || source === "board" || source === "automation" || !hasBoard(ctx, board)) return;
  post(ctx, "hearOfAlert", { slug: board, severity, title, body });
}

export function clear(ctx: Context, board: string | null, key: string): void {
  report(ctx, { source: "signalbox", title: key, severity: "info", board, key, resolved: true });
}

function wordsOf({ source, title, body = "", url, site, outage = false, skipTriage = false, endsAt }: OwnReport) {
  const ends = endsAt === undefined ? null : Date.parse(endsAt);
  return { source, title, body, url: url ?? null, site: site ?? null, outage, skipTriage, endsAt: ends };
}

const isWorse = (told: OwnReport, alert: AlertRow) => rankOf(told.severity) > rankOf(alert.severity);

/** A worse severity is a new matter: nothing that kept the lesser one quiet applies to it. */
function repeated(alert: AlertRow, told: OwnReport): AlertRow {
  const worsening = { severity: told.severity, acknowledgedBy: null, snoozedUntil: null, settlesAt: null };
  return { ...alert, count: alert.count + 1, ...(isWorse(told, alert) && worsening) };
}

function reopened(ctx: Context, ended: AlertRow, told: OwnReport): AlertRow {
  const { now } = ctx;
  const alert: AlertRow = { ...ended, state: "firing", resolvedAt: null, flapsUntil: null };
  if (ended.flapsUntil !== null && now < ended.flapsUntil) {
    const { settleSeconds, repeatSeconds } = readSettings(ctx);
    const flappingSince = ended.flappingSince ?? now;
    // One that never stays long enough is still told of in the end.
    const settlesAt = Math.min(now + settleSeconds * SECOND, flappingSince + repeatSeconds * SECOND);
    return repeated({ ...alert, flappingSince, settlesAt }, told);
  }
  return {
    ...alert,
    ...{ episode: ended.episode + 1, severity: told.severity, count: 1, firstSeenAt: now },
    ...{ flappingSince: null, settlesAt: null, triage: null, notifiedAt: null },
  };
}

/** As an alert that has ended, so that a first report takes the same path as any return. */
function insertAlert({ db, now }: Context, told: OwnReport): AlertRow {
  const [board, key] = [told.board ?? null, keyOf(told)];
  return db
    .insert(alerts)
    .values({
      ...{ identity: identityOf(board, key), key, board, ...wordsOf(told), severity: told.severity },
      ...{ state: "resolved", episode: 0, count: 0, round: 0, toldChannelIds: [], history: [] },
      ...{ firstSeenAt: now, lastSeenAt: now, resolvedAt: now },
    })
    .returning()
    .get();
}

function isFull({ db }: Context, { severity }: OwnReport): boolean {
  const open = countRows(db, alerts, isOpen);
  return open >= limits.openAlerts * (severity === "critical" ? 2 : 1);
}

function overflowOf({ title, severity }: OwnReport): OwnReport {
  const body = `Resolve some, or give the sender a key to report under. The latest that did not fit: ${title}`;
  return { source: "signalbox", key: OVERFLOW, title: "Too many alerts are open", body, severity, skipTriage: true };
}

/** A ticket that needs a person is said once, to those who asked, and is no problem that goes on. */
function passOnTicketNews(ctx: Context, told: OwnReport, known: AlertRow | undefined): AlertRow | undefined {
  const listeners = allChannels(ctx).filter(({ enabled, ticketUpdates }) => enabled && ticketUpdates);
  if (listeners.length === 0) return undefined;

  const stored = known ?? insertAlert(ctx, told);
  const news = { ...stored, ...wordsOf(told), count: stored.count + 1, lastSeenAt: ctx.now, resolvedAt: ctx.now };
  if (silenceOver(ctx, news).silence)
    return saveAlert(ctx, stored, withDecision(news, { kind: "silenced", message: "Silenced" }, 1, ctx.now));

  const message = `Notifying ${listeners.map(({ name }) => name).join(", ")}`;
  const queued = queueNotices(
    ctx,
    news,
    "firing",
    listeners.map(({ id }) => id),
  );
  return saveAlert(ctx, stored, withDecision(queued, { kind: "notified", message }, 1, ctx.now));
}
