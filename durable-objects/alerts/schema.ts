import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Author } from "../../protocol/actors.ts";
import type { AlertSettingFields } from "../../protocol/alert-rules.ts";
import type { AlertSource, AlertState, HistoryEntry } from "../../protocol/alerts.ts";
import type { Severity } from "../../protocol/boards.ts";
import type { Channel, Delivery, Destination, Notification, QuietHours } from "../../protocol/channels.ts";
import type { PushKeys } from "./channels/push-keys.ts";

const flag = () => integer({ mode: "boolean" }).notNull();

export interface Triage {
  board: string;
  ticketId: number | null;
  dueAt: number;
  diagnosis: string | null;
  /** Why no diagnosis will come. */
  failure: string | null;
}

export const alerts = sqliteTable(
  "alerts",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    /** The board and the key together. */
    identity: text().notNull().unique(),
    key: text().notNull(),
    board: text(),
    source: text().$type<AlertSource>().notNull(),
    title: text().notNull(),
    body: text().notNull(),
    url: text(),
    site: text(),
    outage: flag(),
    skipTriage: flag(),
    severity: text().$type<Severity>().notNull(),
    state: text().$type<AlertState>().notNull(),
    episode: integer().notNull(),
    count: integer().notNull(),
    firstSeenAt: integer().notNull(),
    lastSeenAt: integer().notNull(),
    endsAt: integer(),
    resolvedAt: integer(),
    acknowledgedBy: text({ mode: "json" }).$type<Author>(),
    snoozedUntil: integer(),

    /** Until when a return counts as flapping, and not as a new episode. */
    flapsUntil: integer(),
    flappingSince: integer(),
    /** Before this, a person is not told: the alert is flapping, or the outage that hid it has only just ended. */
    settlesAt: integer(),

    /** What people believe: null until they are told of it, and again once they are told of its end. */
    toldSeverity: text().$type<Severity>(),
    toldAt: integer(),
    toldChannelIds: text({ mode: "json" }).$type<number[]>().notNull(),
    remindAt: integer(),
    /** Counts the decisions to notify, so that a channel and its fallback do not both carry one twice. */
    round: integer().notNull(),
    notifiedAt: integer(),

    triage: text({ mode: "json" }).$type<Triage>(),
    /** Newest first. */
    history: text({ mode: "json" }).$type<HistoryEntry[]>().notNull(),
    /** When to decide about it again. */
    dueAt: integer(),
  },
  (table) => [
    index("due_alerts").on(table.dueAt).where(sql`due_at is not null`),
    index("open_alerts").on(table.outage).where(sql`resolved_at is null`),
  ],
);
export type AlertRow = typeof alerts.$inferSelect;

export const boards = sqliteTable("boards", { slug: text().primaryKey() });

export const silences = sqliteTable("silences", {
  id: integer().primaryKey({ autoIncrement: true }),
  board: text(),
  severity: text().$type<Severity>(),
  text: text(),
  reason: text().notNull(),
  startsAt: integer().notNull(),
  endsAt: integer().notNull(),
  createdBy: text({ mode: "json" }).$type<Author>().notNull(),
});
export type SilenceRow = typeof silences.$inferSelect;

/** One row, from the first time that any of it is set. */
export const settings = sqliteTable("settings", {
  id: integer().primaryKey(),
  fields: text({ mode: "json" }).$type<Partial<AlertSettingFields>>(),
  pushKeys: text({ mode: "json" }).$type<PushKeys>(),
  deadManUrl: text(),
  deadManDueAt: integer(),
  deadManPingedAt: integer(),
  deadManError: text(),
  lastSweepAt: integer(),
  sweepAwaitedSince: integer(),
  sweepExpectedBy: integer(),
});

/** Critical notices have a lane of their own, so that no burst of lesser ones can hold them up. */
export type Lane = "urgent" | "ordinary";

export const channels = sqliteTable("channels", {
  id: integer().primaryKey({ autoIncrement: true }),
  name: text().notNull(),
  destination: text({ mode: "json" }).$type<Destination>().notNull(),
  /** The address from which it was last saved. Its links lead there, unless a public one is set. */
  origin: text().notNull(),
  enabled: flag(),
  standby: flag(),
  ticketUpdates: flag(),
  fallbackId: integer(),
  quietHours: text({ mode: "json" }).$type<QuietHours>(),
  state: text().$type<Channel["state"]>().notNull(),
  lastError: text(),
  lastSentAt: integer(),
  /** When its notifications of the last hour were made. */
  pace: text({ mode: "json" }).$type<Record<Lane, number[]>>().notNull(),
});
export type ChannelRow = typeof channels.$inferSelect;

export const deliveries = sqliteTable(
  "deliveries",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    channelId: integer().notNull(),
    channelName: text().notNull(),
    notification: text({ mode: "json" }).$type<Notification>().notNull(),
    state: text().$type<Delivery["state"]>().notNull(),
    attempts: integer().notNull(),
    nextAttemptAt: integer().notNull(),
    /** A runner has been asked, and has until `nextAttemptAt` to answer. */
    withRunner: flag(),
    lastError: text(),
    createdAt: integer().notNull(),
    endedAt: integer(),
  },
  (table) => [index("pending_deliveries").on(table.channelId).where(sql`ended_at is null`)],
);
export type DeliveryRow = typeof deliveries.$inferSelect;

/** That one channel is to be told one thing about one alert. Notices wait until they are bundled into a delivery. */
export const notices = sqliteTable(
  "notices",
  {
    id: integer().primaryKey(),
    alertId: integer()
      .notNull()
      .references(() => alerts.id, { onDelete: "cascade" }),
    round: integer().notNull(),
    channelId: integer().notNull(),
    kind: text().$type<"firing" | "resolved">().notNull(),
    lane: text().$type<Lane>().notNull(),
    /** Why a person hears of it now, when that is not obvious. */
    remark: text(),
    deliveryId: integer().references(() => deliveries.id, { onDelete: "cascade" }),
  },
  (table) => [
    uniqueIndex("notices_once").on(table.alertId, table.round, table.channelId),
    index("notices_by_delivery").on(table.deliveryId, table.channelId, table.lane),
  ],
);
export type NoticeRow = typeof notices.$inferSelect;
