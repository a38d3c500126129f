import type { JobResult } from "../../../protocol/evidence.ts";
import type { Policy } from "../../../protocol/policy.ts";
import { findReason } from "../../../protocol/reasons.ts";
import { HOUR, MINUTE, SECOND } from "../../../protocol/time.ts";
import { getPolicy } from "../settings/settings.ts";
import { uncountRun } from "./brakes.ts";
import { kindOf, type LedgerContext } from "./context.ts";
import { endJob, explain, failJob } from "./ending.ts";
import { haltForUsageLimit } from "./halts.ts";
import { updateJob } from "./queries.ts";
import { takeOutOfService } from "./runners.ts";
import type { JobRow, RunRow } from "./schema.ts";

export const MAX_SLEEP_REFUNDS = 3;
/** How long to pause for a usage limit that did not say when it resets. */
const UNKNOWN_RESET_MS = 30 * MINUTE;

/** After "defer" and "refund" the same attempt is made again: the run was not the job's to lose. */
type NextStep = "succeed" | "fail" | "back-off" | "defer" | "refund";

function nextStep(job: JobRow, run: RunRow, policy: Policy): NextStep {
  if (run.state === "succeeded") return "succeed";
  if (job.urgent || job.atMostOnce) return "fail";
  if (run.state === "deferred") return "defer";
  // It ran into the end of a larger budget, not into its own.
  if (run.reason === "run-budget" && run.budgetUsd < policy.runBudgetUsd) return "defer";
  if (run.reason === "slept" && job.refunds < MAX_SLEEP_REFUNDS) return "refund";
  if (run.state === "permanent" || job.attempts >= policy.maxAttempts) return "fail";
  return "back-off";
}

/** Doubles with each attempt up to an hour, plus up to a quarter so that jobs which failed together part ways. */
function backoffMs({ backoffSeconds }: Policy, attempts: number, random: number): number {
  const firstMs = backoffSeconds * SECOND;
  return Math.round(Math.min(firstMs * 2 ** (attempts - 1), Math.max(firstMs, HOUR)) * (1 + random / 4));
}

interface Reported {
  retryAt?: number;
  result?: JobResult;
}

/** Decides what becomes of a job whose run has just ended, by report or by silence. */
export function followUp(ctx: LedgerContext, job: JobRow, run: RunRow, { retryAt, result }: Reported = {}): JobRow {
  const policy = getPolicy(ctx);
  const requeue = (changes: Partial<JobRow>) =>
    updateJob(ctx, job, {
      state: "ready",
      readySince: ctx.now,
      preferredRunner: run.state === "unknown" ? null : run.runner,
      ...changes,
    });

  const step = nextStep(job, run, policy);
  if (step === "refund" || step === "defer") uncountRun(ctx, job);
  switch (step) {
    case "succeed":
      kindOf(ctx, job).succeed?.(ctx, job, run, result);
      return endJob(ctx, job, "succeeded", null);
    case "fail":
      return failJob(ctx, job, run);
    case "back-off":
      return requeue({ delay: "backoff", nextAttemptAt: ctx.now + backoffMs(policy, job.attempts, ctx.random()) });
    case "refund":
      return requeue({ attempts: job.attempts - 1, refunds: job.refunds + 1, nextAttemptAt: ctx.now });
    case "defer":
      return requeue({
        attempts: job.attempts - 1,
        delay: "deferred",
        nextAttemptAt: defer(ctx, run, policy, retryAt),
      });
  }
}

/** Puts the brake where the cause is, and returns when the job itself may start again. */
function defer(ctx: LedgerContext, run: RunRow, policy: Policy, retryAt?: number): number {
  if (run.reason === "usage-limit") {
    const resetsAt = retryAt !== undefined && retryAt > ctx.now ? retryAt : ctx.now + UNKNOWN_RESET_MS;
    haltForUsageLimit(ctx, resetsAt, explain("New runs are paused", run));
    return ctx.now;
  }
  if (findReason(run.reason)?.runnerAtFault) {
    takeOutOfService(ctx, run.runner, explain("It takes no jobs", run));
    return ctx.now;
  }
  return Math.max(ctx.now, retryAt ?? (run.reason === null ? ctx.now + policy.backoffSeconds * SECOND : ctx.now));
}
