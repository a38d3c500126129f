/** The one way in. A message is stored whole, with its files, before its source hears anything, or not at all. */

import { and, eq, gt, sql } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { IncomingMessage } from "../../../protocol/messages.ts";
import type { Reply } from "../../../protocol/operations.ts";
import { type ProblemName, type Refusal, refuse } from "../../../protocol/refusal.ts";
import { HOUR } from "../../../protocol/time.ts";
import { fileSize, shorten } from "../../../protocol/words.ts";
import type { Context } from "../../runtime/context.ts";
import { countRows } from "../../runtime/sql.ts";
import { askClassifier } from "./classifier.ts";
import { storeFile } from "./files.ts";
import { claimRoom, forgetOldMessages } from "./room.ts";
import { route } from "./route.ts";
import { rulesOfAllBoards } from "./rules.ts";
import { type MessageRow, messages } from "./schema.ts";
import { findThread, joinThread, keyOf } from "./threads.ts";
import { tidy } from "./tidy.ts";
import { noteTraffic } from "./traffic.ts";

const receipt = ({ id, state, reason, board, trusted }: MessageRow, isRepeat: boolean, isReply: boolean) => {
  return { id, state, reason, board, trusted, isRepeat, isReply };
};

export function receiveMessage(ctx: Context, incoming: IncomingMessage): Reply<"receiveMessage"> | Refusal {
  const { source, unreadable } = incoming;
  // With the sender in the key, a stranger who knows a message's id cannot have that message taken for a repeat.
  const deliveryKey = keyOf(
    source,
    JSON.stringify([incoming.deliveryId, incoming.sender.address, incoming.sender.verified]),
  );
  const known = ctx.db.select().from(messages).where(eq(messages.deliveryKey, deliveryKey)).get();
  if (known) return receipt(known, true, false);

  function turnAway(problem: ProblemName, why: string): Refusal {
    noteTraffic(ctx, source, "lastError", `A message was refused. ${why}`);
    return refuse(problem, why);
  }
  const { fields, files, sizeBytes } = tidy(incoming);
  if (sizeBytes > limits.messageBytes || files.length > limits.filesPerMessage) {
    return turnAway(
      "too-large",
      `A message may have ${fileSize(limits.messageBytes)} in ${limits.filesPerMessage} files at most.`,
    );
  }

  const thread = findThread(ctx, fields.threadKeys);
  const routed = route(incoming, {
    boards: rulesOfAllBoards(ctx),
    threadBoard: thread?.board,
    trustedLately: countTrustedLately(ctx, fields.sender.address),
  });
  const verdict: Pick<MessageRow, "state" | "reason" | "board" | "trusted"> =
    unreadable === undefined
      ? { ...routed, state: routed.trusted ? "filing" : "waiting" }
      : { ...routed, state: "dead", reason: shorten(`It could not be read: ${unreadable}`, limits.reasonChars) };
  forgetOldMessages(ctx);
  if (!claimRoom(ctx, verdict.trusted, sizeBytes)) {
    return turnAway("unavailable", "Too many messages wait to be read here. Send it again later.");
  }

  const times = { receivedAt: ctx.now, nextAttemptAt: ctx.now };
  const message = ctx.db
    .insert(messages)
    .values({
      ...fields,
      ...verdict,
      ...times,
      deliveryKey,
      unreadable: unreadable !== undefined,
      heldBytes: sizeBytes,
    })
    .returning()
    .get();
  for (const file of files) storeFile(ctx, message.id, file);

  const { id, board, state, reason } = message;
  if (state === "filing" && board) joinThread(ctx, message.threadKeys, { board, ticketId: null });
  if (state === "waiting" && !board && !incoming.isAutomatic) askClassifier(ctx, message);
  noteTraffic(ctx, source, state === "dead" ? "lastError" : "lastDelivery", `Message ${id}: ${reason}`);
  return receipt(message, false, thread !== undefined);
}

function countTrustedLately({ db, now }: Context, address: string): number {
  const isTheirs = sql`${messages.sender} ->> 'address' = ${address} collate nocase`;
  return countRows(db, messages, and(gt(messages.receivedAt, now - HOUR), eq(messages.trusted, true), isTheirs));
}
