import { eq } from "drizzle-orm";
import { limits } from "../../protocol/limits.ts";
import { CanaryFields, HeartbeatFields, type Monitor } from "../../protocol/monitors.ts";
import type { Input, Reply } from "../../protocol/operations.ts";
import { refuse, refuseField } from "../../protocol/refusal.ts";
import type { Context } from "../runtime/context.ts";
import { countRows } from "../runtime/sql.ts";
import { changeCanary } from "./canaries/settings.ts";
import { listAddress } from "./heartbeats/addresses.ts";
import { downAt, withDeadline } from "./heartbeats/deadline.ts";
import { changeHeartbeat, newHeartbeat } from "./heartbeats/settings.ts";
import { isCanary, isHeartbeat, requireMonitor } from "./queries.ts";
import { type CanaryRow, type HeartbeatRow, type MonitorRow, monitors } from "./schema.ts";
import { alertKeyOf, endTrouble, saveMonitor } from "./trouble.ts";
import { showMonitor } from "./views.ts";

type Changes = Input<"updateMonitor">;

function refuseOtherKinds(kind: MonitorRow["kind"], input: object): void {
  const { shape } = kind === "canary" ? HeartbeatFields : CanaryFields;
  const stray = Object.keys(shape).find((field) => field in input);
  if (stray) throw refuseField(stray, `A ${kind} has no such field`);
}

export function addMonitor(ctx: Context, input: Input<"createMonitor">): MonitorRow {
  const { db, now } = ctx;
  const { kind, name, severity = "critical" } = input;
  refuseOtherKinds(kind, input);
  if (countRows(db, monitors) >= limits.monitorsPerBoard) {
    throw refuse("conflict", `The board already has ${limits.monitorsPerBoard} monitors. Delete one first.`);
  }
  const watch = kind === "canary" ? changeCanary(ctx, null, input) : newHeartbeat(ctx, input);
  const dueAt = watch.kind === "canary" ? now : downAt(watch);
  return db
    .insert(monitors)
    .values({ kind, name, severity, watch, dueAt, state: "new", since: now, history: [] })
    .returning()
    .get();
}

export function updateMonitor(ctx: Context, changes: Changes): Monitor {
  const before = requireMonitor(ctx, changes.id);
  refuseOtherKinds(before.kind, changes);
  const { name = before.name, severity = before.severity, paused = before.state === "paused" } = changes;

  let monitor = { ...before, name, severity };
  if (paused !== (before.state === "paused")) monitor = { ...monitor, state: paused ? "paused" : "new", reason: null };
  if (isHeartbeat(monitor)) monitor = editedHeartbeat(ctx, monitor, changes, before.state === "paused");
  else if (isCanary(monitor)) monitor = editedCanary(ctx, monitor, changes);
  return showMonitor(ctx, saveMonitor(ctx, before, monitor));
}

/** The deadline still counts from the last ping, unless the heartbeat has been paused since. */
function editedHeartbeat(ctx: Context, monitor: HeartbeatRow, changes: Changes, wasPaused: boolean): HeartbeatRow {
  const watch = {
    ...changeHeartbeat(ctx, monitor.watch, changes),
    ...(wasPaused && { countsFrom: ctx.now, run: null }),
  };
  // One that went down by silence alone is up again if its new schedule gives it more time.
  const lastEnd = monitor.history.find(({ result }) => result === "up" || result === "down");
  const isExcused = monitor.state === "down" && lastEnd?.result !== "down" && (downAt(watch) ?? Infinity) > ctx.now;
  return withDeadline({ ...monitor, watch, ...(isExcused && { state: lastEnd ? "up" : "new", reason: null }) });
}

/** It is probed at once, and the history of another address says nothing of this one. */
function editedCanary(ctx: Context, monitor: CanaryRow, changes: Changes): CanaryRow {
  const watch = changeCanary(ctx, monitor.watch, changes);
  const isPaused = monitor.state === "paused";
  const edited = { ...monitor, watch, dueAt: isPaused ? null : ctx.now };
  if (watch.url === monitor.watch.url) return edited;
  return { ...edited, state: isPaused ? "paused" : "new", reason: null, history: [] };
}

export function deleteMonitor(ctx: Context, { id }: Input<"deleteMonitor">): null {
  const monitor = requireMonitor(ctx, id);
  if (monitor.reportedAt !== null) endTrouble(ctx, monitor, "Monitor deleted");
  if (isHeartbeat(monitor)) listAddress(ctx, monitor.watch.uuid, false);
  ctx.db.delete(monitors).where(eq(monitors.id, id)).run();
  return null;
}

/** An ordinary heartbeat in every way, so that it proves the ordinary path. */
export function startSelfTest(ctx: Context, { slug }: Input<"startSelfTest">): Reply<"startSelfTest"> {
  const added = addMonitor(ctx, { slug, kind: "heartbeat", name: "Self-test", periodSeconds: 1, graceSeconds: 1 });
  const { watch } = added as HeartbeatRow;
  listAddress(ctx, watch.uuid, false);
  const monitor = saveMonitor(ctx, added, { ...added, watch: { ...watch, isSelfTest: true } });
  return { monitor: showMonitor(ctx, monitor), alertKey: alertKeyOf(monitor) };
}
