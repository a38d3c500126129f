/** What a person can do about a job. */
import type { Cause, Job } from "../../../protocol/jobs.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { appendEvent } from "../events/events.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket, requireTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { kindOf, type LedgerContext } from "./context.ts";
import { block, cancelJob } from "./ending.ts";
import { liftHalt } from "./halts.ts";
import { type Proposal, proposeJob } from "./propose.ts";
import { isFree, newestJobOn, openJobsOn, requireJob, updateJob } from "./queries.ts";
import type { JobRow } from "./schema.ts";
import { clearTally, ticketTally } from "./tallies.ts";
import { showJob, showWithWait } from "./views.ts";

type Work = Pick<Proposal, "kind" | "agent" | "context" | "input" | "exclusion" | "isRepair"> & { cause?: Cause };

export function retryTicket(ctx: LedgerContext, { id }: Input<"retryTicket">): Job {
  const ticket = requireTicket(ctx, id);
  const [open] = openJobsOn(ctx, id);
  if (open?.state === "running") throw refuse("conflict", `A run is working on ticket #${id} now. Stop it first.`);

  liftHalt(ctx, "usage-limit");
  clearTally(ctx, ticketTally(id));
  if (open) appendEvent(ctx, "job.retried", id, { jobId: open.id });
  const job = open
    ? updateJob(ctx, open, { nextAttemptAt: Math.min(open.nextAttemptAt, ctx.now) })
    : proposeRetry(ctx, ticket, workToRetry(ctx, ticket));
  return showWithWait(ctx, job);
}

/** The job that fell short, unless it is moot or the ticket has changed hands; otherwise a run of its assignee. */
function workToRetry(ctx: LedgerContext, { id, assignee }: TicketRow): Work {
  const last = newestJobOn(ctx, id);
  const fellShort = last && last.state !== "succeeded" && last.premise?.assignee === assignee;
  if (fellShort && (isFree(last) || isAgent(ctx, last.agent)) && !kindOf(ctx, last).whyMoot(ctx, last)) return last;
  if (isAgent(ctx, assignee)) return { kind: "agent", agent: assignee };
  throw refuse("conflict", `Ticket #${id} has no agent to run. Assign it to one first.`);
}

export function proposeRetry(ctx: LedgerContext, ticket: TicketRow, work: Work): JobRow {
  const eventSeq = appendEvent(ctx, "job.retried", ticket.id, { jobId: null });
  const automationId = work.cause?.automationId ?? null;
  const lineage = { depth: 0, byPerson: ctx.lineage.byPerson || (work.cause?.byPerson ?? false) };
  const cause = { kind: "retry" as const, by: ctx.actor.name, automationId, eventSeq, ...lineage };
  return proposeJob({ ...ctx, causeSeq: eventSeq }, { ...work, ticket, cause, causeKey: `retry:${eventSeq}` });
}

export function stopJob(ctx: LedgerContext, { id }: Input<"stopJob">): Job {
  const job = requireJob(ctx, id);
  if (job.endedAt !== null) throw refuse("conflict", `Job ${id} has already ended: it is ${job.state}.`);
  return showJob(stop(ctx, job, `Stopped by ${ctx.actor.name}`), null);
}

/** Ends a job with those behind it. Its ticket is left to a person, unless an earlier job is still on it. */
export function stop(ctx: LedgerContext, job: JobRow, why: string): JobRow {
  const stopped = cancelJob(ctx, job, why);
  const others = openJobsOn(ctx, job.ticketId);
  for (const other of others) if (other.id > job.id) cancelJob(ctx, other, why);

  const ticket = findTicket(ctx, job.ticketId);
  if (ticket && others.every((other) => other.id > job.id)) block(ctx, ticket);
  return stopped;
}
