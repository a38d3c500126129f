import { refuse } from "../../../protocol/refusal.ts";
import type { FreshEvent } from "../context.ts";
import { columnWithId } from "../tickets/columns.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import { isWaking } from "../tickets/schedule.ts";
import { kindOf, type LedgerContext } from "./context.ts";
import { cancelJob } from "./ending.ts";
import { placeInQueue } from "./propose.ts";
import { openJobsOn, readyJobs, updateJob } from "./queries.ts";
import type { JobRow } from "./schema.ts";

export const NOT_TAKEN = "No runner took it in time";

export const hasExpired = ({ state, expiresAt }: JobRow, now: number) =>
  state === "ready" && expiresAt !== null && expiresAt <= now;

/** Why the job should not start or go on, or null while its premise holds. */
export function whyMoot(ctx: LedgerContext, job: JobRow): string | null {
  if (hasExpired(job, ctx.now)) return NOT_TAKEN;
  if (job.premise) {
    const ticket = findTicket(ctx, job.ticketId);
    if (!ticket) return "The ticket was deleted";
    if (ticket.assignee !== job.premise.assignee) return "The ticket was reassigned";
    if (ticket.columnId !== job.premise.columnId) {
      return `The ticket was moved to ${columnWithId(ctx, ticket.columnId).name}`;
    }
  }
  return kindOf(ctx, job).whyMoot(ctx, job);
}

export function cancelMootJobs(ctx: LedgerContext, { ticketId, actor }: FreshEvent): void {
  for (const job of openJobsOn(ctx, ticketId)) {
    const why = whyMoot(ctx, job);
    if (why === null) continue;
    if (job.state === "running" && actor.role === "agent" && actor.job?.id !== job.id) {
      throw refuse("conflict", `Another run is working on ticket #${ticketId}. Comment on it instead.`);
    }
    cancelJob(ctx, job, why);
  }
}

/** Keeps a ticket's open jobs in their place in the queue, and their premises in step with moves made for them. */
export function followTicket(ctx: LedgerContext, event: FreshEvent<"ticket.changed">): void {
  const { ticketId, actor } = event;
  const ticket = findTicket(ctx, ticketId);
  if (!ticket) return;
  const isDispatch = actor.kind === "automation" && roleOf(ctx, ticket) === "in-progress";
  const isForItsJobs = actor.job?.ticketId === ticket.id || isDispatch || isWaking(event);

  for (const job of openJobsOn(ctx, ticket.id)) {
    const premise = job.premise && { ...job.premise };
    if (premise && isForItsJobs) premise.columnId = ticket.columnId;
    if (premise && actor.job?.id === job.id) premise.assignee = ticket.assignee;
    updateJob(ctx, job, { premise, ...placeInQueue(job, ticket) });
  }
}

export function followRenumbering(ctx: LedgerContext): void {
  for (const job of [...readyJobs(ctx)]) {
    const ticket = findTicket(ctx, job.ticketId);
    if (ticket && ticket.position !== job.position) updateJob(ctx, job, placeInQueue(job, ticket));
  }
}
