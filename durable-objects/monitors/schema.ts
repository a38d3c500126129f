import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Severity } from "../../protocol/boards.ts";
import type { Watch, WatchOutcome } from "../../protocol/changes.ts";
import type { CanaryFields, HeartbeatFields, MonitorState, Observation } from "../../protocol/monitors.ts";

export interface Rollout extends Pick<Watch, "of" | "commit"> {
  changeId: number;
  startedAt: number;
  until: number;
  canaryIds: number[];
  /** When each canary first showed the revision. */
  arrivals: Record<number, number>;
  /** It took the place of a merge's watch that had not ended. */
  overlaps: boolean;
  /** It is the revert of a merge that the board has paged for. */
  isUndoing: boolean;
  /** What the board has been told against it. */
  blame: WatchOutcome | null;
}

/** One row, for as long as the board exists. */
export const board = sqliteTable("board", {
  slug: text().primaryKey(),
  pingKey: text(),
  rollout: text({ mode: "json" }).$type<Rollout>(),
});

export interface HeartbeatWatch extends HeartbeatFields {
  kind: "heartbeat";
  uuid: string;
  /** The last ping that ended a run or, before the first, when it was made or resumed. */
  countsFrom: number;
  run: { startedAt: number; rid: string | null } | null;
  isSelfTest: boolean;
}

export interface CanaryWatch extends CanaryFields {
  kind: "canary";
  /** Whether the last failure was of the whole site, and not just of this page. */
  siteIsDown: boolean;
  /** Whether the last failure was a good status with none of the markers. */
  lacksAllMarkers: boolean;
  /** Probes that could look, by UTC day. */
  days: { day: number; up: number; down: number }[];
}

export type Sighting = Omit<Observation, "at"> & { at: number };

/** No index, and the history in the row: a ping or a probe costs one written row. */
export const monitors = sqliteTable("monitors", {
  id: integer().primaryKey({ autoIncrement: true }),
  kind: text().$type<"heartbeat" | "canary">().notNull(),
  name: text().notNull(),
  severity: text().$type<Severity>().notNull(),
  /** Never "late", which only the clock decides. */
  state: text().$type<MonitorState>().notNull(),
  reason: text(),
  since: integer().notNull(),
  /** When a heartbeat goes down, or a canary is next probed. */
  dueAt: integer(),
  /** When its trouble was last reported; null while it has none. */
  reportedAt: integer(),
  watch: text({ mode: "json" }).$type<HeartbeatWatch | CanaryWatch>().notNull(),
  /** Newest first. */
  history: text({ mode: "json" }).$type<Sighting[]>().notNull(),
});

export type MonitorRow<Kind = HeartbeatWatch | CanaryWatch> = Omit<typeof monitors.$inferSelect, "watch"> & {
  watch: Kind;
};
export type HeartbeatRow = MonitorRow<HeartbeatWatch>;
export type CanaryRow = MonitorRow<CanaryWatch>;
