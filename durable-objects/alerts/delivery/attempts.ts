/** What becomes of a delivery after each attempt. It counts as sent only once the channel has accepted it. */
import { and, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import { HOUR, MINUTE, SECOND } from "../../../protocol/time.ts";
import type { Context } from "../../runtime/context.ts";
import type { Attempt } from "../channels/send.ts";
import { hushed } from "../decide.ts";
import { CHANNELS_FAILING } from "../lifecycle.ts";
import { findAlert, isOpen, lastDecided, reconsider, saveAlert } from "../queries.ts";
import { clear, report } from "../report.ts";
import { alerts, type ChannelRow, channels, type DeliveryRow, notices } from "../schema.ts";
import { findDelivery, pendingDeliveries, updateDelivery } from "./deliveries.ts";
import { addNotice, allChannels } from "./notices.ts";

/** Delays double from two seconds up to a minute: about a quarter of a minute with a fallback, half an hour without. */
const ATTEMPTS_WITH_FALLBACK = 4;
const ATTEMPTS_ALONE = 32;

/** Each channel's oldest pending delivery; a test goes ahead, since a person is watching it. */
export function nextDeliveries(ctx: Context): { channel: ChannelRow; delivery: DeliveryRow }[] {
  const pending = pendingDeliveries(ctx).sort((one, other) => one.id - other.id);
  if (pending.length === 0) return [];
  return allChannels(ctx).flatMap((channel) => {
    const own = pending.filter(({ channelId }) => channelId === channel.id);
    const delivery = own.find(({ notification }) => notification.kind === "test") ?? own[0];
    return delivery ? [{ channel, delivery }] : [];
  });
}

export function recordAttempt(ctx: Context, deliveryId: number, attempt: Attempt): void {
  const delivery = findDelivery(ctx, deliveryId);
  const channel = allChannels(ctx).find(({ id }) => id === delivery?.channelId);
  if (delivery?.state !== "pending" || !channel) return;

  const attempts = delivery.attempts + 1;
  if (attempt.ok) {
    updateDelivery(ctx, delivery, { attempts, state: "sent", lastError: null, endedAt: ctx.now });
    noteSuccess(ctx, channel, delivery);
    return;
  }

  ctx.db.update(channels).set({ state: "failing", lastError: attempt.error }).where(eq(channels.id, channel.id)).run();
  updateDelivery(ctx, delivery, { attempts, withRunner: false, lastError: attempt.error });

  // What was hushed during this attempt could not be withdrawn then.
  reconsider(ctx, and(carriedBy(delivery), lastDecided(...hushed)));

  const isTest = delivery.notification.kind === "test";
  const hasFallback = fallbackOf(ctx, channel) !== undefined;
  const delayMs = Math.max(Math.min(2 ** attempts * SECOND, MINUTE), (attempt.retryAfterSeconds ?? 0) * SECOND);
  const isWorthIt = hasFallback
    ? attempts < ATTEMPTS_WITH_FALLBACK && delayMs <= MINUTE
    : attempts < ATTEMPTS_ALONE && delayMs <= 24 * HOUR;
  if (attempt.retry && isWorthIt && !isTest) {
    updateDelivery(ctx, delivery, { nextAttemptAt: ctx.now + delayMs });
    return;
  }
  giveUp(ctx, channel, delivery);
  if (!isTest) reportFailingChannels(ctx);
}

const fallbackOf = (ctx: Context, { fallbackId }: ChannelRow) =>
  allChannels(ctx).find(({ id, enabled }) => id === fallbackId && enabled);

const carriedBy = ({ id }: DeliveryRow) =>
  sql`${alerts.id} in (select alert_id from ${notices} where delivery_id = ${id})`;

function noteSuccess(ctx: Context, channel: ChannelRow, delivery: DeliveryRow): void {
  const { db, now } = ctx;
  db.update(channels)
    .set({ state: "working", lastError: null, lastSentAt: now })
    .where(eq(channels.id, channel.id))
    .run();
  db.update(alerts).set({ notifiedAt: now }).where(carriedBy(delivery)).run();
  if (channel.state === "failing") noteNewWay(ctx);
}

export function giveUp(ctx: Context, channel: ChannelRow, delivery: DeliveryRow): void {
  updateDelivery(ctx, delivery, { state: "undelivered", endedAt: ctx.now });
  handOver(ctx, channel, eq(notices.deliveryId, delivery.id));
}

/** Passes notices to the channel's fallback, and corrects who has been told. */
export function handOver(ctx: Context, channel: ChannelRow, which: SQL | undefined): void {
  const fallback = fallbackOf(ctx, channel);
  for (const { id: _, deliveryId: __, ...notice } of ctx.db.select().from(notices).where(which).all()) {
    const tookOver = fallback && addNotice(ctx, { ...notice, channelId: fallback.id });
    const alert = findAlert(ctx, eq(alerts.id, notice.alertId));
    if (!alert || notice.kind !== "firing") continue;

    if (alert.toldSeverity !== null) {
      // A lost reminder does not undo an earlier notification that arrived.
      const told = alert.toldChannelIds.filter((id) => id !== channel.id || alert.notifiedAt !== null);
      saveAlert(ctx, alert, { ...alert, toldChannelIds: tookOver ? [...new Set([...told, fallback.id])] : told });
    } else if (tookOver && alert.source !== "ticket") {
      // It has ended meanwhile, and the fallback must hear that too.
      const { id: alertId, round } = alert;
      addNotice(ctx, { alertId, channelId: fallback.id, round, kind: "resolved", lane: "ordinary" });
    }
  }
}

/** One alert for all of them, so that a failing channel cannot start a chain. */
function reportFailingChannels(ctx: Context): void {
  const failing = allChannels(ctx).filter(({ enabled, state }) => enabled && state === "failing");
  report(ctx, {
    ...{ source: "signalbox", key: CHANNELS_FAILING, severity: "warning", skipTriage: true, url: "/alerts/channels" },
    title: `Notifications are not arriving through ${failing.map(({ name }) => name).join(", ")}`,
    body: failing.map(({ name, lastError }) => `${name}: ${lastError}`).join("\n"),
  });
}

/** A channel has been added, changed or has recovered: what has reached nobody so far gets another chance. */
export function noteNewWay(ctx: Context): void {
  if (!allChannels(ctx).some(({ enabled, state }) => enabled && state === "failing"))
    clear(ctx, null, CHANNELS_FAILING);
  reconsider(ctx, lastDecided("no-channel"));
  ctx.db
    .update(alerts)
    .set({ remindAt: ctx.now, dueAt: ctx.now })
    .where(and(isOpen, isNotNull(alerts.toldSeverity), sql`${alerts.toldChannelIds} = '[]'`))
    .run();
}
