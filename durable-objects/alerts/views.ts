import { and, desc, eq, gt, inArray, isNull, lt, ne, sql } from "drizzle-orm";
import { boardsOf } from "../../protocol/actors.ts";
import type { Alert } from "../../protocol/alerts.ts";
import type { Input, Reply } from "../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../protocol/paging.ts";
import { channelsOn, routeFor } from "../../protocol/routing.ts";
import { DAY, iso, isoOrNull } from "../../protocol/time.ts";
import type { Context } from "../runtime/context.ts";
import { readBacklog } from "../runtime/outbox.ts";
import { countRows } from "../runtime/sql.ts";
import { allBoards } from "./boards.ts";
import { showDelivery } from "./delivery/deliveries.ts";
import { allChannels } from "./delivery/notices.ts";
import { isOpen, requireAlert, visibleTo } from "./queries.ts";
import { type AlertRow, alerts, deliveries, notices } from "./schema.ts";
import { readSettings } from "./settings.ts";
import { readSweep } from "./watcher.ts";

export function showAlert(row: AlertRow): Alert {
  const { id, key, board, source, title, body, url, severity, state, count, acknowledgedBy, triage } = row;
  const { kind = "recorded", message = "" } = row.history[0] ?? {};
  return {
    ...{ id, key, board, source, title, body, url, severity, state, count, acknowledgedBy },
    flapping: row.flappingSince !== null && state !== "resolved",
    decision: { kind, message },
    triage: triage && { board: triage.board, ticketId: triage.ticketId, diagnosis: triage.diagnosis },
    snoozedUntil: state === "snoozed" ? isoOrNull(row.snoozedUntil) : null,
    firstSeenAt: iso(row.firstSeenAt),
    lastSeenAt: iso(row.lastSeenAt),
    notifiedAt: isoOrNull(row.notifiedAt),
    resolvedAt: isoOrNull(row.resolvedAt),
  };
}

export function listAlerts(ctx: Context, input: Input<"listAlerts">): Reply<"listAlerts"> {
  const { board, state, open, severity, key, cursor, limit } = input;
  const rows = ctx.db
    .select()
    .from(alerts)
    .where(
      and(
        visibleTo(ctx),
        board ? eq(alerts.board, board) : undefined,
        state ? eq(alerts.state, state) : undefined,
        open ? isOpen : undefined,
        severity ? eq(alerts.severity, severity) : undefined,
        key ? eq(alerts.key, key) : undefined,
        cursor === undefined ? undefined : lt(alerts.id, numberInCursor(cursor)),
      ),
    )
    .orderBy(desc(alerts.id))
    .limit(limit + 1)
    .all();
  return toPage(rows, input, (alert) => alert.id, showAlert);
}

export function getAlert(ctx: Context, { id }: Input<"getAlert">): Reply<"getAlert"> {
  const alert = requireAlert(ctx, id);
  const carrying = ctx.db.select({ id: notices.deliveryId }).from(notices).where(eq(notices.alertId, id));
  const sent = ctx.db.select().from(deliveries).where(inArray(deliveries.id, carrying));
  // A notification can bundle the alerts of several boards, under the title of any one.
  const ownTitle = boardsOf(ctx.actor) && { title: alert.title };
  return {
    ...showAlert(alert),
    history: alert.history,
    deliveries: sent
      .orderBy(desc(deliveries.id))
      .limit(50)
      .all()
      .map((row) => ({ ...showDelivery(row), ...ownTitle })),
  };
}

export function inspectAlerts(ctx: Context): Reply<"inspectAlerts"> {
  const { db, now } = ctx;
  const shown = and(isOpen, visibleTo(ctx));
  const worstFirst = sql`${alerts.severity} = 'info', ${alerts.state} <> 'firing', ${alerts.severity} <> 'critical'`;
  const channels = allChannels(ctx);

  const isReal = sql`${deliveries.notification} ->> 'kind' <> 'test'`;
  const status = {
    alerts: db
      .select()
      .from(alerts)
      .where(shown)
      .orderBy(worstFirst, desc(alerts.lastSeenAt))
      .limit(50)
      .all()
      .map(showAlert),
    openAlerts: countRows(db, alerts, shown),
    unansweredAlerts: countRows(db, alerts, and(shown, eq(alerts.state, "firing"), ne(alerts.severity, "info"))),
    channels: channels.length,
    hasDelivered: channels.some(({ lastSentAt }) => lastSentAt !== null),
    workingChannels: workingChannels(ctx),
    pendingNotifications: countRows(db, deliveries, isNull(deliveries.endedAt)),
    undeliveredNotifications: countRows(
      db,
      deliveries,
      and(eq(deliveries.state, "undelivered"), gt(deliveries.endedAt, now - DAY), isReal),
    ),
    ...readSweep(ctx),
  };
  return { status, backlog: readBacklog(ctx) };
}

/** On the board where they are fewest, leaving out a board whose critical alerts a person chose only to record. */
function workingChannels(ctx: Context): number {
  const { routes } = readSettings(ctx);
  const channels = allChannels(ctx);
  const works = (id: number | null) =>
    channels.some((each) => each.id === id && each.enabled && each.state !== "failing");
  const routeOn = (board: string | null) => routeFor({ board, severity: "critical" }, routes);

  const [first = null, ...rest] = boardsOf(ctx.actor) ?? [null, ...allBoards(ctx)];
  const own = routeOn(first);
  if (own.action === "record") return 0;
  const counts = [own, ...rest.map(routeOn).filter(({ action }) => action !== "record")].map(
    (route) => channelsOn(route, channels).filter(({ id, fallbackId }) => works(id) || works(fallbackId)).length,
  );
  return Math.min(...counts);
}
