/** An agent's job. When the agent is the ticket's assignee, the ticket follows the job across the board. */

import { and, gte } from "drizzle-orm";
import { type Actor, signalbox } from "../../../protocol/actors.ts";
import type { AgentBrief } from "../../../protocol/leases.ts";
import { whyOutdated } from "../changes/jobs.ts";
import { aboutOf } from "../changes/queries.ts";
import { type JobKind, type LedgerContext, onBehalfOf } from "../ledger/context.ts";
import { type JobRow, runs } from "../ledger/schema.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { editTicket, moveToRole } from "../tickets/write.ts";
import { whyAmended } from "../workflow/approved.ts";
import { stageLeftBy } from "../workflow/course.ts";
import { stageOf } from "../workflow/stages.ts";
import { rememberTicket } from "./answer.ts";
import { makeBrief } from "./brief.ts";
import { handOver } from "./hand-over.ts";
import { whyUnapproved } from "./permission.ts";
import { whyMayNotPush } from "./pushes.ts";
import { couldRespond, isOnlyForComments, keepSteering } from "./steering.ts";

function asAgent(ctx: LedgerContext, job: JobRow): LedgerContext {
  const agent: Actor = { ...signalbox, kind: "agent", name: job.agent ?? "agent", role: "agent" };
  return onBehalfOf(ctx, job, agent);
}

export const agentJobs: JobKind = {
  whyMoot(ctx, job) {
    if (!isAgent(ctx, job.agent)) return `The agent ${job.agent} was removed from the board`;
    return job.state === "ready" && isAnswered(ctx, job, job.agent)
      ? "An earlier run took the comment up"
      : whyOutdated(ctx, job);
  },

  whyHeld: (ctx, job) => whyUnapproved(ctx, job) ?? whyAmended(ctx, job) ?? whyMayNotPush(ctx, job),

  start(ctx, job, runner) {
    const ticket = findTicket(ctx, job.ticketId);
    return makeBrief(ctx, job, ticket && putInPlace(asAgent(ctx, job), job, ticket), runner);
  },

  keep: (ctx, { lessons, setback, steering }: AgentBrief, ticket) => ({
    lessonIds: lessons.map(({ id }) => id),
    setback,
    steering: ticket && keepSteering(ctx, ticket, steering),
    ticketBefore: ticket && steering.onlyComments ? rememberTicket(ctx, ticket) : null,
  }),

  succeed: (ctx, job, run) => handOver(asAgent(ctx, job), job, run),
};

function putInPlace(ctx: LedgerContext, job: JobRow, ticket: TicketRow): TicketRow {
  const left = stageLeftBy(ctx, ticket);
  if (left) return editTicket(ctx, ticket, { status: left.column });
  return takesItUp(ctx, job, ticket) && !stageOf(ctx, ticket) ? moveToRole(ctx, ticket, "in-progress") : ticket;
}

/**
 * Grooming, scoring or answering a ticket is not starting it, so only a person's retry takes one up from there. Work in
 * Review keeps its place, and any request to merge it, until the report says that a comment was a directive.
 */
function takesItUp(ctx: LedgerContext, job: JobRow, ticket: TicketRow): boolean {
  const role = roleOf(ctx, ticket);
  if (role === "review" && isOnlyForComments(ctx, job)) return false;
  const isAtRest = role === "backlog" || role === "scheduled" || role === "done";
  return ticket.assignee === job.agent && !aboutOf(job) && (!isAtRest || job.cause.kind === "retry");
}

function isAnswered({ db }: LedgerContext, { ticketId, premise }: JobRow, agent: string): boolean {
  if (ticketId === null || premise?.commentId === undefined) return false;
  const heardIt = and(couldRespond(ticketId, agent), gte(runs.heardCommentId, premise.commentId));
  const found = db.select({ seq: runs.seq }).from(runs);
  return found.where(heardIt).get() !== undefined;
}
