/** Done means that the work is in the default branch. A person may decide otherwise; an agent or automation may not. */
import type { BoardContext, FreshEvent } from "../context.ts";
import { openJobsOn } from "../ledger/queries.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { editTicket, moveToRole } from "../tickets/write.ts";

function whyNotYet(ctx: BoardContext, ticket: TicketRow): string | null {
  if (ticket.unmergedCommit !== null) return "its change is merged";
  return openJobsOn(ctx, ticket.id).length > 0 ? "its jobs have ended" : null;
}

/** Moves the ticket to Done, or marks it to follow and says what that waits for. */
export function close(ctx: BoardContext, ticket: TicketRow): string | null {
  const why = roleOf(ctx, ticket) === "done" ? null : whyNotYet(ctx, ticket);
  if (why) editTicket(ctx, ticket, { closing: true });
  else moveToRole(ctx, ticket, "done");
  return why;
}

export function finishClosing(
  ctx: BoardContext,
  event: FreshEvent<"job.ended" | "change.merged" | "change.closed">,
): void {
  const ticket = findTicket(ctx, event.ticketId);
  if (!ticket || !(ticket.closing || event.type === "change.merged")) return;
  const isOff = event.type === "change.closed" || (event.type === "job.ended" && event.data.state === "failed");
  if (isOff) editTicket(ctx, ticket, { closing: false });
  else close(ctx, ticket);
}
