import { eq, sql } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import type { Attachment } from "../../../protocol/documents.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { wholePage } from "../../../protocol/paging.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { iso } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { requireTicket } from "../tickets/read.ts";
import { type AttachmentRow, attachments, attachmentChunks as chunks } from "./schema.ts";

/** Cloudflare limits a row to 2 MB. */
const CHUNK_BYTES = 1_000_000;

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

export function listAttachments(ctx: BoardContext, { id }: Pick<Input<"listAttachments">, "id">) {
  const onTicket = eq(attachments.ticketId, requireTicket(ctx, id).id);
  return wholePage(ctx.db.select().from(attachments).where(onTicket).orderBy(attachments.id).all().map(show));
}

function requireRoom(ctx: BoardContext, id: number, sizeBytes: number): void {
  if (listAttachments(ctx, { id }).items.length >= limits.attachmentsPerTicket) {
    throw refuse("conflict", `A ticket has at most ${limits.attachmentsPerTicket} attachments. Delete one first.`);
  }
  const { usedBytes } = ctx.db.get<{ usedBytes: number }>(
    sql`select total(${attachments.sizeBytes}) as usedBytes from ${attachments}`,
  );
  if (usedBytes + sizeBytes > limits.attachmentBytesPerBoard) {
    const taken = `This board's attachments take ${usedBytes} of their ${limits.attachmentBytesPerBoard} bytes`;
    throw refuse("conflict", `${taken}. Delete some first.`);
  }
}

export function createAttachment(ctx: BoardContext, { id, name, content }: Input<"createAttachment">): Attachment {
  requireRoom(ctx, id, content.length);
  const row = ctx.db
    .insert(attachments)
    .values({ ticketId: id, name, sizeBytes: content.length, author: authorOf(ctx.actor), createdAt: ctx.now })
    .returning()
    .get();
  for (let offsetBytes = 0; offsetBytes < content.length; offsetBytes += CHUNK_BYTES) {
    const chunk = Buffer.from(content.subarray(offsetBytes, offsetBytes + CHUNK_BYTES));
    ctx.db.insert(chunks).values({ attachmentId: row.id, offsetBytes, content: chunk }).run();
  }
  appendEvent(ctx, "attachment.added", id, { attachmentId: row.id, name });
  return show(row);
}

export function getAttachmentContent(
  ctx: BoardContext,
  { id }: Input<"getAttachmentContent">,
): Reply<"getAttachmentContent"> {
  const row = requireAttachment(ctx, id);
  const content = new Uint8Array(row.sizeBytes);
  for (const chunk of ctx.db.select().from(chunks).where(eq(chunks.attachmentId, id)).all()) {
    content.set(chunk.content, chunk.offsetBytes);
  }
  return { ...show(row), content };
}

export function deleteAttachment(ctx: BoardContext, { id }: Input<"deleteAttachment">): null {
  const { ticketId, name } = requireAttachment(ctx, id);
  ctx.db.delete(attachments).where(eq(attachments.id, id)).run();
  appendEvent(ctx, "attachment.deleted", ticketId, { attachmentId: id, name });
  return null;
}
