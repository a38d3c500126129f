import { eq } from "drizzle-orm";
import { type Channel, type Delivery, Destination } from "../../../protocol/channels.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { type ShortPaging, shortPage } from "../../../protocol/paging.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { isoOrNull } from "../../../protocol/time.ts";
import { validate } from "../../../protocol/validate.ts";
import { type Context, randomId } from "../../runtime/context.ts";
import { checkBoard } from "../boards.ts";
import { describeTarget } from "../channels/send.ts";
import { type ChannelRow, channels, notices } from "../schema.ts";
import { readSettings, readStored } from "../settings.ts";
import { giveUp, handOver, noteNewWay } from "./attempts.ts";
import { waitingFor } from "./bundle.ts";
import { createDelivery, pendingDeliveries, showDelivery, updateDelivery } from "./deliveries.ts";
import { allChannels } from "./notices.ts";
import { wordTest } from "./wording.ts";

type Changes = Omit<Input<"updateChannel">, "id">;

function show({ destination, origin: _, pace: __, lastSentAt, ...rest }: ChannelRow): Channel {
  return { ...rest, type: destination.type, target: describeTarget(destination), lastSentAt: isoOrNull(lastSentAt) };
}

function requireChannel(ctx: Context, id: number): ChannelRow {
  const channel = allChannels(ctx).find((each) => each.id === id);
  if (!channel) throw refuse("not-found", `There is no channel ${id}.`);
  return channel;
}

export const listChannels = (ctx: Context, input: ShortPaging) => shortPage(allChannels(ctx).map(show), input);

export function createChannel(ctx: Context, input: Input<"createChannel">): Channel {
  const destination = validate(Destination, input);
  const all = allChannels(ctx);
  // A browser that subscribes again is given the same endpoint.
  const same = all.find(
    (each) => each.destination.type === "web-push" && input.type === "web-push" && each.destination.url === input.url,
  );
  if (same) return change(ctx, same, { keys: input.keys });
  if (all.length >= limits.channels)
    throw refuse("conflict", `There are already ${limits.channels} channels. Remove one first.`);

  const defaults = { enabled: true, standby: false, ticketUpdates: false, pace: { urgent: [], ordinary: [] } };
  const row = { name: input.name, destination, origin: "", state: "untested" as const, ...defaults };
  return change(ctx, ctx.db.insert(channels).values(row).returning().get(), input);
}

export const updateChannel = (ctx: Context, { id, ...changes }: Input<"updateChannel">) =>
  change(ctx, requireChannel(ctx, id), changes);

function change(ctx: Context, before: ChannelRow, changes: Changes): Channel {
  const { name, enabled, standby, ticketUpdates, fallbackId, quietHours } = changes;
  const destination = validate(Destination, { ...before.destination, ...changes });
  if (destination.type === "command") checkBoard(ctx, "board", changes.board && destination.board);
  if (destination.type === "web-push" && !readStored(ctx).pushKeys) {
    throw refuseField("url", "Subscribe with the key from POST /push-key first");
  }
  if (fallbackId && (fallbackId === before.id || !allChannels(ctx).some(({ id }) => id === fallbackId))) {
    throw refuseField("fallbackId", "Use the id of another channel");
  }

  const hasMoved = JSON.stringify(destination) !== JSON.stringify(before.destination);
  const after = ctx.db
    .update(channels)
    .set({
      ...{ name, enabled, standby, ticketUpdates, fallbackId, quietHours, destination, origin: ctx.actor.origin },
      ...(hasMoved && { state: "untested", lastError: null }),
    })
    .where(eq(channels.id, before.id))
    .returning()
    .get();

  if (!after.enabled) abandon(ctx, after, "The channel was switched off");
  else if (hasMoved)
    for (const delivery of pendingOn(ctx, after)) updateDelivery(ctx, delivery, { nextAttemptAt: ctx.now });
  noteNewWay(ctx);
  return show(after);
}

const pendingOn = (ctx: Context, { id }: ChannelRow) =>
  pendingDeliveries(ctx).filter(({ channelId }) => channelId === id);

/** What the channel still had to say goes to its fallback, or counts as not told. */
function abandon(ctx: Context, channel: ChannelRow, why: string): void {
  for (const delivery of pendingOn(ctx, channel)) {
    updateDelivery(ctx, delivery, { lastError: why });
    giveUp(ctx, channel, delivery);
  }
  handOver(ctx, channel, waitingFor(channel.id));
  ctx.db.delete(notices).where(waitingFor(channel.id)).run();
}

export function deleteChannel(ctx: Context, { id }: Input<"deleteChannel">): null {
  const channel = requireChannel(ctx, id);
  const route = readSettings(ctx).routes.findIndex(({ channelIds }) => channelIds.includes(id));
  if (route >= 0) throw refuse("conflict", `Route ${route + 1} sends alerts to ${channel.name}. Change it first.`);

  abandon(ctx, channel, "The channel was removed");
  ctx.db.delete(channels).where(eq(channels.id, id)).run();
  ctx.db.update(channels).set({ fallbackId: null }).where(eq(channels.fallbackId, id)).run();
  noteNewWay(ctx);
  return null;
}

export function testChannel(ctx: Context, { id }: Input<"testChannel">): Delivery {
  const channel = requireChannel(ctx, id);
  const underWay = pendingOn(ctx, channel).find(({ notification }) => notification.kind === "test");
  return showDelivery(underWay ?? createDelivery(ctx, channel, wordTest(randomId(ctx), channel.name)));
}
