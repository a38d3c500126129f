/** Takes back what has not gone out yet: a notice that waits for its channel's pace or quiet hours, or for a retry. */
import { and, desc, eq, gt, inArray, isNull, ne, or } from "drizzle-orm";
import { type Context, randomId } from "../../runtime/context.ts";
import { type AlertRow, deliveries, notices } from "../schema.ts";
import { updateDelivery } from "./deliveries.ts";
import { itemsOf } from "./notices.ts";
import { word } from "./wording.ts";

/** The caller saves what it returns: an alert that speaks again as soon as it may. */
export function withdraw(ctx: Context, alert: AlertRow): AlertRow {
  if (alert.toldSeverity === null) return alert;
  const unsent = or(isNull(notices.deliveryId), inArray(notices.deliveryId, awaitingRetry(ctx)));
  const withdrawn = ctx.db
    .delete(notices)
    .where(and(eq(notices.alertId, alert.id), eq(notices.kind, "firing"), unsent))
    .returning()
    .all();
  if (withdrawn.length === 0) return alert;

  for (const { deliveryId } of withdrawn) if (deliveryId !== null) reword(ctx, deliveryId);
  const unaware = withdrawn.map(({ channelId }) => channelId).filter((id) => !knowsOf(ctx, id, alert));
  const toldChannelIds = alert.toldChannelIds.filter((id) => !unaware.includes(id));
  return { ...alert, toldChannelIds, toldAt: null, remindAt: ctx.now };
}

/** One whose attempt is due may be in flight, and is past calling back. */
const awaitingRetry = ({ db, now }: Context) =>
  db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(isNull(deliveries.endedAt), eq(deliveries.withRunner, false), gt(deliveries.nextAttemptAt, now)));

/** Under a new id, since a receiver takes the same id for the same words. */
function reword(ctx: Context, id: number): void {
  const [first, ...rest] = itemsOf(ctx, eq(notices.deliveryId, id));
  if (first) updateDelivery(ctx, { id }, { notification: word(randomId(ctx), [first, ...rest]) });
  else ctx.db.delete(deliveries).where(eq(deliveries.id, id)).run();
}

/** Whether the channel's last word on the alert is that it is firing, so that it is owed the end. */
function knowsOf({ db }: Context, channelId: number, alert: AlertRow): boolean {
  const last = db
    .select({ kind: notices.kind })
    .from(notices)
    .innerJoin(deliveries, eq(deliveries.id, notices.deliveryId))
    .where(and(eq(notices.alertId, alert.id), eq(notices.channelId, channelId), ne(deliveries.state, "undelivered")))
    .orderBy(desc(notices.round))
    .limit(1)
    .get();
  return last?.kind === "firing";
}
