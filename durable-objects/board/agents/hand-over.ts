/** What an agent's report does to the board. */

import { and, eq, lt } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { shorten } from "../../../protocol/words.ts";
import { aboutOf } from "../changes/queries.ts";
import { recordResponses } from "../cycles/responses.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { block } from "../ledger/ending.ts";
import { newestRuns, requireRun, updateJob, updateRun } from "../ledger/queries.ts";
import { type JobRow, type RunRow, runs } from "../ledger/schema.ts";
import { learnFromReport } from "../lessons/proposals.ts";
import { columnWithId, columnWithRole } from "../tickets/columns.ts";
import { addComment } from "../tickets/comments.ts";
import { profileOf } from "../tickets/members.ts";
import { findTicket, roleOf, showTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { createTicket, editTicket, moveToRole } from "../tickets/write.ts";
import { answersIn, takeBack } from "./answer.ts";
import { RUNS_TO_RECALL } from "./brief.ts";
import { hasHandedIn } from "./setback.ts";
import { commentsGiven, onlyAnswered } from "./steering.ts";

const hasChange = ({ change }: RunRow) => (change?.commits ?? 0) > 0;
const isBlocked = ({ report }: RunRow) => report?.outcome === "blocked";

export function handOver(ctx: LedgerContext, job: JobRow, run: RunRow): void {
  const ticket = findTicket(ctx, job.ticketId);
  const isAnswer = onlyAnswered(ctx, run);
  const words = [!isAnswer && run.summary?.trim() && run.summary, ...answersIn(run.report?.responses)].filter(Boolean);
  if (ticket && words.length > 0) {
    const isQuiet = profileOf(ctx, job.agent).autonomy === "quiet";
    addComment(ctx, ticket.id, shorten(words.join("\n\n"), limits.commentChars), isQuiet);
  }
  for (const { title, description } of run.report?.followUps ?? []) {
    const origin = `Proposed while working on ${ticket ? `#${ticket.id}` : `job ${job.id}`}.`;
    createTicket(ctx, { title, description: description ? `${description}\n\n${origin}` : origin });
  }
  if (ticket && isAnswer) {
    takeBack(ctx, job, run, ticket);
    return;
  }

  learnFromReport(ctx, run);
  // Read again, for the lesson that it may just have proposed.
  recordResponses(ctx, requireRun(ctx, run.id), correctionsGiven(ctx, job, run));
  if (!ticket) {
    if (hasChange(run) || isBlocked(run)) giveTicket(ctx, job, run);
  } else if (ticket.assignee === job.agent && !aboutOf(job)) {
    const taken = takeUpLate(ctx, ticket, run);
    if (isBlocked(run)) block(ctx, taken);
    else if (isReadyForReview(ctx, taken, run)) moveToRole(ctx, taken, "review");
  } else if (hasChange(run) && roleOf(ctx, ticket) === "done") {
    moveToRole(ctx, ticket, "review");
  }
}

function correctionsGiven(ctx: LedgerContext, job: JobRow, run: RunRow) {
  const comments = aboutOf(job) ? [] : commentsGiven(ctx, run);
  if (run.ticketId === null || comments.length === 0) return [];
  const earlier = newestRuns(ctx, and(eq(runs.ticketId, run.ticketId), lt(runs.seq, run.seq)), RUNS_TO_RECALL);
  return hasHandedIn(job, earlier) ? comments : [];
}

/** Work that stayed in Review or Done while a comment was read arrives anew, so that whatever waits for that sees it. */
function takeUpLate(ctx: LedgerContext, ticket: TicketRow, run: RunRow): TicketRow {
  const { ticketBefore: before } = run;
  const role = roleOf(ctx, ticket);
  const hasStayed = before?.status === columnWithId(ctx, ticket.columnId).name;
  const isResumed = role === "done" ? hasChange(run) || (hasStayed && isBlocked(run)) : role === "review" && hasStayed;
  if (!isResumed) return ticket;
  // A directive outranks an earlier wish to close the ticket, but not this run's own.
  const closing = ticket.closing && !before?.closing;
  return editTicket(ctx, ticket, { status: columnWithRole(ctx, "in-progress").name, closing });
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
