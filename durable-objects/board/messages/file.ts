import { eq } from "drizzle-orm";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuseField } from "../../../protocol/refusal.ts";
import type { BoardContext } from "../context.ts";
import { createAttachment } from "../documents/attachments.ts";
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
  const { ticketId, isComment } = known ?? file(ctx, order);
  return { ticketId, isComment, title: requireTicket(ctx, ticketId).title };
}

function file(ctx: BoardContext, order: Order) {
  const { slug, messageId, title, body, assignee, attachments, wantsOutcomes } = order;
  const thread = order.needsTicket ? requireTicket(ctx, order.ticketId ?? 0) : findTicket(ctx, order.ticketId);
  const status = order.status ?? columnWithRole(ctx, assignee ? "todo" : "backlog").name;
  const { id } = thread ?? createTicket(ctx, { title, description: body, assignee, status });
  if (thread) addComment(ctx, id, body || title);
  for (const attachment of attachments) createAttachment(ctx, { slug, id, ...attachment });

  const filed = { messageId, ticketId: id, isComment: thread !== undefined, wantsOutcomes };
  return ctx.db.insert(filedMessages).values(filed).returning().get();
}

export function checkFiling(ctx: BoardContext, { assignee, status }: Input<"checkFiling">): null {
  if (assignee && !findMember(ctx, assignee)) throw refuseField("assignee", noSuchMember(allMembers(ctx), assignee));
  if (status) columnNamed(ctx, status);
  return null;
}
