/** What keeps a ticket from slipping past a stage, and on to the code, without a person's say. */
import { and, desc, eq, isNotNull, sql } from "drizzle-orm";
import { refuse } from "../../../protocol/refusal.ts";
import type { Stage } from "../../../protocol/workflow.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { events } from "../events/schema.ts";
import { allColumns } from "../tickets/columns.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { editTicket } from "../tickets/write.ts";
import { stageIn, stageOf } from "./stages.ts";

/** The stage from which the ticket came to Blocked, whoever or whatever sent it there. */
export function stageLeftBy(ctx: BoardContext, ticket: TicketRow): Stage | undefined {
  if (roleOf(ctx, ticket) !== "blocked") return undefined;
  const from = sql<number>`${events.data} ->> '$.columnId.from'`;
  const lastMove = ctx.db
    .select({ from })
    .from(events)
    .where(and(eq(events.ticketId, ticket.id), eq(events.type, "ticket.changed"), isNotNull(from)))
    .orderBy(desc(events.seq))
    .limit(1)
    .get();
  const column = allColumns(ctx).find(({ id }) => id === lastMove?.from);
  return column && stageIn(ctx, column.name);
}

/** In Blocked, a comment would start the assignee, which has no approved text to work from yet. */
export function returnToStage(ctx: BoardContext, { ticketId, actor, data }: FreshEvent<"comment.added">): void {
  const ticket = actor.kind === "person" && !data.note && findTicket(ctx, ticketId);
  const stage = ticket && stageLeftBy(ctx, ticket);
  if (ticket && stage) editTicket(ctx, ticket, { status: stage.column });
}

export function refuseAgentsMove(ctx: BoardContext, { ticketId, actor, data }: FreshEvent<"ticket.changed">): void {
  const from = actor.run && data.status?.from;
  const stage = from && stageIn(ctx, from);
  if (!stage) return;
  throw refuse(
    "forbidden",
    `Ticket #${ticketId} leaves ${from} when a person approves its ${stage.document}. Finish with your report instead.`,
  );
}

/** Or a writer could split its ticket up, and have the parts built with no approval. */
export function refuseEarlyStart(ctx: BoardContext, event: FreshEvent<"ticket.created" | "ticket.changed">): void {
  const own = event.actor.run && findTicket(ctx, event.actor.job?.ticketId ?? null);
  const stage = own && stageOf(ctx, own);
  const ticket = stage && (event.type === "ticket.created" || event.data.status) && findTicket(ctx, event.ticketId);
  const role = ticket && roleOf(ctx, ticket);
  if (!own || !stage || (role !== "todo" && role !== "in-progress" && role !== "scheduled")) return;
  throw refuse(
    "forbidden",
    `No work starts from #${own.id} before a person approves its ${stage.document}. Put the ticket in the backlog instead.`,
  );
}
