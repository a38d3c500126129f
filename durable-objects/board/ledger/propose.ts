import { isDeepStrictEqual } from "node:util";
import { and, eq, isNull } from "drizzle-orm";
import type { Cause } from "../../../protocol/jobs.ts";
import { limits } from "../../../protocol/limits.ts";
import { Priority } from "../../../protocol/tickets.ts";
import { appendEvent } from "../events/events.ts";
import type { TicketRow } from "../tickets/schema.ts";
import type { LedgerContext } from "./context.ts";
import { isFree, jobIsReady, openJobsOn, updateJob } from "./queries.ts";
import { type JobRow, jobs } from "./schema.ts";

export interface Proposal
  extends Pick<JobRow, "kind" | "agent" | "causeKey">,
    Partial<Pick<JobRow, "context" | "input" | "exclusion" | "urgent" | "isRepair" | "atMostOnce" | "expiresAt">> {
  ticket?: TicketRow;
  cause: Omit<Cause, "ticketRevision">;
}

export const rankOf = (priority: Priority) => Priority.options.length - 1 - Priority.options.indexOf(priority);

/** Urgent jobs, then the other free ones, then by priority and board order. Without a ticket: last of the normal. */
export function placeInQueue(job: Pick<Proposal, "agent" | "urgent">, ticket?: TicketRow) {
  if (isFree(job)) return { rank: -1, position: job.urgent ? 0 : 1 };
  return { rank: rankOf(ticket?.priority ?? "normal"), position: ticket?.position ?? Number.MAX_SAFE_INTEGER };
}

/** Triggers propose and the ledger decides: a cause that it has seen, or work that already waits, makes no new job. */
export function proposeJob(ctx: LedgerContext, proposal: Proposal): JobRow {
  const { kind, ticket, agent, causeKey, cause, context, input, exclusion, urgent, isRepair } = proposal;
  const { atMostOnce, expiresAt } = proposal;
  const made = ctx.db.select().from(jobs).where(eq(jobs.causeKey, causeKey)).get();
  if (made) return made;

  const waiting = waitingBeside(ctx, ticket).findLast((job) => canTakeOn(job, proposal));
  if (waiting) return extend(ctx, waiting, proposal);

  const job = ctx.db
    .insert(jobs)
    .values({
      ...{ kind, agent, causeKey, context, input, exclusion, urgent, isRepair, atMostOnce, expiresAt },
      ticketId: ticket?.id,
      state: "ready",
      cause: { ...cause, ticketRevision: ticket?.revision ?? null },
      premise: premiseOf(proposal),
      ...placeInQueue(proposal, ticket),
      ...{ readySince: ctx.now, nextAttemptAt: ctx.now, createdAt: ctx.now },
    })
    .returning()
    .get();
  appendEvent(ctx, "job.proposed", job.ticketId, { jobId: job.id, agent, cause: cause.kind });
  return job;
}

function premiseOf({ ticket, cause, context, agent }: Proposal): JobRow["premise"] {
  const onlyAnswers = cause.byPerson && !context && !isFree({ agent });
  const commentId = onlyAnswers ? cause.commentId : undefined;
  return ticket ? { columnId: ticket.columnId, assignee: ticket.assignee, commentId } : null;
}

function waitingBeside(ctx: LedgerContext, ticket: TicketRow | undefined): JobRow[] {
  if (ticket) return openJobsOn(ctx, ticket.id).filter(({ state }) => state === "ready");
  return ctx.db
    .select()
    .from(jobs)
    .where(and(isNull(jobs.ticketId), jobIsReady))
    .all();
}

function canTakeOn(job: JobRow, { kind, ticket, agent, cause, input }: Proposal): boolean {
  if (job.kind !== kind || job.agent !== agent) return false;
  // A review ends in a verdict, and answers no comment.
  if (job.cause.kind === "review" && cause.commentId !== undefined) return false;
  if (!ticket && job.cause.automationId !== cause.automationId) return false;
  if (kind !== "agent") return isDeepStrictEqual(job.input, input);
  return (joined(job.cause.detail, cause.detail)?.length ?? 0) <= limits.summaryChars;
}

/** A brief is made at the claim, so the waiting job will see what is new on its ticket. The rest it is handed here. */
function extend(ctx: LedgerContext, job: JobRow, proposal: Proposal): JobRow {
  const { cause, context, input, exclusion } = proposal;
  const premise = premiseOf(proposal);
  appendEvent(ctx, "job.extended", job.ticketId, { jobId: job.id });
  return updateJob(ctx, job, {
    // A job that has more to do than answer comments must not be dropped as answered.
    premise: premise && job.premise?.commentId === undefined ? { ...premise, commentId: undefined } : premise,
    context: joined(job.context, context),
    input: job.input ?? input,
    isRepair: job.isRepair || proposal.isRepair,
    exclusion: job.exclusion ?? exclusion,
    cause: {
      ...job.cause,
      detail: joined(job.cause.detail, cause.detail),
      depth: Math.min(job.cause.depth, cause.depth),
      byPerson: job.cause.byPerson || cause.byPerson,
    },
  });
}

function joined(known?: string | null, more?: string | null): string | undefined {
  if (!known || !more) return known || more || undefined;
  return `\n\n${known}\n\n`.includes(`\n\n${more}\n\n`) ? known : `${known}\n\n${more}`;
}
