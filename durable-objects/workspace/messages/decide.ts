/** What a person does with a message that waits, or with a dead letter. */

import { and, eq, inArray } from "drizzle-orm";
import { requireAccess } from "../../../protocol/actors.ts";
import { authorOf } from "../../../protocol/calls.ts";
import type { Message } from "../../../protocol/messages.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import type { Context } from "../../runtime/context.ts";
import { hasBoard } from "../boards.ts";
import { stopClassifierOn } from "./classifier.ts";
import { deleteFiles, filesOf } from "./files.ts";
import { noteRoom } from "./room.ts";
import { isListed } from "./route.ts";
import { getMessageRules } from "./rules.ts";
import { type MessageRow, messages } from "./schema.ts";
import { requireMessage, showMessage, updateMessage } from "./views.ts";

function requireUndecided(ctx: Context, id: number): MessageRow {
  const message = requireMessage(ctx, id);
  if (message.state === "waiting" || message.state === "dead") return message;
  throw refuse("conflict", `Message ${id} has been dealt with already. ${message.reason}`);
}

const sendOff = (ctx: Context, id: number, changes: Partial<MessageRow>) =>
  showMessage(ctx, updateMessage(ctx, id, { ...changes, state: "filing", attempts: 0, nextAttemptAt: ctx.now }));

export function acceptMessage(ctx: Context, { id, assignee, ...input }: Input<"acceptMessage">): Message {
  const message = requireUndecided(ctx, id);
  const board = input.board ?? message.board;
  if (board === null) throw refuseField("board", "This message is filed under no board. Choose one");
  requireAccess(ctx.actor, board);
  if (!hasBoard(ctx, board)) throw refuseField("board", `There is no board "${board}"`);

  // A ticket's number means something else on another board.
  const namedTicketId = board === message.board ? message.namedTicketId : null;
  const decision = { board, namedTicketId, assignee: assignee ?? null, decidedBy: authorOf(ctx.actor) };
  return sendOff(ctx, id, { ...decision, trusted: false, reason: `${ctx.actor.name} accepted it.` });
}

/** Of a message that has been filed, there is nothing to discard but the files that its ticket did not take. */
export function dismissMessage(ctx: Context, { id }: Input<"dismissMessage">): Message {
  const { state, heldBytes } = requireMessage(ctx, id);
  if (state !== "filed" || heldBytes === null) {
    requireUndecided(ctx, id);
    const decision = { decidedBy: authorOf(ctx.actor), reason: `${ctx.actor.name} dismissed it.`, endedAt: ctx.now };
    updateMessage(ctx, id, { ...decision, state: "dismissed", text: "", replyText: null });
  }
  deleteFiles(ctx, filesOf(ctx, id));
  const emptied = updateMessage(ctx, id, { heldBytes: null });
  noteRoom(ctx);
  return showMessage(ctx, emptied);
}

/** A retry lends no trust: a message goes on only as accepted before, or from a sender who is still on the list. */
export function retryMessage(ctx: Context, { id }: Input<"retryMessage">): Message {
  const { state, board, decidedBy, trusted, unreadable, source, sender } = requireUndecided(ctx, id);
  if (state !== "dead") throw refuse("conflict", `Message ${id} is no dead letter. Accept or dismiss it.`);

  const isStillTrusted = board && trusted && isListed(getMessageRules(ctx, { slug: board }), source, sender);
  if (board && (decidedBy || (isStillTrusted && !unreadable))) {
    return sendOff(ctx, id, { reason: `${ctx.actor.name} had it tried again.` });
  }
  const remedy = unreadable ? "Accept it, and its ticket gets the original as a file" : "Accept it for a board";
  throw refuse("conflict", `Message ${id} would fail again. ${remedy}, or dismiss it.`);
}

/** The board's rules and threads go with its row. What it never got stays, for those who see every board. */
export function forgetMessagesOf(ctx: Context, slug: string): void {
  stopClassifierOn(ctx, slug);
  const isIn = (...states: MessageRow["state"][]) => and(eq(messages.board, slug), inArray(messages.state, states));
  const orphaned = { board: null, reason: `Its board, ${slug}, was deleted.` };
  ctx.db.delete(messages).where(isIn("filed", "dismissed")).run();
  ctx.db.update(messages).set(orphaned).where(isIn("waiting")).run();
  ctx.db
    .update(messages)
    .set({ ...orphaned, state: "dead" })
    .where(isIn("filing", "dead"))
    .run();
}
