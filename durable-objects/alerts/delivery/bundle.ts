/**
 * Turns a channel's waiting notices into one notification, when its pace and quiet hours allow. A channel has one
 * notification under way at a time, so an end never overtakes its beginning, and an outage leaves one digest behind.
 */
import { and, eq, isNull, lte } from "drizzle-orm";
import { earliest } from "../../../protocol/time.ts";
import { type Chore, type Context, randomId } from "../../runtime/context.ts";
import { type ChannelRow, channels, type Lane, notices } from "../schema.ts";
import { readSettings } from "../settings.ts";
import { createDelivery, pendingDeliveries } from "./deliveries.ts";
import { allChannels, itemsOf } from "./notices.ts";
import { nextSlot, withinTheHour } from "./pace.ts";
import { word } from "./wording.ts";

const lanes: Lane[] = ["urgent", "ordinary"];

export const waitingFor = (channelId: number, lane?: Lane) =>
  and(isNull(notices.deliveryId), eq(notices.channelId, channelId), lane && eq(notices.lane, lane));

/** For each free channel, its lanes that have something to say and when they may, the urgent one first. */
function slots(ctx: Context) {
  const busy = new Set(pendingDeliveries(ctx).map(({ channelId }) => channelId));
  return allChannels(ctx).flatMap((channel) =>
    lanes
      .filter(
        (lane) =>
          !busy.has(channel.id) && ctx.db.select().from(notices).where(waitingFor(channel.id, lane)).limit(1).get(),
      )
      .map((lane) => ({ channel, lane, at: nextSlot(channel, lane, readSettings(ctx).groupSeconds, ctx.now) })),
  );
}

function bundle(ctx: Context, channel: ChannelRow, lane: Lane | undefined) {
  const { db, now } = ctx;
  const [first, ...rest] = itemsOf(ctx, waitingFor(channel.id, lane));
  if (!first) return;

  const { id } = createDelivery(ctx, channel, word(randomId(ctx), [first, ...rest]));
  const taken = and(waitingFor(channel.id, lane), lte(notices.id, (rest.at(-1) ?? first).notice.id));
  db.update(notices).set({ deliveryId: id }).where(taken).run();

  const paced = lane ?? "ordinary";
  const pace = { ...channel.pace, [paced]: [...withinTheHour(channel.pace[paced], now), now] };
  db.update(channels).set({ pace }).where(eq(channels.id, channel.id)).run();
}

export const bundleNotices: Chore<Context> = {
  dueAt: (ctx) => earliest(slots(ctx).map(({ at }) => at)),

  run(ctx) {
    const due = slots(ctx).filter(({ at }) => at <= ctx.now);
    for (const [slot] of Map.groupBy(due, ({ channel }) => channel.id).values()) {
      // An ordinary notification takes waiting critical notices along, so that no end is told before its beginning.
      if (slot) bundle(ctx, slot.channel, slot.lane === "urgent" ? "urgent" : undefined);
    }
  },
};
