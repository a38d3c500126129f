/** What a person can do about a job. */
import type { Job } from "../../../protocol/jobs.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { appendEvent } from "../events/events.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket, requireTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { moveToRole } from "../tickets/write.ts";
import type { LedgerContext } from "./context.ts";
import { cancelJob } from "./ending.ts";
import { liftHalt } from "./halts.ts";
import { proposeJob } from "./propose.ts";
import { newestJobOn, openJobsOn, requireJob, updateJob } from "./queries.ts";
import type { JobRow } from "./schema.ts";
import { explainWaits, showJob } from "./views.ts";

type Work = Pick<JobRow, "kind" | "agent" | "context">;

export function retryTicket(ctx: LedgerContext, { id }: Input<"retryTicket">): Job {
  const ticket = requireTicket(ctx, id);
  const [open] = openJobsOn(ctx, id);
  if (open?.state === "running") throw refuse("conflict", `A run is working on ticket #${id} now. Stop it first.`);

  liftHalt(ctx, "usage-limit");
  if (open) appendEvent(ctx, "job.retried", id, { jobId: open.id });
  const job = open
    ? updateJob(ctx, open, { nextAttemptAt: Math.min(open.nextAttemptAt, ctx.now) })
    : proposeRetry(ctx, ticket, workToRetry(ctx, ticket));
  return showJob(job, explainWaits(ctx)(job));
}

/** The job that fell short, unless the ticket has changed hands since; otherwise a run of its assignee. */
function workToRetry(ctx: LedgerContext, { id, assignee }: TicketRow): Work {
  const last = newestJobOn(ctx, id);
  if (last && last.state !== "succeeded" && last.premise?.assignee === assignee && isAgent(ctx, last.agent))
    return last;
  if (isAgent(ctx, assignee)) return { kind: "agent", agent: assignee, context: null };
  throw refuse("conflict", `Ticket #${id} has no agent to run. Assign it to one first.`);
}

export function proposeRetry(ctx: LedgerContext, ticket: TicketRow, { kind, agent, context }: Work): JobRow {
  const eventSeq = appendEvent(ctx, "job.retried", ticket.id, { jobId: null });
  const cause = { kind: "retry" as const, by: ctx.actor.name, automationId: null, eventSeq };
  return proposeJob({ ...ctx, causeSeq: eventSeq }, { kind, ticket, agent, context, cause });
}

export function stopJob(ctx: LedgerContext, { id }: Input<"stopJob">): Job {
  const job = requireJob(ctx, id);
  if (job.endedAt !== null) throw refuse("conflict", `Job ${id} has already ended: it is ${job.state}.`);

  const why = `Stopped by ${ctx.actor.name}`;
  const stopped = cancelJob(ctx, job, why);
  const others = openJobsOn(ctx, job.ticketId);
  for (const other of others) if (other.id > id) cancelJob(ctx, other, why);

  const ticket = findTicket(ctx, job.ticketId);
  if (ticket && others.every((other) => other.id > id)) moveToRole(ctx, ticket, "blocked");
  return showJob(stopped, null);
}
