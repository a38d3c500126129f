/** A run is counted when it ends. Until then, whoever reads the figures adds it from the ledger. */
import type { Setback } from "../../../protocol/insight-words.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { failedStates, requireRun } from "../ledger/queries.ts";
import type { RunRow } from "../ledger/schema.ts";
import { addToDay, costOf } from "./days.ts";
import { negated } from "./sums.ts";

function whyShort({ state, reason, report }: RunRow): string | null {
  if (failedStates.includes(state)) return reason ?? ("unnamed" satisfies Setback);
  if (state !== "succeeded") return null;
  if (report?.verdict === "request_changes") return "changes-requested" satisfies Setback;
  return report?.outcome === "blocked" ? ("agent-blocked" satisfies Setback) : null;
}

export function countRun(ctx: BoardContext, { data }: FreshEvent<"run.ended">): void {
  const run = requireRun(ctx, data.runId);
  const [costs, reason] = [costOf(run), whyShort(run)];
  if (costs.length === 0 && reason === null) return;
  addToDay(ctx, run.startedAt, { costs, failures: reason === null ? [] : [{ reason, count: 1 }] });
}

/** Only a run that ended without a cost can report late, and only once. */
export function countLateCost(ctx: BoardContext, { data }: FreshEvent<"run.reported-late">): void {
  const run = requireRun(ctx, data.runId);
  if (run.costUsd === null) return;
  const takenBack = costOf({ ...run, costUsd: null }).map((line) => ({ ...line, ...negated(line) }));
  addToDay(ctx, run.startedAt, { costs: [...takenBack, ...costOf(run)] });
}

export function countFailedChecks(ctx: BoardContext, { data }: FreshEvent<"change.checked">): void {
  if (!data.passed) addToDay(ctx, ctx.now, { failures: [{ reason: "checks-failed" satisfies Setback, count: 1 }] });
}
