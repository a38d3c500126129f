/** What keeps a ticket from slipping past a stage, and on to the code, without a person's say. */
import { refuse } from "../../../protocol/refusal.ts";
import { sameName } from "../../../protocol/words.ts";
import type { Stage } from "../../../protocol/workflow.ts";
import { latestAbout } from "../approvals/approvals.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { newestJobOn } from "../ledger/queries.ts";
import type { JobRow } from "../ledger/schema.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { editTicket } from "../tickets/write.ts";
import { aboutDocument } from "./approved.ts";
import { allStages, stagesOfAutomation } from "./stages.ts";

/** The stage from which that job of its writer took the ticket to Blocked. */
export function stageLeftBy(ctx: BoardContext, ticket: TicketRow, job: JobRow | undefined): Stage | undefined {
  if (!job || roleOf(ctx, ticket) !== "blocked") return undefined;
  return stagesOfAutomation(ctx, job.cause.automationId).find(
    ({ enabled, document: name }) =>
      enabled && latestAbout(ctx, aboutDocument({ id: ticket.id, name }))?.state !== "approved",
  );
}

/** In Blocked, a comment would start the assignee, which has no approved text to work from yet. */
export function returnToStage(ctx: BoardContext, { ticketId, actor, data }: FreshEvent<"comment.added">): void {
  const ticket = actor.kind === "person" && !data.note && findTicket(ctx, ticketId);
  const stage = ticket && stageLeftBy(ctx, ticket, newestJobOn(ctx, ticket.id));
  if (ticket && stage) editTicket(ctx, ticket, { status: stage.column });
}

export function refuseAgentsMove(ctx: BoardContext, { ticketId, actor, data }: FreshEvent<"ticket.changed">): void {
  const from = actor.run && data.status?.from;
  const stage = from && allStages(ctx).find(({ enabled, column }) => enabled && sameName(column, from));
  if (!stage) return;
  throw refuse(
    "forbidden",
    `Ticket #${ticketId} leaves ${from} when a person approves its ${stage.document}. Finish with your report instead.`,
  );
}
