/** What an agent's report does to the board. */

import { limits } from "../../../protocol/limits.ts";
import { shorten } from "../../../protocol/words.ts";
import { aboutOf } from "../changes/queries.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { block } from "../ledger/ending.ts";
import { updateJob, updateRun } from "../ledger/queries.ts";
import type { JobRow, RunRow } from "../ledger/schema.ts";
import { learnFromReport } from "../lessons/proposals.ts";
import { columnWithRole } from "../tickets/columns.ts";
import { addComment } from "../tickets/comments.ts";
import { profileOf } from "../tickets/members.ts";
import { findTicket, roleOf, showTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { createTicket, moveToRole } from "../tickets/write.ts";

const hasChange = ({ change }: RunRow) => (change?.commits ?? 0) > 0;
const isBlocked = ({ report }: RunRow) => report?.outcome === "blocked";

export function handOver(ctx: LedgerContext, job: JobRow, run: RunRow): void {
  const ticket = findTicket(ctx, job.ticketId);
  if (ticket && run.summary?.trim()) {
    addComment(ctx, ticket.id, run.summary, profileOf(ctx, job.agent).autonomy === "quiet");
  }
  for (const { title, description } of run.report?.followUps ?? []) {
    const origin = `Proposed while working on ${ticket ? `#${ticket.id}` : `job ${job.id}`}.`;
    createTicket(ctx, { title, description: description ? `${description}\n\n${origin}` : origin });
  }
  learnFromReport(ctx, run);
  if (!ticket) {
    if (hasChange(run) || isBlocked(run)) giveTicket(ctx, job, run);
  } else if (ticket.assignee === job.agent && !aboutOf(job)) {
    if (isBlocked(run)) block(ctx, ticket);
    else if (isReadyForReview(ctx, ticket, run)) moveToRole(ctx, ticket, "review");
  }
}

/** Not when the agent has put the ticket somewhere on purpose, or has only closed it or split it up. */
function isReadyForReview(ctx: LedgerContext, ticket: TicketRow, run: RunRow): boolean {
  const role = roleOf(ctx, ticket);
  const isUnderWay = role === "in-progress" || role === "todo";
  if (hasChange(run)) return isUnderWay || role === "backlog";
  const { subTickets, closing, unmerged } = showTicket(ctx, ticket);
  return isUnderWay && (unmerged || (!closing && subTickets.done === subTickets.total));
}

/** Work that began on a timer or an event gets a ticket when it needs a person, so that it cannot be overlooked. */
function giveTicket(ctx: LedgerContext, job: JobRow, run: RunRow): void {
  const description = run.summary ?? "";
  const headline =
    description
      .trim()
      .split(/[\r\n]/, 1)[0]
      ?.replace(/^#+\s*/, "") || `Job ${job.id}`;
  const { id: ticketId } = createTicket(ctx, {
    title: shorten(headline, limits.titleChars),
    description,
    status: columnWithRole(ctx, isBlocked(run) ? "blocked" : "review").name,
    assignee: job.agent,
  });
  updateJob(ctx, job, { ticketId });
  updateRun(ctx, run, { ticketId });
}
