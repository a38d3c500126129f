/** Whether a run follows a kickback or a failure, which alone lets it propose a lesson. */
import { eq } from "drizzle-orm";
import type { BoardEvent } from "../../../protocol/events.ts";
import type { Setback } from "../../../protocol/lessons.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import { aboutOf, changesOn } from "../changes/queries.ts";
import type { BoardContext } from "../context.ts";
import { events } from "../events/schema.ts";
import type { JobRow, RunRow } from "../ledger/schema.ts";
import { allColumns } from "../tickets/columns.ts";

export function setbackBefore(
  ctx: BoardContext,
  job: JobRow,
  newestFirst: RunRow[],
  comments: Comment[],
): Setback | null {
  // A run that was put off or stopped says nothing about the work.
  const last = newestFirst.find(
    ({ agent, state }) => agent === job.agent && state !== "deferred" && state !== "cancelled",
  );
  if (!last) return null;
  if (last.state !== "succeeded") return "failure";
  if (aboutOf(job)) return null;
  if (job.cause.kind === "repair") return "kickback";
  // What follows an agent's question is its answer.
  if (last.report?.outcome === "blocked") return null;

  const isCorrected = comments.some(
    ({ id, author, note }) => id > last.heardCommentId && author.kind === "person" && !note,
  );
  if (isCorrected || wasSentBack(ctx, job)) return "kickback";
  const [change] = changesOn(ctx, job.ticketId);
  return change?.state === "reverted" && (change.endedAt ?? 0) >= last.startedAt ? "failure" : null;
}

function wasSentBack(ctx: BoardContext, { cause, agent, premise }: JobRow): boolean {
  if (premise?.assignee !== agent) return false;
  const event = ctx.db.select().from(events).where(eq(events.seq, cause.eventSeq)).get() as BoardEvent | undefined;
  const move = event?.type === "ticket.changed" && event.data.status;
  if (!move) return false;
  const columns = allColumns(ctx);
  const [from, to] = [move.from, move.to].map((status) => columns.find(({ name }) => name === status)?.role);
  return (from === "review" || from === "done") && (to === "todo" || to === "in-progress");
}
