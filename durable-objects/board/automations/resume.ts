/** The events that let a waiting firing go on, or end it. */
import { and, desc, eq, lt } from "drizzle-orm";
import type { Step } from "../../../protocol/automations.ts";
import { startsWith } from "../../runtime/sql.ts";
import { describeAnswer, requireApproval, withdraw } from "../approvals/approvals.ts";
import type { FreshEvent } from "../context.ts";
import { clearProblem } from "../events/problems.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { findRun, requireJob } from "../ledger/queries.ts";
import { type JobRow, jobs } from "../ledger/schema.ts";
import { failed, type Result, skipped, succeeded } from "./actions/scene.ts";
import { DEPTH_PROBLEM, HELD, holdKey } from "./depth.ts";
import { advance, end, firingsWaitingFor, firingsWhere, isJobThatFellShort, reopen, resume } from "./firings.ts";
import { type FiringRow, firings } from "./schema.ts";
import { enabledAutomations } from "./set.ts";

const APPROVAL = "approval:";

const waitingUnder = (ctx: LedgerContext, prefix: string, limit?: number) =>
  firingsWhere(ctx, startsWith(firings.waitKey, prefix), limit);

export function resumeAfterJob(ctx: LedgerContext, { data }: FreshEvent<"job.ended">): void {
  const job = requireJob(ctx, data.jobId);
  const { id, ticketId, agent } = job;
  for (const firing of firingsWaitingFor(ctx, `job:${id}`)) {
    resume(ctx, { ...firing, facts: { ...firing.facts, job: { id, ticketId, agent } } }, outcomeOf(ctx, job));
  }
}

function outcomeOf(ctx: LedgerContext, { id, agent, state, endReason, lastRunId }: JobRow): Result {
  if (state === "cancelled") return { ...skipped(`Job ${id} was cancelled: ${endReason}`), endsChain: true };
  if (state === "failed") return failed(`Job ${id} failed: ${endReason}`);
  const isBlocked = findRun(ctx, lastRunId)?.report?.outcome === "blocked";
  return isBlocked ? failed(`${agent} reported that it is blocked`) : succeeded(`Job ${id} succeeded`);
}

/** A retry stands in for the job that fell short, so that the steps after that job are not lost. */
export function followRetry(ctx: LedgerContext, { ticketId, data }: FreshEvent<"job.proposed">): void {
  if (data.cause !== "retry" || ticketId === null) return;
  const before = jobBefore(ctx, ticketId, data.jobId);
  if (before?.agent !== data.agent) return;
  const isItsStep = ({ jobId }: Step) => jobId === before.id;
  for (const { id } of enabledAutomations(ctx)) {
    const own = firingsWhere(ctx, and(eq(firings.automationId, id), eq(firings.ticketId, ticketId)));
    // Any later one had only joined the first.
    const first = own.find(({ steps }) => steps.some(isItsStep));
    if (first?.endedAt && first.steps.filter(isItsStep).some(isJobThatFellShort))
      reopen(ctx, first, before.id, data.jobId);
  }
}

function jobBefore({ db }: LedgerContext, ticketId: number, jobId: number): JobRow | undefined {
  const isEarlier = and(eq(jobs.ticketId, ticketId), lt(jobs.id, jobId));
  return db.select().from(jobs).where(isEarlier).orderBy(desc(jobs.id)).limit(1).get();
}

export function resumeAfterAnswer(ctx: LedgerContext, { data }: FreshEvent<"approval.ended">): void {
  if (data.subject.kind === "run" || data.state === "withdrawn") return;
  const answer = describeAnswer(requireApproval(ctx, data.approvalId));
  for (const firing of firingsWaitingFor(ctx, APPROVAL + data.subject.key)) {
    if (data.state !== "approved")
      resume(ctx, firing, { ...(data.state === "expired" ? failed : skipped)(answer), endsChain: true });
    // A yes makes the rest a person's own request.
    else resume(ctx, { ...firing, cause: { ...firing.cause, byPerson: true } }, succeeded(answer));
  }
}

/** A question about a ticket is put again when its words or its documents change, and dropped with the ticket. */
export function askAgain(
  ctx: LedgerContext,
  event: FreshEvent<"ticket.changed" | "ticket.deleted" | "document.written" | "document.deleted">,
): void {
  for (const firing of waitingUnder(ctx, `${APPROVAL}${event.ticketId}:`)) {
    if (event.type === "ticket.deleted")
      withdraw(ctx, { kind: "step", key: String(firing.waitKey).slice(APPROVAL.length) });
    advance(ctx, { ...firing, steps: firing.steps.slice(0, -1) });
  }
}

const release = (ctx: LedgerContext, firing: FiringRow) =>
  advance(ctx, { ...firing, cause: { ...firing.cause, depth: 1 } });

export function releaseHeld(ctx: LedgerContext, { data }: FreshEvent<"brake.released">): void {
  if (data.key === "depth") for (const firing of waitingUnder(ctx, HELD)) release(ctx, firing);
}

/** A person's touch lets what is held on a ticket go on, unless they have decided otherwise about the ticket. */
export function settleHeld(ctx: LedgerContext, event: FreshEvent): void {
  const isTouch = event.actor.kind === "person" && !event.actor.byMessage;
  const held = isTouch && event.ticketId ? firingsWaitingFor(ctx, holdKey(event.ticketId)) : [];
  const isOverruled = event.type === "ticket.changed" && (event.data.status || event.data.assignee);
  for (const firing of held) {
    if (isOverruled) end(ctx, firing, "cancelled");
    else release(ctx, firing);
  }
  if (held.length > 0 && waitingUnder(ctx, HELD, 1).length === 0) clearProblem(ctx, DEPTH_PROBLEM);
}
