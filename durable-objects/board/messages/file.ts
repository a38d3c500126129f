import { eq } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuseField } from "../../../protocol/refusal.ts";
import { fileSize, inlineCode } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { createAttachment, listAttachments } from "../documents/attachments.ts";
import { columnNamed, columnWithRole } from "../tickets/columns.ts";
import { addComment } from "../tickets/comments.ts";
import { allMembers, findMember, noSuchMember } from "../tickets/members.ts";
import { findTicket, requireTicket } from "../tickets/read.ts";
import { createTicket } from "../tickets/write.ts";
import { filedMessages } from "./schema.ts";

type Order = Input<"fileMessage">;

/** The text and the files are one transaction, so no agent starts on half a message. A repeat changes nothing. */
export function fileMessage(ctx: BoardContext, order: Order): Reply<"fileMessage"> {
  const known = ctx.db.select().from(filedMessages).where(eq(filedMessages.messageId, order.messageId)).get();
  const { ticketId, isComment, filesTaken } = known ?? file(ctx, order);
  return { ticketId, isComment, filesTaken, title: requireTicket(ctx, ticketId).title };
}

function file(ctx: BoardContext, order: Order) {
  const { slug, messageId, title, assignee, wantsOutcomes } = order;
  const thread = order.needsTicket ? requireTicket(ctx, order.ticketId ?? 0) : findTicket(ctx, order.ticketId);
  const room = limits.attachmentsPerTicket - (thread ? listAttachments(ctx, thread).items.length : 0);
  const attachments = order.attachments.slice(0, room);
  const body = [order.body, describeLeftOut(order, attachments.length)].filter(Boolean).join("\n\n");
  const status = order.status ?? columnWithRole(ctx, assignee ? "todo" : "backlog").name;
  const { id } = thread ?? createTicket(ctx, { title, description: body, assignee, status });
  if (thread) addComment(ctx, id, body || title);
  for (const attachment of attachments) createAttachment(ctx, { slug, id, ...attachment });

  const filed = {
    messageId,
    ticketId: id,
    isComment: thread !== undefined,
    filesTaken: attachments.length,
    wantsOutcomes,
  };
  return ctx.db.insert(filedMessages).values(filed).returning().get();
}

function describeLeftOut({ messageId, attachments, otherFiles }: Order, taken: number): string {
  const unattached = attachments.slice(taken).map(({ name, content }) => ({ name, sizeBytes: content.length }));
  const names = [...unattached, ...otherFiles].map(
    ({ name, sizeBytes }) => `${inlineCode(name)} (${fileSize(sizeBytes)})`,
  );
  if (names.length === 0) return "";
  return `More than a ticket takes, and kept with [the message](/messages/${messageId}): ${names.join(", ")}.`;
}

export function checkFiling(ctx: BoardContext, { assignee, status }: Input<"checkFiling">): null {
  if (assignee && !findMember(ctx, assignee)) throw refuseField("assignee", noSuchMember(allMembers(ctx), assignee));
  if (status) columnNamed(ctx, status);
  return null;
}
