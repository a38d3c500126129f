import { and, desc, eq, isNotNull, isNull, lt, lte } from "drizzle-orm";
import type { Delivery, Notification } from "../../../protocol/channels.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { iso, isoOrNull } from "../../../protocol/time.ts";
import type { Context } from "../../runtime/context.ts";
import { prepared } from "../../runtime/prepared.ts";
import { type ChannelRow, type DeliveryRow, deliveries } from "../schema.ts";

const DELIVERIES_KEPT = 2000;

export function showDelivery(row: DeliveryRow): Delivery {
  const { id, channelId, channelName, state, attempts, lastError } = row;
  const { kind, title } = row.notification;
  const times = { createdAt: iso(row.createdAt), endedAt: isoOrNull(row.endedAt) };
  return { id, channelId, channelName, kind, title, state, attempts, lastError, ...times };
}

export function createDelivery({ db, now }: Context, channel: ChannelRow, notification: Notification): DeliveryRow {
  const delivery = db
    .insert(deliveries)
    .values({
      ...{ channelId: channel.id, channelName: channel.name, notification },
      ...{ state: "pending", attempts: 0, withRunner: false, nextAttemptAt: now, createdAt: now },
    })
    .returning()
    .get();
  db.delete(deliveries)
    .where(and(lte(deliveries.id, delivery.id - DELIVERIES_KEPT), isNotNull(deliveries.endedAt)))
    .run();
  return delivery;
}

export const findDelivery = ({ db }: Context, id: number) =>
  db.select().from(deliveries).where(eq(deliveries.id, id)).get();

const pending = prepared((db) => db.select().from(deliveries).where(isNull(deliveries.endedAt)));

export const pendingDeliveries = (ctx: Context) => pending(ctx).all();

export function updateDelivery({ db }: Context, { id }: { id: number }, changes: Partial<DeliveryRow>): void {
  db.update(deliveries).set(changes).where(eq(deliveries.id, id)).run();
}

export function getDelivery(ctx: Context, { id }: Input<"getDelivery">): Delivery {
  const delivery = findDelivery(ctx, id);
  if (!delivery) throw refuse("not-found", `There is no delivery ${id}.`);
  return showDelivery(delivery);
}

export function listDeliveries({ db }: Context, input: Input<"listDeliveries">): Reply<"listDeliveries"> {
  const { state, channelId, cursor, limit } = input;
  const rows = db
    .select()
    .from(deliveries)
    .where(
      and(
        state ? eq(deliveries.state, state) : undefined,
        channelId ? eq(deliveries.channelId, channelId) : undefined,
        cursor === undefined ? undefined : lt(deliveries.id, numberInCursor(cursor)),
      ),
    )
    .orderBy(desc(deliveries.id))
    .limit(limit + 1)
    .all();
  return toPage(rows, input, (delivery) => delivery.id, showDelivery);
}
