/** The actions about a ticket's documents. */
import type { ActionOf } from "../../../../protocol/actions.ts";
import { HOUR } from "../../../../protocol/time.ts";
import type { BoardContext } from "../../context.ts";
import { findLatest, putDocument } from "../../documents/documents.ts";
import { askAboutDocument, withdrawUnlessAmendment } from "../../workflow/approved.ts";
import { describeRelated, findRelated, RELATED_WORK } from "../../workflow/related.ts";
import { isAt, stagesOfAutomation } from "../../workflow/stages.ts";
import { failed, type Result, type Scene, skipped, succeeded, waiting } from "./scene.ts";
import { ticketIn } from "./tickets.ts";

export function addRelatedWork(ctx: BoardContext, { limit }: ActionOf<"addRelatedWork">, scene: Scene): Result {
  const ticket = ticketIn(scene);
  const address = { id: ticket.id, name: RELATED_WORK };
  // A stage fires again for each comment, and a search costs a row for every ticket that shares a word.
  const listedAt = findLatest(ctx, address)?.createdAt ?? 0;
  if (listedAt >= ticket.updatedAt) return succeeded("It is listed already");

  const related = findRelated(ctx, ticket, limit);
  if (related.length === 0) return succeeded("No finished ticket resembles it");
  putDocument(ctx, { ...address, body: related.map((each) => describeRelated(ctx, each)).join("\n\n") });
  return succeeded(`Listed ${related.map(({ id }) => `#${id}`).join(", ")}`);
}

export function awaitDocumentApproval(
  ctx: BoardContext,
  { name, title, expiresHours }: { name: string; title: string; expiresHours: number },
  scene: Scene,
): Result {
  const ticket = ticketIn(scene);
  const address = { id: ticket.id, name };
  const stages = stagesOfAutomation(ctx, ctx.actor.automationId);
  if (stages.length > 0 && !stages.some((stage) => isAt(ctx, ticket, stage))) {
    withdrawUnlessAmendment(ctx, address);
    return { ...skipped("The ticket has left the column"), endsChain: true };
  }
  if (!findLatest(ctx, address)) {
    return failed(`Ticket #${ticket.id} has no document "${name}" to approve. Comment on it to have one written.`);
  }
  const { id, key } = askAboutDocument(ctx, address, title, expiresHours * HOUR);
  return { ...waiting(`approval:${key}`, `Waiting for a person's answer on the ${name}`), approvalId: id };
}
