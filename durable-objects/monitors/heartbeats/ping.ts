/** What a ping does to its heartbeat. The rules are those of Healthchecks, apart from the deadline of a run. */
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { DAY, SECOND } from "../../../protocol/time.ts";
import { shorten } from "../../../protocol/words.ts";
import type { Allowances } from "../../runtime/allowance.ts";
import type { Context } from "../../runtime/context.ts";
import { remember } from "../history.ts";
import { addMonitor } from "../manage.ts";
import { readBoard } from "../queries.ts";
import type { HeartbeatRow } from "../schema.ts";
import { saveMonitor } from "../trouble.ts";
import { findHeartbeat } from "./addresses.ts";
import { withDeadline } from "./deadline.ts";

type Ping = Input<"ping">;

export function ping(ctx: Context, allowances: Allowances, input: Ping): Reply<"ping"> {
  const created = provision(ctx, input);
  const monitor = addressee(ctx, input);
  if (!monitor) throw refuse("not-found", "No heartbeat has this address.");

  const retryAfterSeconds = allowances.take(monitor.id, limits.pingsPerMinute, ctx.now);
  const isFirstFailure = input.result === "down" && monitor.state !== "down";
  if (retryAfterSeconds > 0 && !isFirstFailure) {
    throw refuse("rate-limited", "This heartbeat is pinged too often.", { retryAfterSeconds });
  }
  saveMonitor(ctx, monitor, withDeadline(afterPing(monitor, input, ctx.now)));
  return { created };
}

function addressee(ctx: Context, { address, pingSlug }: Ping): HeartbeatRow | undefined {
  if (pingSlug === undefined) return findHeartbeat(ctx, "uuid", address);
  return address === readBoard(ctx).pingKey ? findHeartbeat(ctx, "pingSlug", pingSlug) : undefined;
}

function provision(ctx: Context, input: Ping): boolean {
  const { slug, address, pingSlug, create } = input;
  if (!create || !pingSlug || address !== readBoard(ctx).pingKey || addressee(ctx, input)) return false;
  const name = shorten(pingSlug, limits.nameChars);
  addMonitor(ctx, { slug, kind: "heartbeat", name, pingSlug, periodSeconds: DAY / SECOND });
  return true;
}

function afterPing(monitor: HeartbeatRow, { result, status, rid, body }: Ping, now: number): HeartbeatRow {
  const { watch } = monitor;
  const isEnd = result === "up" || result === "down";
  const durationMs = isEnd && watch.run?.rid === rid ? now - watch.run.startedAt : null;
  const history = remember(monitor.history, { at: now, result, status, durationMs, detail: body || null });

  if (result === "log") return { ...monitor, history };
  if (result === "start") return { ...monitor, history, watch: { ...watch, run: { startedAt: now, rid } } };

  // The success of an earlier run says nothing of the one that is under way. One that is past its grace no longer is.
  const isUnderWay = watch.run !== null && now < watch.run.startedAt + watch.graceSeconds * SECOND;
  const run = result === "up" && rid !== null && watch.run?.rid !== rid && isUnderWay ? watch.run : null;
  const failure = status === null ? "It reported a failure." : `It exited with status ${status}.`;
  return {
    ...monitor,
    ...{ state: result, reason: result === "down" ? failure : null, reportedAt: null },
    ...{ history, watch: { ...watch, run, countsFrom: now } },
  };
}
