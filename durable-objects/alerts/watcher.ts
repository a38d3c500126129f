/**
 * The watcher is watched. The cron sweep reports alarms that are overdue; this object's alarm reports a sweep that does
 * not come; and the dead-man URL is pinged only when both have worked, so that an outside service notices the rest.
 */
import type { OwnReport } from "../../protocol/alerts.ts";
import type { Input } from "../../protocol/operations.ts";
import { isoOrNull, MINUTE } from "../../protocol/time.ts";
import { plural } from "../../protocol/words.ts";
import type { Chore, Context } from "../runtime/context.ts";
import { clear, report } from "./report.ts";
import { retireOldAlerts } from "./retention.ts";
import { readStored, store } from "./settings.ts";

/** Two sweeps and a little: one that is skipped is no alarm. */
const SWEEP_PATIENCE_MS = 35 * MINUTE;

function reportWhile(
  ctx: Context,
  holds: boolean,
  told: Pick<OwnReport, "severity" | "title" | "body"> & { key: string },
) {
  if (holds) report(ctx, { ...told, source: "signalbox", url: "/", skipTriage: true });
  else clear(ctx, null, told.key);
}

export function readSweep(ctx: Context) {
  const { lastSweepAt = null, sweepAwaitedSince = null } = readStored(ctx);
  const sweepOverdue = sweepAwaitedSince !== null && ctx.now >= sweepAwaitedSince + SWEEP_PATIENCE_MS;
  return { lastSweepAt: isoOrNull(lastSweepAt), sweepOverdue };
}

const awaitSweep = ({ now }: Context) => ({ sweepAwaitedSince: now, sweepExpectedBy: now + SWEEP_PATIENCE_MS });

/** The first deadline runs from the first board, so a cron trigger that never worked is noticed too. */
export function awaitFirstSweep(ctx: Context): void {
  if (!readStored(ctx).sweepAwaitedSince) store(ctx, awaitSweep(ctx));
}

export function hearOfSweep(ctx: Context, { overdue, unreachable, deadLetters }: Input<"hearOfSweep">): null {
  const { lastSweepAt, deadManUrl } = readStored(ctx);
  // After a local control plane has been off, everything is overdue, and nothing is wrong.
  const ranMeanwhile = lastSweepAt != null && ctx.now - lastSweepAt < SWEEP_PATIENCE_MS;
  const wanting = [...unreachable, ...(ranMeanwhile ? overdue : [])];

  clear(ctx, null, "sweep-stopped");
  reportWhile(ctx, wanting.length > 0, {
    key: "objects-overdue",
    severity: "critical",
    title: "Part of Signalbox is not keeping its deadlines",
    body: `The sweep found these overdue or out of reach: ${wanting.slice(0, 20).join(", ")}. The Worker's log has the cause.`,
  });
  reportWhile(ctx, deadLetters > 0, {
    key: "dead-letters",
    severity: "warning",
    title: `Signalbox gave up on ${plural(deadLetters, "internal message")}`,
    body: "Retry or discard them on Home.",
  });

  store(ctx, {
    lastSweepAt: ctx.now,
    ...awaitSweep(ctx),
    deadManDueAt: deadManUrl && wanting.length === 0 ? ctx.now : null,
  });
  retireOldAlerts(ctx);
  return null;
}

export const missSweep: Chore<Context> = {
  dueAt: (ctx) => readStored(ctx).sweepExpectedBy ?? null,

  run(ctx) {
    // When this chore is late itself, the whole control plane was off, and the sweep gets its chance first.
    const wasOff = ctx.now - (readStored(ctx).sweepExpectedBy ?? 0) > 5 * MINUTE;
    store(ctx, { sweepExpectedBy: wasOff ? ctx.now + SWEEP_PATIENCE_MS : null });
    if (wasOff) return;
    reportWhile(ctx, true, {
      key: "sweep-stopped",
      severity: "critical",
      title: "Signalbox's cron sweep has stopped",
      body: "Nothing checks that its alarms work. Look at the Worker's cron trigger and its log.",
    });
  },
};

export function recordDeadManPing(ctx: Context, error: string | null): void {
  store(ctx, { deadManDueAt: null, deadManError: error, ...(error === null && { deadManPingedAt: ctx.now }) });
}
