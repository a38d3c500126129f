/**
 * Carries messages to their boards, each board's in order. This is an errand of its own, and not the outbox, so that
 * the files are read only as they leave, and a refusal becomes a dead letter that a person can deal with by itself.
 */
import { eq, inArray, min } from "drizzle-orm";
import type { Actor } from "../../../protocol/actors.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import type { Result } from "../../../protocol/refusal.ts";
import { HOUR, SECOND } from "../../../protocol/time.ts";
import { shorten } from "../../../protocol/words.ts";
import type { Context } from "../../runtime/context.ts";
import type { Errand } from "../../runtime/errands.ts";
import { deleteFiles, filesOf, readFile } from "./files.ts";
import { rememberAsker } from "./outcomes.ts";
import { noteRoom } from "./room.ts";
import { getMessageRules } from "./rules.ts";
import { type FileRow, type MessageRow, messages } from "./schema.ts";
import { findThread, joinThread } from "./threads.ts";
import { noteTraffic } from "./traffic.ts";
import { findMessage, updateMessage } from "./views.ts";
import { actorOf, bodyOf, titleOf } from "./wording.ts";

/** With delays doubling up to an hour, that is about two hours of trying. */
const MAX_ATTEMPTS = 14;

type Order = Input<"fileMessage">;
type Send = (order: Order, actor: Actor) => Promise<Result<unknown>>;

export function filingErrands(ctx: Context, send: Send): Errand<Context>[] {
  const heads = ctx.db
    .select({ id: min(messages.id) })
    .from(messages)
    .where(eq(messages.state, "filing"))
    .groupBy(messages.board);
  const next = ctx.db.select().from(messages).where(inArray(messages.id, heads)).all();
  return next.map((message) => ({
    key: `message:${message.board}`,
    dueAt: message.nextAttemptAt,
    async run() {
      const { order, offered } = prepare(ctx, message);
      const result = await send(order, actorOf(message)).catch(String);
      return (ctx) => {
        // Its board may have been deleted meanwhile.
        if (findMessage(ctx, message.id)?.state !== "filing") return;
        if (typeof result === "string") tryLater(ctx, message, result);
        else if (result.ok) recordFiled(ctx, message, order, offered, result.value as Reply<"fileMessage">);
        else if (result.problem.status >= 500) tryLater(ctx, message, result.problem.detail);
        else bury(ctx, message, `Its board refused it: ${result.problem.detail}`);
      };
    },
  }));
}

function prepare(ctx: Context, message: MessageRow): { order: Order; offered: FileRow[] } {
  const slug = message.board ?? "";
  const files = filesOf(ctx, message.id);
  const offered = files
    .filter(({ sizeBytes }) => sizeBytes <= limits.attachmentBytes)
    .slice(0, limits.attachmentsPerTicket);
  const thread = findThread(ctx, message.threadKeys);
  const { assignee, status } = message.decidedBy
    ? { assignee: message.assignee, status: null }
    : getMessageRules(ctx, { slug });
  const ticketId = message.namedTicketId ?? (thread?.board === slug ? thread.ticketId : null);
  const text = ticketId === null ? message.text : (message.replyText ?? message.text);
  const order = {
    ...{ slug, messageId: message.id, assignee, status, ticketId },
    needsTicket: message.namedTicketId !== null && !message.decidedBy,
    title: titleOf(message),
    body: bodyOf({ ...message, text }),
    otherFiles: files.filter((file) => !offered.includes(file)),
    attachments: offered.map((file) => readFile(ctx, file)),
    wantsOutcomes: message.trusted && message.replyTo !== null,
  };
  return { order, offered };
}

function recordFiled(ctx: Context, message: MessageRow, order: Order, offered: FileRow[], filed: Reply<"fileMessage">) {
  const { ticketId, title, isComment, filesTaken } = filed;
  deleteFiles(ctx, offered.slice(0, filesTaken));
  const heldBytes = filesOf(ctx, message.id).reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) || null;
  updateMessage(ctx, message.id, { state: "filed", ticketId, heldBytes, endedAt: ctx.now });
  joinThread(ctx, message.threadKeys, { board: order.slug, ticketId }, order.ticketId);
  rememberAsker(ctx, message, {
    kind: isComment ? "commented" : "filed",
    board: order.slug,
    ticketId,
    title,
    text: "",
  });
  noteRoom(ctx);
}

function tryLater(ctx: Context, message: MessageRow, error: string): void {
  const attempts = message.attempts + 1;
  const nextAttemptAt = ctx.now + Math.min(SECOND * 2 ** message.attempts, HOUR);
  if (attempts < MAX_ATTEMPTS) updateMessage(ctx, message.id, { attempts, nextAttemptAt });
  else bury(ctx, message, `Its board failed ${attempts} times to take it: ${error}`);
}

function bury(ctx: Context, { id, source }: MessageRow, why: string): void {
  updateMessage(ctx, id, { state: "dead", reason: shorten(why, limits.reasonChars) });
  noteTraffic(ctx, source, "lastError", `Message ${id}: ${why}`);
}
