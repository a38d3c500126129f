/** What the end of a job means for its ticket's change. */

import type { JobResult } from "../../../protocol/evidence.ts";
import { limits } from "../../../protocol/limits.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { findRun, requireJob } from "../ledger/queries.ts";
import type { JobRow, RunRow } from "../ledger/schema.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import { moveToRole } from "../tickets/write.ts";
import { evidenceOf, reviewOf } from "./gate.ts";
import { changeOf, whyOutdated } from "./jobs.ts";
import { hearOfMerge, hearOfRevert, setBack } from "./lifecycle.ts";
import { aboutOf, unmergedOn, updateChange } from "./queries.ts";
import { type ChangeRow, diffs } from "./schema.ts";

type Checked = Extract<JobResult, { kind: "checked" }>;

const NO_RESULT = { kind: "refused", why: "The runner gave no result" } as const;

/** Called as a check or merge job succeeds, since a diff is too large to keep on every run. */
export function takeResult(ctx: LedgerContext, job: JobRow, run: RunRow, given?: JobResult): void {
  const result = !given || given.kind === "classified" ? NO_RESULT : given;
  const change = changeOf(ctx, job);
  const task = aboutOf(job)?.task;
  if (result.kind !== "checked") (task === "revert" ? hearOfRevert : hearOfMerge)(ctx, change, result);
  else if (task === "check" && result.evidence.commit === change.head) takeEvidence(ctx, change, run, result);
  else setBack(ctx, change, "The runner checked another commit");
}

function takeEvidence(ctx: LedgerContext, change: ChangeRow, run: RunRow, { evidence, diff }: Checked): void {
  updateChange(ctx, change, { evidence: { ...evidence, runId: run.id }, needsRecheck: false });
  const stored = { commit: evidence.commit, diff };
  ctx.db
    .insert(diffs)
    .values({ changeId: change.id, ...stored })
    .onConflictDoUpdate({ target: diffs.changeId, set: stored })
    .run();

  const passed = evidence.conflicts.length === 0 && evidence.checks.every(({ exitCode }) => exitCode === 0);
  appendEvent(ctx, "change.checked", change.ticketId, { changeId: change.id, commit: evidence.commit, passed });
}

export function followJob(ctx: LedgerContext, { data }: FreshEvent<"job.ended">): void {
  const job = requireJob(ctx, data.jobId);
  const run = findRun(ctx, job.lastRunId);
  const task = aboutOf(job)?.task;

  if (job.state !== "succeeded" || !run) {
    const why = `The ${task} did not finish: ${job.endReason}`;
    if (task === "revert") hearOfRevert(ctx, changeOf(ctx, job), { kind: "refused", why });
    // Anywhere but in Done, the ticket is now Blocked, which keeps the job from being proposed again.
    const ticket = findTicket(ctx, job.ticketId);
    const endsMerge = task === "merge" || (task && ticket && roleOf(ctx, ticket) === "done");
    if (endsMerge && !whyOutdated(ctx, job)) setBack(ctx, changeOf(ctx, job), why);
    return;
  }
  if (task === "review" && !whyOutdated(ctx, job)) takeVerdict(ctx, changeOf(ctx, job), run);
  if (task && job.cause.kind === "retry") unblock(ctx, job);

  const change = task || run.onlyAnswered ? undefined : unmergedOn(ctx, job.ticketId);
  if (change?.authors.includes(job.agent ?? "")) takeAnswer(ctx, change, job);
}

/** Only from the run that claimed the review, and for the commit in its claim. */
function takeVerdict(ctx: LedgerContext, change: ChangeRow, { id: runId, agent, report, summary }: RunRow): void {
  const { id: changeId, ticketId, head: commit } = change;
  const verdict = report?.verdict ?? null;
  const review = { commit, reviewer: agent ?? "", runId, verdict, summary: summary ?? "" };
  updateChange(ctx, change, { review, needsReview: false });
  appendEvent(ctx, "change.reviewed", ticketId, { changeId, commit, verdict });
}

/** An author who leaves the commit as it is disputes what was held against it, so that is judged again. */
function takeAnswer(ctx: LedgerContext, change: ChangeRow, { cause }: JobRow): void {
  const { conflicts = [], checks = [] } = evidenceOf(change) ?? {};
  updateChange(ctx, change, {
    needsRecheck: change.needsRecheck || conflicts.length > 0 || checks.some(({ exitCode }) => exitCode !== 0),
    needsReview: change.needsReview || reviewOf(change)?.verdict === "request_changes",
    repairs: cause.byPerson && cause.kind !== "repair" ? 0 : change.repairs,
    remarks: change.remarks.filter((remark) => !cause.detail?.includes(remark.slice(0, limits.reasonChars))),
    isHandedOver: false,
  });
}

/** The job's failure had put the ticket in Blocked. */
function unblock(ctx: LedgerContext, { ticketId }: JobRow): void {
  const ticket = findTicket(ctx, ticketId);
  if (ticket && roleOf(ctx, ticket) === "blocked") moveToRole(ctx, ticket, "review");
}
