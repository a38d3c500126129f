/** What a board and the publishing queues tell each other. */
import type { Input } from "../../../protocol/operations.ts";
import { post } from "../../runtime/outbox.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { readSettings } from "../settings/settings.ts";
import { addComment } from "../tickets/comments.ts";
import { findTicket } from "../tickets/read.ts";

/** Its reply is never null, so that a message which arrives twice is known and told once. */
export function hearOfPublication(ctx: BoardContext, news: Input<"hearOfPublication">) {
  const { ticketId, publicationId, queue, state, by, note } = news;
  if (!findTicket(ctx, ticketId)) return { hasTicket: false };

  appendEvent(ctx, "publication.changed", ticketId, { publicationId, queue, state, by });
  // As a comment it is in the brief of the ticket's next run, and as a note it starts none.
  if (state === "rejected" && note)
    addComment(ctx, ticketId, `${by.name} rejected item ${publicationId} for ${queue}:\n\n${note}`, true);
  return { hasTicket: true };
}

export function tellQueuesOfHalt(
  ctx: BoardContext,
  { type, data }: FreshEvent<"board.halted" | "board.resumed">,
): void {
  if (data.source !== "person") return;
  post(ctx, "hearOfBoardHalt", { slug: readSettings(ctx).slug, isHalted: type === "board.halted" });
}
