import { and, desc, eq, isNull, lt, ne, or, sql } from "drizzle-orm";
import { attachmentsLinked } from "../../../protocol/attachment-links.ts";
import { authorOf } from "../../../protocol/calls.ts";
import type { Attachment } from "../../../protocol/documents.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { shortPage } from "../../../protocol/paging.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { DAY, iso } from "../../../protocol/time.ts";
import { inChunks, joinChunks } from "../../runtime/chunks.ts";
import { isAmong } from "../../runtime/sql.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { readSettings } from "../settings/settings.ts";
import { findComment } from "../tickets/comments.ts";
import { findTicket, requireTicket } from "../tickets/read.ts";
import { type AttachmentRow, attachments, attachmentChunks as chunks } from "./schema.ts";

/** Formats that cannot hold script. What an uploader says of a file's type is never repeated. */
const rasterTypes = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
  ["avif", "image/avif"],
]);

function show(row: AttachmentRow): Attachment {
  const extension = /\.(\w+)$/.exec(row.name.toLowerCase())?.[1] ?? "";
  return { ...row, mediaType: rasterTypes.get(extension) ?? "application/octet-stream", createdAt: iso(row.createdAt) };
}

function requireAttachment({ db }: BoardContext, id: number): AttachmentRow {
  const row = db.select().from(attachments).where(eq(attachments.id, id)).get();
  if (!row) throw refuse("not-found", `This board has no attachment ${id}.`);
  return row;
}

export function listAttachments(ctx: BoardContext, { id, ...input }: Omit<Input<"listAttachments">, "slug">) {
  const onTicket = eq(attachments.ticketId, requireTicket(ctx, id).id);
  return shortPage(ctx.db.select().from(attachments).where(onTicket).orderBy(attachments.id).all().map(show), input);
}

export function requireRoomOnTicket(ctx: BoardContext, id: number): void {
  if (listAttachments(ctx, { id }).items.length >= limits.attachmentsPerTicket) {
    throw refuse("conflict", `A ticket has at most ${limits.attachmentsPerTicket} attachments. Delete one first.`);
  }
}

function requireRoomOnBoard(ctx: BoardContext, sizeBytes: number): void {
  const { usedBytes } = ctx.db.get<{ usedBytes: number }>(
    sql`select total(${attachments.sizeBytes}) as usedBytes from ${attachments}`,
  );
  if (usedBytes + sizeBytes > limits.attachmentBytesPerBoard) {
    const taken = `This board's attachments take ${usedBytes} of their ${limits.attachmentBytesPerBoard} bytes`;
    throw refuse("conflict", `${taken}. Delete some first.`);
  }
}

export function storeAttachment(
  ctx: BoardContext,
  ticketId: number | null,
  { name, content }: Input<"createLooseAttachment">,
): AttachmentRow {
  requireRoomOnBoard(ctx, content.length);
  const row = ctx.db
    .insert(attachments)
    .values({ ticketId, name, sizeBytes: content.length, author: authorOf(ctx.actor), createdAt: ctx.now })
    .returning()
    .get();
  for (const chunk of inChunks(content)) {
    ctx.db
      .insert(chunks)
      .values({ attachmentId: row.id, ...chunk })
      .run();
  }
  return row;
}

export function createAttachment(ctx: BoardContext, input: Input<"createAttachment">): Attachment {
  requireRoomOnTicket(ctx, input.id);
  const row = storeAttachment(ctx, input.id, input);
  appendEvent(ctx, "attachment.added", input.id, { attachmentId: row.id, name: row.name });
  return show(row);
}

const isLoose = isNull(attachments.ticketId);

/** Each upload clears away the abandoned ones, which bounds them with no alarm. */
export function createLooseAttachment(ctx: BoardContext, input: Input<"createLooseAttachment">): Attachment {
  const { looseAttachments, looseAttachmentDays } = limits;
  const isAbandoned = and(isLoose, lt(attachments.createdAt, ctx.now - looseAttachmentDays * DAY));
  ctx.db.delete(attachments).where(isAbandoned).run();
  if (ctx.db.select().from(attachments).where(isLoose).all().length >= looseAttachments) {
    const waiting = `This board has ${looseAttachments} uploads that no ticket links to, each kept for ${looseAttachmentDays} days`;
    throw refuse("conflict", `${waiting}. Attach the file to a ticket instead.`);
  }
  return show(storeAttachment(ctx, null, input));
}

const linkedIn = (ctx: BoardContext, texts: string[]) =>
  isAmong(attachments.id, attachmentsLinked(readSettings(ctx).slug, texts.join("\n")));

/** In the transaction that saves the text, so that no agent can start on it without its images. */
export function adoptAttachments(ctx: BoardContext, event: FreshEvent): void {
  const { ticketId, actor } = event;
  const texts = textsSavedBy(ctx, event).filter((text) => text.includes("/attachments/"));
  if (ticketId === null || texts.length === 0) return;
  for (const { id, name } of ctx.db
    .select()
    .from(attachments)
    .where(and(isLoose, linkedIn(ctx, texts)))
    .all()) {
    requireRoomOnTicket(ctx, ticketId);
    ctx.db.update(attachments).set({ ticketId }).where(eq(attachments.id, id)).run();
    appendEvent({ ...ctx, actor }, "attachment.added", ticketId, { attachmentId: id, name });
  }
}

function textsSavedBy(ctx: BoardContext, event: FreshEvent): string[] {
  if (event.type === "comment.added") return [findComment(ctx, event.data.commentId)?.body ?? ""];
  const isText = (field: string) => field === "description" || field === "acceptanceCriteria";
  if (event.type === "ticket.changed" && !event.data.fields.some(isText)) return [];
  const ticket = findTicket(ctx, event.ticketId);
  return ticket ? [ticket.description, ticket.acceptanceCriteria] : [];
}

/** What an agent is given, newest first: the files that these texts link to, and the ticket's that no agent made. */
export function attachmentsToGive(ctx: BoardContext, ticketId: number, texts: string[]): number[] {
  const wasGiven = and(eq(attachments.ticketId, ticketId), ne(sql`${attachments.author} ->> 'kind'`, "agent"));
  const rows = ctx.db
    .select({ id: attachments.id })
    .from(attachments)
    .where(or(wasGiven, linkedIn(ctx, texts)));
  return rows
    .orderBy(desc(attachments.id))
    .limit(limits.attachmentsPerTicket)
    .all()
    .map(({ id }) => id);
}

export function getAttachmentContent(
  ctx: BoardContext,
  { id }: Input<"getAttachmentContent">,
): Reply<"getAttachmentContent"> {
  const row = requireAttachment(ctx, id);
  const stored = ctx.db.select().from(chunks).where(eq(chunks.attachmentId, id)).all();
  return { ...show(row), content: joinChunks(stored, row.sizeBytes) };
}

export function deleteAttachment(ctx: BoardContext, { id }: Input<"deleteAttachment">): null {
  const { ticketId, name } = requireAttachment(ctx, id);
  ctx.db.delete(attachments).where(eq(attachments.id, id)).run();
  appendEvent(ctx, "attachment.deleted", ticketId, { attachmentId: id, name });
  return null;
}
