import { eq, type SQL } from "drizzle-orm";
import { refuse } from "../../protocol/refusal.ts";
import type { Context } from "../runtime/context.ts";
import { prepared } from "../runtime/prepared.ts";
import { board, type CanaryRow, type HeartbeatRow, type MonitorRow, monitors } from "./schema.ts";

export const boardRow = prepared((db) => db.select().from(board));

export function readBoard(ctx: Context) {
  const row = boardRow(ctx).get();
  if (!row) throw refuse("not-found", "There is no such board.");
  return row;
}

export const findMonitors = ({ db }: Context, where?: SQL): MonitorRow[] =>
  db.select().from(monitors).where(where).orderBy(monitors.id).all();

export function requireMonitor(ctx: Context, id: number): MonitorRow {
  const [monitor] = findMonitors(ctx, eq(monitors.id, id));
  if (!monitor) throw refuse("not-found", `There is no monitor ${id}.`);
  return monitor;
}

export const isHeartbeat = (monitor: MonitorRow): monitor is HeartbeatRow => monitor.watch.kind === "heartbeat";
export const isCanary = (monitor: MonitorRow): monitor is CanaryRow => monitor.watch.kind === "canary";
