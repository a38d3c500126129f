import type { Wait } from "../../../protocol/jobs.ts";
import { iso } from "../../../protocol/time.ts";
import { aboutOf, changesOn } from "../changes/queries.ts";
import type { FreshEvent } from "../context.ts";
import { startOfNextDay } from "../ledger/budget.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { restartJob } from "../ledger/ending.ts";
import { openJobsOn, runningAgentJobs } from "../ledger/queries.ts";
import type { JobRow } from "../ledger/schema.ts";
import { dailyTally, readTally } from "../ledger/tallies.ts";
import { getPolicy } from "../settings/settings.ts";
import { profileOf } from "../tickets/members.ts";

const writes = (ctx: LedgerContext, job: JobRow) => !aboutOf(job) && profileOf(ctx, job.agent).access === "write";

/** Each push may cost a build at the host. A run pushes at most once, so a live one counts as if it had. */
export function whyMayNotPush(ctx: LedgerContext, job: JobRow): Wait | null {
  if (!writes(ctx, job)) return null;
  if (changesOn(ctx, job.ticketId).some(({ state }) => state === "reverting")) {
    return { kind: "ticket-busy", message: "The ticket's change is being reverted" };
  }
  const { dailyPushes } = getPolicy(ctx);
  const live = runningAgentJobs(ctx).filter((other) => writes(ctx, other)).length;
  if (dailyPushes === null || readTally(ctx, dailyTally("pushes", ctx.now)).count + live < dailyPushes) return null;
  return {
    kind: "budget",
    message: `Today's pushes have reached their limit of ${dailyPushes}`,
    until: iso(startOfNextDay(ctx.now)),
  };
}

/** A change can be merged at the forge while its author is at work, whose push would then go to a merged branch. */
export function leaveMergedBranch(ctx: LedgerContext, { ticketId }: FreshEvent<"change.merged">): void {
  for (const job of openJobsOn(ctx, ticketId)) {
    if (job.state === "running" && job.agent !== null && writes(ctx, job)) {
      restartJob(ctx, job, "Its branch was merged, so the work goes on from the default branch");
    }
  }
}
