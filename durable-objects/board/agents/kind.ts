/** An agent's job on a ticket. When the agent is the ticket's assignee, the ticket follows the job across the board. */
import { and, eq, gte } from "drizzle-orm";
import { type Actor, signalbox } from "../../../protocol/actors.ts";
import { type JobKind, type LedgerContext, onBehalfOf } from "../ledger/context.ts";
import { type JobRow, type RunRow, runs } from "../ledger/schema.ts";
import { columnWithId } from "../tickets/columns.ts";
import { addComment } from "../tickets/comments.ts";
import { isAgent } from "../tickets/members.ts";
import { requireTicket } from "../tickets/read.ts";
import { createTicket, moveToRole } from "../tickets/write.ts";
import { makeBrief } from "./brief.ts";

const ticketOf = (ctx: LedgerContext, job: JobRow) => requireTicket(ctx, job.ticketId ?? 0);

function asAgent(ctx: LedgerContext, job: JobRow): LedgerContext {
  const agent: Actor = { ...signalbox, kind: "agent", name: job.agent ?? "agent", role: "agent" };
  return onBehalfOf(ctx, job, agent);
}

export const agentJobs: JobKind = {
  whyMoot(ctx, job) {
    if (!isAgent(ctx, job.agent)) return `The agent ${job.agent} was removed from the board`;
    return job.state === "ready" && isAnswered(ctx, job, job.agent) ? "An earlier run took the comment up" : null;
  },

  start(ctx, job, runner) {
    const ticket = ticketOf(ctx, job);
    const started = ticket.assignee === job.agent ? moveToRole(asAgent(ctx, job), ticket, "in-progress") : ticket;
    return makeBrief(ctx, job, started, runner);
  },

  succeed(board, job, run) {
    const ctx = asAgent(board, job);
    if (run.summary?.trim()) addComment(ctx, ticketOf(ctx, job).id, run.summary);
    for (const { title, description } of run.report?.followUps ?? []) {
      const origin = `Proposed while working on #${job.ticketId}.`;
      createTicket(ctx, { title, description: description ? `${description}\n\n${origin}` : origin });
    }
    handOver(ctx, job, run);
  },
};

function isAnswered({ db }: LedgerContext, { ticketId, premise }: JobRow, agent: string): boolean {
  if (ticketId === null || premise?.commentId === undefined) return false;
  const heardIt = and(eq(runs.agent, agent), eq(runs.state, "succeeded"), gte(runs.heardCommentId, premise.commentId));
  const found = db.select({ seq: runs.seq }).from(runs);
  return found.where(and(eq(runs.ticketId, ticketId), heardIt)).get() !== undefined;
}

/** To Review or Blocked, unless the agent has passed the ticket on or has put it somewhere on purpose. */
function handOver(ctx: LedgerContext, job: JobRow, run: RunRow): void {
  const ticket = ticketOf(ctx, job);
  const { role } = columnWithId(ctx, ticket.columnId);
  const isExecutor = ticket.assignee === job.agent;
  if (isExecutor && run.report?.outcome === "blocked") moveToRole(ctx, ticket, "blocked");
  else if (isExecutor && (role === "in-progress" || role === "todo")) moveToRole(ctx, ticket, "review");
}
