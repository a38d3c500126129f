import { and, eq, gt, isNull, lt, type SQL } from "drizzle-orm";
import type { Context } from "../../runtime/context.ts";
import { prepared } from "../../runtime/prepared.ts";
import { countRows } from "../../runtime/sql.ts";
import { type AlertRow, alerts, channels, type NoticeRow, notices } from "../schema.ts";

const inOrder = prepared((db) => db.select().from(channels).orderBy(channels.id));

export const allChannels = (ctx: Context) => inOrder(ctx).all();

const NOTICES_PER_BUNDLE = 1000;

/** As many notices as one notification takes, oldest first, each with its alert. */
export const itemsOf = ({ db }: Context, where: SQL | undefined) =>
  db
    .select({ notice: notices, alert: alerts })
    .from(notices)
    .innerJoin(alerts, eq(alerts.id, notices.alertId))
    .where(where)
    .orderBy(notices.id)
    .limit(NOTICES_PER_BUNDLE)
    .all();

/** The only way from an alert to a channel. Returns the alert with its round counted. */
export function queueNotices(
  ctx: Context,
  alert: AlertRow,
  kind: NoticeRow["kind"],
  channelIds: number[],
  remark?: string,
): AlertRow {
  const round = alert.round + 1;
  const lane = kind === "firing" && alert.severity === "critical" ? "urgent" : "ordinary";
  for (const { id, enabled } of allChannels(ctx)) {
    if (!enabled || !channelIds.includes(id)) continue;
    addNotice(ctx, { alertId: alert.id, round, channelId: id, kind, lane, remark });
  }
  return { ...alert, round };
}

/**
 * False when the channel has this round already, or a later beginning. So a fallback repeats nothing, a circle of
 * fallbacks ends, and an old end never follows a new beginning, in whatever order a failing channel hands them over.
 */
export function addNotice({ db }: Context, notice: typeof notices.$inferInsert): boolean {
  const { alertId, channelId, round, kind } = notice;
  const itsOwn = and(eq(notices.alertId, alertId), eq(notices.channelId, channelId));
  const laterBeginning = and(itsOwn, gt(notices.round, round), eq(notices.kind, "firing"));
  if (countRows(db, notices, laterBeginning) > 0) return false;

  const overtaken = and(itsOwn, lt(notices.round, round), isNull(notices.deliveryId));
  if (kind === "firing") db.delete(notices).where(overtaken).run();
  return db.insert(notices).values(notice).onConflictDoNothing().returning().all().length > 0;
}
