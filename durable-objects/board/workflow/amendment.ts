/** A yes to an amended document sends its ticket back to the next stage, whose own document rests on the older text. */
import type { Stage } from "../../../protocol/workflow.ts";
import { requireApproval, withdraw } from "../approvals/approvals.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { findLatest } from "../documents/documents.ts";
import { addComment } from "../tickets/comments.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { editTicket } from "../tickets/write.ts";
import { aboutDocument, approvedSince } from "./approved.ts";
import { stageLeftBy } from "./course.ts";
import { stageOf, stagesAfter } from "./stages.ts";

export function followAmendment(ctx: BoardContext, { data, actor }: FreshEvent<"approval.ended">): void {
  if (data.subject.kind !== "document" || data.state !== "approved") return;
  const { id, key, ticketId, document } = requireApproval(ctx, data.approvalId);
  const ticket = findTicket(ctx, ticketId);
  if (!ticket || !document || approvedSince(ctx, key) !== id) return;
  const later = stagesAfter(ctx, document.name);
  const [next] = later;
  if (!next || !isUnderWayFrom(ctx, ticket, later)) return;

  const asPerson = { ...ctx, actor };
  for (const stage of later) withdraw(ctx, aboutDocument({ id: ticket.id, name: stage.document }));
  editTicket(asPerson, ticket, { status: next.column });
  // As a comment, it also reaches a writer that is at work already.
  const words = `I approved revision ${document.revision} of the ${document.name}. Bring the ${next.document} into line with it.`;
  addComment(asPerson, ticket.id, words);
}

/** A ticket that a person has set aside, or has dragged past the stages, stays where they put it. */
function isUnderWayFrom(ctx: BoardContext, ticket: TicketRow, stages: Stage[]): boolean {
  const at = stageOf(ctx, ticket) ?? stageLeftBy(ctx, ticket);
  if (at) return stages.some(({ document }) => document === at.document);
  const role = roleOf(ctx, ticket);
  const isAtRest = role === "backlog" || role === "scheduled" || role === "done";
  return !isAtRest && stages.some(({ document }) => findLatest(ctx, { id: ticket.id, name: document }));
}
