/**
 * Takes edits back from what their events recorded. It is an edit like any other: it never overwrites a later one, and
 * it cannot take back what an agent has done in the meantime, so it says so.
 */
import { and, eq, gt, inArray } from "drizzle-orm";
import type { BoardEvent, EventData } from "../../protocol/events.ts";
import type { Input, Reply } from "../../protocol/operations.ts";
import { Refusal, refuse, refuseField } from "../../protocol/refusal.ts";
import { findEvent, isOwn, showEvent } from "./events/events.ts";
import { events } from "./events/schema.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { whyMoot } from "./ledger/premise.ts";
import { findRun, requireJob } from "./ledger/queries.ts";
import { columnWithRole } from "./tickets/columns.ts";
import { findTicket, showTicket } from "./tickets/read.ts";
import type { TicketRow } from "./tickets/schema.ts";
import { editTicket } from "./tickets/write.ts";

type Edit = BoardEvent<"ticket.changed">;
type Outcome = Reply<"undoEdits">["outcomes"][number];

const properties = ["status", "assignee", "priority", "labels"] as const;
const undoable = [...properties, "position"] as const;

export function undoEdits(ctx: LedgerContext, { seqs }: Input<"undoEdits">): Reply<"undoEdits"> {
  const edits = [...new Set(seqs)].sort((one, other) => other - one).map((seq) => requireOwnEdit(ctx, seq));
  return { outcomes: edits.map((edit) => undo(ctx, edit)).reverse() };
}

function requireOwnEdit(ctx: LedgerContext, seq: number): Edit {
  const event = findEvent(ctx, seq);
  if (event?.type !== "ticket.changed" || !undoable.some((field) => field in event.data)) {
    throw refuseField("seqs", `Event ${seq} changed no ticket's place, assignee, priority or labels`);
  }
  if (!isOwn(ctx, event)) throw refuse("forbidden", `Event ${seq} is ${event.actor.name}'s edit. Undo only your own.`);
  return event;
}

function undo(ctx: LedgerContext, edit: Edit): Outcome {
  const ticketId = edit.ticketId ?? 0;
  const kept = (why: string) => ({ ticketId, undone: false, note: `#${ticketId} was left as it is: ${why}.` });
  const ticket = findTicket(ctx, ticketId);
  if (!ticket) return { ticketId, undone: false, note: `#${ticketId} has been deleted.` };

  const since = eventsSince(ctx, ticket, edit);
  const later = since.filter((event) => event.type === "ticket.changed");
  const movesWork = Boolean(edit.data.status ?? edit.data.assignee);
  const start = movesWork ? later.findLast((event) => isStart(ctx, event, ticket)) : undefined;
  const rival = later.findLast((event) => !isOwn(ctx, event) && event !== start && overlap(edit.data, event.data));
  if (rival) return kept(`${rival.actor.name} has changed it since`);

  const shown = showTicket(ctx, ticket);
  const isStarted = start?.data.status?.to === shown.status;
  const unstarted = { ...shown, status: isStarted ? start?.data.status?.from : shown.status };
  const differs = (field: (typeof properties)[number]) =>
    edit.data[field] && String(edit.data[field].to) !== String(unstarted[field]);
  // A place means nothing in another column.
  const placedIn = later.find(({ data }) => data.status)?.data.status?.from ?? shown.status;
  const hasLeft = edit.data.position && !edit.data.status && placedIn !== shown.status;
  if (hasLeft || properties.some(differs)) return kept("you have changed it since");

  const { status, position, assignee, priority, labels } = edit.data;
  try {
    editTicket(ctx, ticket, {
      status: status?.from ?? unstarted.status,
      position: (position ?? (isStarted ? start?.data.position : undefined))?.from,
      assignee: assignee?.from,
      priority: priority?.from,
      labels: labels?.from,
    });
  } catch (error) {
    // Its column or its assignee is gone, which is found before the ticket is written.
    if (error instanceof Refusal) return kept(error.problem.errors?.[0]?.message ?? error.message);
    throw error;
  }
  return { ticketId, undone: true, note: movesWork ? noteOnRuns(ctx, edit, since) : null };
}

function eventsSince({ db }: LedgerContext, { id }: TicketRow, { seq }: Edit): BoardEvent[] {
  const telling = inArray(events.type, ["ticket.changed", "run.started", "run.ended"]);
  const rows = db.select().from(events);
  return rows
    .where(and(eq(events.ticketId, id), gt(events.seq, seq), telling))
    .orderBy(events.seq)
    .all()
    .map(showEvent);
}

/** The move that comes with the start of a run follows from the edit, and is nobody's later decision. */
function isStart(ctx: LedgerContext, { actor, data }: Edit, ticket: TicketRow): boolean {
  const isDispatch = actor.kind === "automation" || (actor.kind === "agent" && actor.name === ticket.assignee);
  return isDispatch && !data.assignee && data.status?.to === columnWithRole(ctx, "in-progress").name;
}

/** A move settles a ticket's place too. An assignment can have led to a move, such as the one to Review. */
function overlap(mine: EventData["ticket.changed"], theirs: EventData["ticket.changed"]): boolean {
  if (theirs.status && (mine.position || mine.assignee)) return true;
  return undoable.some((field) => mine[field] && theirs[field]);
}

function noteOnRuns(ctx: LedgerContext, edit: Edit, since: BoardEvent[]): string | null {
  const started = since.findLast((event) => event.type === "run.started");
  const run = started && findRun(ctx, started.data.runId);
  if (run) {
    const begun = `${run.agent ?? "A job"} had already started on #${edit.ticketId}`;
    const isStopped = run.state === "running" && whyMoot(ctx, requireJob(ctx, run.jobId)) !== null;
    const fate = isStopped ? "is now stopped" : run.state === "running" ? "goes on" : "has ended";
    return `${begun}. Its run ${fate}, and what it did and spent is not undone.`;
  }
  const wasStopped = since.some((event) => event.type === "run.ended" && event.data.state === "cancelled");
  return wasStopped ? `The run on #${edit.ticketId} was already stopped, so its agent needs a new one.` : null;
}
