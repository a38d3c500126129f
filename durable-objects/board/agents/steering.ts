/**
 * What a run is asked to respond to. A comment gets there only past three tests, each of which keeps a program's words
 * out by itself: a person wrote it, it is not marked as a note, and it is newer than the agent's cursor.
 */

import { and, eq, sql } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { onlyAnswers, type Steering } from "../../../protocol/steering.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import { aboutOf } from "../changes/queries.ts";
import type { BoardContext } from "../context.ts";
import { unsettledOn } from "../cycles/store.ts";
import { newestRuns, runsOf } from "../ledger/queries.ts";
import { type JobRow, type RunRow, runs } from "../ledger/schema.ts";
import { columnWithId } from "../tickets/columns.ts";
import { findComment, isSteering, newestComments, steeringSince } from "../tickets/comments.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { inChargeOf } from "../workflow/stages.ts";
import { commentCursors } from "./schema.ts";

export const noSteering: Steering = { commentIds: [], onlyComments: false, cycles: [] };

/** A ticket that was in Todo has work to be done, whatever its comments say. */
export function isOnlyForComments(ctx: BoardContext, job: JobRow): boolean {
  const { premise, agent } = job;
  if (premise?.commentId === undefined) return false;
  const [earlier] = newestRuns(ctx, runsOf(job), 1);
  if (earlier) return earlier.steering?.onlyComments ?? false;
  return premise.assignee !== agent || columnWithId(ctx, premise.columnId).role !== "todo";
}

/** An agent's finished runs on a ticket, but for its reviews, which see comments and answer none. */
export const couldRespond = (ticketId: number, agent: string) =>
  and(
    eq(runs.ticketId, ticketId),
    eq(runs.agent, agent),
    eq(runs.state, "succeeded"),
    sql`${runs.report} ->> 'verdict' is null`,
  );

function cursorOf(ctx: BoardContext, ticketId: number, agent: string): number | undefined {
  const [last] = newestRuns(ctx, couldRespond(ticketId, agent), 1);
  const isIts = and(eq(commentCursors.ticketId, ticketId), eq(commentCursors.agent, agent));
  const kept = ctx.db.select().from(commentCursors).where(isIts).get()?.commentId;
  return last ? Math.max(last.heardCommentId, kept ?? 0) : kept;
}

/** Before a run is removed, or its agent would be asked again about every comment that it has answered. */
export function keepCursor(ctx: BoardContext, { ticketId, agent }: RunRow): void {
  if (ticketId === null || agent === null || !findTicket(ctx, ticketId)) return;
  const commentId = cursorOf(ctx, ticketId, agent);
  if (!commentId) return;
  const target = [commentCursors.ticketId, commentCursors.agent];
  ctx.db
    .insert(commentCursors)
    .values({ ticketId, agent, commentId })
    .onConflictDoUpdate({ target, set: { commentId } })
    .run();
}

export function steeringFor(
  ctx: BoardContext,
  job: JobRow,
  ticket: TicketRow,
  shown: Comment[],
  recent: RunRow[],
): Steering {
  if (aboutOf(job)) return noSteering;
  const [agent, causeId] = [job.agent ?? "", job.cause.commentId];
  const isOwn = inChargeOf(ctx, ticket) === agent;
  // An agent that a comment calls in does not owe an answer to those before it.
  const cursor = cursorOf(ctx, ticket.id, agent) ?? (isOwn ? 0 : (causeId ?? 1) - 1);
  const taken = new Set(recent.flatMap((run) => (run.state === "succeeded" && run.steering?.commentIds) || []));
  const isAddressed = ({ id, mentions }: Comment) =>
    id === causeId ||
    mentions.includes(agent) ||
    (isOwn && !taken.has(id) && !mentions.some((name) => isAgent(ctx, name)));

  const comments = shown.filter((comment) => isSteering(comment) && comment.id > cursor && isAddressed(comment));
  const cycles = unsettledOn(ctx, ticket.id).filter(
    (cycle) => cycle.agent === agent || (ticket.assignee === agent && cycle.stage === "code"),
  );
  return {
    commentIds: comments.slice(-limits.reportItems).map(({ id }) => id),
    onlyComments: comments.length > 0 && isOnlyForComments(ctx, job),
    cycles: cycles.map(({ id, kind, by, text, directives }) => ({ id, kind, by, text, directives })),
  };
}

/** What a run's record keeps of it. */
export function keepSteering(ctx: BoardContext, ticket: TicketRow, steering: Steering): RunRow["steering"] {
  const { commentIds, onlyComments, cycles } = steering;
  const liveAfterId = newestComments(ctx, ticket.id, 1)[0]?.id ?? 0;
  return { commentIds, onlyComments, cycleIds: cycles.map(({ id }) => id), liveAfterId };
}

/** Those of its brief, and those that it heard while it ran. */
export function commentsGiven(ctx: BoardContext, { ticketId, steering, heardCommentId }: RunRow): Comment[] {
  if (ticketId === null || !steering) return [];
  const live = steeringSince(ctx, ticketId, steering.liveAfterId, limits.reportItems);
  return [
    ...steering.commentIds.flatMap((id) => findComment(ctx, id) ?? []),
    ...live.filter(({ id }) => id <= heardCommentId),
  ];
}

export function onlyAnswered(ctx: BoardContext, run: RunRow): boolean {
  if (!run.steering?.onlyComments) return false;
  const commentIds = commentsGiven(ctx, run).map(({ id }) => id);
  return onlyAnswers({ onlyComments: true, commentIds }, run.report?.responses);
}
