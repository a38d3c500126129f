/** A person steps in when agents' work does not go on, or go right, without them. Accepting finished work is not that. */
import { StepIn } from "../../../protocol/insight.ts";
import { requireChange } from "../changes/queries.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { roleOfStatus, sendsBack } from "../tickets/columns.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import { addToDay } from "./days.ts";
import { agentRanOn, markAided } from "./tickets.ts";

function kindOf(ctx: BoardContext, event: FreshEvent): StepIn | null {
  const ticket = findTicket(ctx, event.ticketId);
  const onAgentsWork = (kind: StepIn) => (ticket && agentRanOn(ctx, ticket.id) ? kind : null);
  switch (event.type) {
    case "comment.added":
      return event.data.note || (ticket && roleOf(ctx, ticket) === "done") ? null : onAgentsWork("commented");
    case "job.retried":
      return onAgentsWork("retried");
    case "job.ended":
      return event.data.state === "cancelled" ? "stopped" : null;
    case "ticket.changed": {
      const [from, to] = [roleOfStatus(ctx, event.data.status?.from), roleOfStatus(ctx, event.data.status?.to)];
      if (from === "blocked") return onAgentsWork("unblocked");
      return sendsBack(from, to) ? onAgentsWork("sent-back") : null;
    }
    case "change.closed":
      return "sent-back";
    case "approval.ended":
      return event.data.state === "approved" || event.data.state === "rejected" ? "answered" : null;
    case "brake.released":
      return "released";
    case "change.requested":
      return event.data.passed.length > 0 ? "overrode" : null;
    case "change.updated":
      return requireChange(ctx, event.data.changeId).state === "reverting" ? "reverted" : null;
    default:
      return null;
  }
}

const graver = (one: StepIn, other: StepIn) =>
  StepIn.options.indexOf(one) < StepIn.options.indexOf(other) ? one : other;

/** One request counts once for each ticket, however many events it appended. */
export function countStepIns(ctx: BoardContext): void {
  const byTicket = new Map<number | null, StepIn>();
  for (const event of ctx.events) {
    const kind = event.actor.kind === "person" && kindOf(ctx, event);
    if (kind) byTicket.set(event.ticketId, graver(kind, byTicket.get(event.ticketId) ?? kind));
  }
  if (byTicket.size === 0) return;
  for (const ticketId of byTicket.keys()) if (ticketId !== null) markAided(ctx, ticketId);
  addToDay(ctx, ctx.now, { stepIns: [...byTicket.values()].map((kind) => ({ kind, count: 1 })) });
}
