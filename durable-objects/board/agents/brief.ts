import { and, desc, eq, isNotNull } from "drizzle-orm";
import type { AgentBrief } from "../../../protocol/leases.ts";
import { limits } from "../../../protocol/limits.ts";
import { defaultProfile } from "../../../protocol/members.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { recentRunsOn } from "../ledger/queries.ts";
import { type JobRow, type RunRow, runs } from "../ledger/schema.ts";
import { readSettings } from "../settings/settings.ts";
import { countComments, newestComments } from "../tickets/comments.ts";
import { findMember } from "../tickets/members.ts";
import { showTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";

const RUNS_TO_RECALL = 20;
/** A conversation that ended like this would end the same way again. */
const deadEnds = new Set(["prompt-too-long", "refused", "bad-request"]);

export function makeBrief(ctx: LedgerContext, job: JobRow, ticket: TicketRow, runner: string): AgentBrief {
  const comments = commentsThatFit(ctx, ticket.id);
  const recent = recentRunsOn(ctx, ticket.id, RUNS_TO_RECALL);
  const previous = recent.find((run) => run.agent === job.agent);
  return {
    kind: "agent",
    boardName: readSettings(ctx).name,
    profile: findMember(ctx, job.agent ?? "")?.profile ?? defaultProfile,
    ticket: showTicket(ctx, ticket),
    comments,
    omittedComments: countComments(ctx, ticket.id) - comments.length,
    cause: job.cause,
    context: job.context,
    previousRun: previous ? recall(previous) : null,
    conversation: conversationToResume(recent, job.agent, runner),
    branch: branchOf(ctx, ticket.id),
  };
}

function commentsThatFit(ctx: LedgerContext, ticketId: number): Comment[] {
  let chars = 0;
  const fitting = newestComments(ctx, ticketId, limits.pageItems).filter(({ body }) => {
    chars += body.length;
    return chars <= limits.briefCommentChars;
  });
  return fitting.reverse();
}

function recall({ id, jobId, state, reason, summary, lateResult }: RunRow): AgentBrief["previousRun"] {
  return { id, jobId, state, reason, summary, lateResult };
}

function conversationToResume(newestFirst: RunRow[], agent: string | null, runner: string) {
  for (const run of newestFirst) {
    if (run.agent !== agent || run.runner !== runner || deadEnds.has(run.reason ?? "")) return null;
    if (run.sessionId) return { sessionId: run.sessionId, heardCommentId: run.heardCommentId };
  }
  return null;
}

/** Only commits that were reported under a live fence, since a late report stores none. */
function branchOf({ db }: LedgerContext, ticketId: number): AgentBrief["branch"] {
  const newestWith = (column: typeof runs.change | typeof runs.checkpoint) =>
    db
      .select()
      .from(runs)
      .where(and(eq(runs.ticketId, ticketId), isNotNull(column)))
      .orderBy(desc(runs.seq))
      .limit(1)
      .get();
  const pushed = newestWith(runs.change);
  const saved = newestWith(runs.checkpoint);
  return {
    name: `signalbox/${ticketId}`,
    head: pushed?.change?.commit ?? null,
    checkpoint: saved && saved.seq > (pushed?.seq ?? 0) ? saved.checkpoint : null,
  };
}
