import { eq } from "drizzle-orm";
import type { Cause } from "../../../protocol/jobs.ts";
import { Priority } from "../../../protocol/tickets.ts";
import { appendEvent } from "../events/events.ts";
import type { TicketRow } from "../tickets/schema.ts";
import type { LedgerContext } from "./context.ts";
import { openJobsOn, updateJob } from "./queries.ts";
import { type JobRow, jobs } from "./schema.ts";

export interface Proposal {
  kind: string;
  ticket: TicketRow;
  agent: string | null;
  context: string | null;
  cause: Omit<Cause, "ticketRevision">;
}

export const placeInQueue = ({ priority, position }: TicketRow) => ({
  rank: Priority.options.length - 1 - Priority.options.indexOf(priority),
  position,
});

/** Triggers propose and the ledger decides: a cause that it has seen, or work that already waits, makes no new job. */
export function proposeJob(ctx: LedgerContext, { kind, ticket, agent, context, cause }: Proposal): JobRow {
  const causeKey = JSON.stringify([cause.eventSeq, cause.automationId, kind, ticket.id, agent]);
  const made = ctx.db.select().from(jobs).where(eq(jobs.causeKey, causeKey)).get();
  if (made) return made;

  const premise = { columnId: ticket.columnId, assignee: ticket.assignee, commentId: cause.commentId };
  const waiting = openJobsOn(ctx, ticket.id).findLast(
    (job) => job.state === "ready" && job.kind === kind && job.agent === agent,
  );
  if (waiting) {
    // A brief is made at the claim, so the waiting job will see what is new. It must just not be dropped as answered.
    return waiting.premise?.commentId === undefined ? waiting : updateJob(ctx, waiting, { premise });
  }

  const job = ctx.db
    .insert(jobs)
    .values({
      kind,
      ticketId: ticket.id,
      agent,
      state: "ready",
      causeKey,
      cause: { ...cause, ticketRevision: ticket.revision },
      premise,
      context,
      ...placeInQueue(ticket),
      readySince: ctx.now,
      nextAttemptAt: ctx.now,
      createdAt: ctx.now,
    })
    .returning()
    .get();
  appendEvent(ctx, "job.proposed", ticket.id, { jobId: job.id, agent, cause: cause.kind });
  return job;
}

export function proposeUrgentJob(
  ctx: LedgerContext,
  proposal: Pick<JobRow, "kind" | "causeKey" | "cause" | "input" | "expiresAt">,
) {
  const times = { readySince: ctx.now, nextAttemptAt: ctx.now, createdAt: ctx.now };
  const [job] = ctx.db
    .insert(jobs)
    .values({ ...proposal, ...times, state: "ready", urgent: true, rank: -1, position: 0 })
    .onConflictDoNothing()
    .returning()
    .all();
  if (job) appendEvent(ctx, "job.proposed", null, { jobId: job.id, agent: null, cause: job.cause.kind });
}
