import { and, eq, gte, inArray, isNotNull, type SQL } from "drizzle-orm";
import type { AgentBrief } from "../../../protocol/leases.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Profile } from "../../../protocol/members.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import { isoOrNull } from "../../../protocol/time.ts";
import { shorten } from "../../../protocol/words.ts";
import { evidenceOf, ofHead } from "../changes/gate.ts";
import { changeOf } from "../changes/jobs.ts";
import { aboutOf, changesOn, isUnmerged } from "../changes/queries.ts";
import { attachmentsToGive } from "../documents/attachments.ts";
import { documentsOn } from "../documents/documents.ts";
import { notebookOf } from "../documents/notebooks.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { failedStates, newestRuns, runsOf } from "../ledger/queries.ts";
import { type JobRow, type RunRow, runs } from "../ledger/schema.ts";
import { recallLessons } from "../lessons/recall.ts";
import { readSettings } from "../settings/settings.ts";
import { countComments, newestComments } from "../tickets/comments.ts";
import { profileOf } from "../tickets/members.ts";
import { showTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { approvedOn } from "../workflow/approved.ts";
import { draftFor } from "../workflow/draft.ts";
import { stageOf } from "../workflow/stages.ts";
import { setbackBefore } from "./setback.ts";
import { noSteering, steeringFor } from "./steering.ts";

export const RUNS_TO_RECALL = 20;
/** A conversation that ended like this would end the same way again. */
const deadEnds = new Set(["prompt-too-long", "refused", "bad-request"]);

/** What an automation sets for one job. */
export interface AgentInput {
  profile: Partial<Profile>;
  env: AgentBrief["env"];
}

export function makeBrief(ctx: LedgerContext, job: JobRow, ticket: TicketRow | undefined, runner: string): AgentBrief {
  const input = job.input as Partial<AgentInput> | null;
  const review = reviewFor(ctx, job);
  const comments = ticket ? commentsThatFit(ctx, ticket.id) : [];
  // Without a ticket, all that a run has to go on is the job's own earlier runs.
  const history = ticket ? eq(runs.ticketId, ticket.id) : runsOf(job);
  const recent = newestRuns(ctx, history, RUNS_TO_RECALL);
  const previous = recent.find((run) => run.agent === job.agent);
  const steering = ticket ? steeringFor(ctx, job, ticket, comments, recent) : noSteering;
  const toRespondTo = comments.filter(({ id }) => steering.commentIds.includes(id));
  const draft = ticket && !review ? draftFor(ctx, job, ticket, toRespondTo) : null;
  const profile: Profile = { ...profileOf(ctx, job.agent), ...input?.profile };
  // No code is written before its documents are approved, whatever a profile allows.
  const isBeforeCode = draft || (ticket && stageOf(ctx, ticket));
  if (review || (isBeforeCode && profile.access === "write")) profile.access = "read-only";
  return {
    kind: "agent",
    boardName: readSettings(ctx).name,
    profile,
    env: input?.env ?? {},
    ticket: ticket ? showTicket(ctx, ticket) : null,
    comments,
    omittedComments: ticket ? countComments(ctx, ticket.id) - comments.length : 0,
    // A document that is not written yet is work to be done, whatever the comments ask.
    steering: draft?.current === null ? { ...steering, onlyComments: false } : steering,
    documents: ticket ? documentsOn(ctx, ticket.id) : [],
    approvedDocuments: ticket ? approvedOn(ctx, ticket.id) : [],
    draft,
    attachmentIds: ticket
      ? attachmentsToGive(ctx, ticket.id, [
          ticket.description,
          ticket.acceptanceCriteria,
          ...comments.map(({ body }) => body),
        ])
      : [],
    notebook: notebookOf(ctx, job.agent ?? ""),
    lessons: recallLessons(ctx, job, ticket, comments),
    setback: setbackBefore(ctx, job, recent, steering),
    cause: job.cause,
    context: job.context,
    previousRun: previous ? recall(previous) : null,
    failures: profile.seesFailures ? latestFailures(ctx) : [],
    review,
    conversation: review ? null : conversationToResume(recent, job.agent, runner),
    branch: branchOf(ctx, job, history),
  };
}

function reviewFor(ctx: LedgerContext, job: JobRow): AgentBrief["review"] {
  if (!aboutOf(job)) return null;
  const change = changeOf(ctx, job);
  const preview = ofHead(change, change.preview);
  return {
    commit: change.head,
    evidence: evidenceOf(change),
    ciReport: ofHead(change, change.pull)?.ciReport ?? null,
    previewUrl: preview?.isReady ? preview.url : null,
    earlier: change.review,
  };
}

function latestFailures(ctx: LedgerContext): AgentBrief["failures"] {
  const failed = newestRuns(ctx, inArray(runs.state, failedStates), RUNS_TO_RECALL);
  return failed.map(({ id, ticketId, agent, state, reason, summary, endedAt }) => ({
    ...{ id, ticketId, agent, state, reason },
    summary: summary && shorten(summary, limits.reasonChars),
    endedAt: isoOrNull(endedAt),
  }));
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
  // Checks and reviews change nothing that the conversation knows.
  for (const run of newestFirst.filter((run) => run.agent !== null && !run.report?.verdict)) {
    if (run.agent !== agent || run.runner !== runner || deadEnds.has(run.reason ?? "")) return null;
    if (run.sessionId) return { sessionId: run.sessionId, heardCommentId: run.heardCommentId };
  }
  return null;
}

/** Only commits that were reported under a live fence, since a late report stores none. */
function branchOf(ctx: LedgerContext, { id, ticketId }: JobRow, history: SQL | undefined): AgentBrief["branch"] {
  const all = changesOn(ctx, ticketId);
  const change = all.find(isUnmerged);
  // What came before the end of the last change belongs to that one.
  const since = all.find(({ endedAt }) => endedAt !== null)?.endedAt ?? 0;
  const newestWith = (column: typeof runs.change | typeof runs.checkpoint) =>
    newestRuns(ctx, and(history, isNotNull(column), gte(runs.startedAt, since)), 1)[0];
  const [pushed, saved] = [newestWith(runs.change), newestWith(runs.checkpoint)];
  const fresh = ticketId === null ? `job-${id}` : all.length === 0 ? ticketId : `${ticketId}-${all.length + 1}`;
  return {
    name: change?.branch ?? `signalbox/${fresh}`,
    head: change?.head ?? null,
    last: newestRuns(ctx, and(history, isNotNull(runs.change)), 1)[0]?.change ?? null,
    checkpoint: saved && saved.seq > (pushed?.seq ?? 0) ? saved.checkpoint : null,
  };
}
