/** The events that let a waiting firing go on, or end it. */
import { startsWith } from "../../runtime/sql.ts";
import { describeAnswer, requireApproval, withdraw } from "../approvals/approvals.ts";
import type { FreshEvent } from "../context.ts";
import { clearProblem } from "../events/problems.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { findRun, requireJob } from "../ledger/queries.ts";
import type { JobRow } from "../ledger/schema.ts";
import { failed, type Result, skipped, succeeded } from "./actions/scene.ts";
import { DEPTH_PROBLEM, HELD, holdKey } from "./depth.ts";
import { advance, end, firingsWaitingFor, firingsWhere, resume } from "./firings.ts";
import { firings } from "./schema.ts";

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

export function resumeAfterAnswer(ctx: LedgerContext, { data }: FreshEvent<"approval.ended">): void {
  if (data.subject.kind !== "step" || data.state === "withdrawn") return;
  const answer = describeAnswer(requireApproval(ctx, data.approvalId));
  for (const firing of firingsWaitingFor(ctx, APPROVAL + data.subject.key)) {
    if (data.state !== "approved") resume(ctx, firing, { ...skipped(answer), endsChain: true });
    // A yes makes the rest a person's own request.
    else resume(ctx, { ...firing, cause: { ...firing.cause, byPerson: true } }, succeeded(answer));
  }
}

/** A question about a ticket is put again when the ticket's words change, and dropped with the ticket. */
export function askAgain(ctx: LedgerContext, event: FreshEvent<"ticket.changed" | "ticket.deleted">): void {
  for (const firing of waitingUnder(ctx, `${APPROVAL}${event.ticketId}:`)) {
    if (event.type === "ticket.deleted")
      withdraw(ctx, { kind: "step", key: String(firing.waitKey).slice(APPROVAL.length) });
    advance(ctx, { ...firing, steps: firing.steps.slice(0, -1) });
  }
}

export function releaseHeld(ctx: LedgerContext, { data }: FreshEvent<"brake.released">): void {
  if (data.key !== "depth") return;
  for (const firing of waitingUnder(ctx, HELD)) advance(ctx, { ...firing, cause: { ...firing.cause, depth: 1 } });
}

/** What a person does to a ticket starts a chain of its own, and what was held there has lost its meaning. */
export function dropHeld(ctx: LedgerContext, { actor, ticketId }: FreshEvent): void {
  const held = actor.kind === "person" && ticketId !== null ? firingsWaitingFor(ctx, holdKey(ticketId)) : [];
  for (const firing of held) end(ctx, firing, "cancelled");
  if (held.length > 0 && waitingUnder(ctx, HELD, 1).length === 0) clearProblem(ctx, DEPTH_PROBLEM);
}
