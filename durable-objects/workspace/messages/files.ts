import { eq } from "drizzle-orm";
import type { MessageFile } from "../../../protocol/messages.ts";
import { inChunks, joinChunks } from "../../runtime/chunks.ts";
import type { Context } from "../../runtime/context.ts";
import { type FileRow, messageChunks, messageFiles } from "./schema.ts";

export function storeFile({ db }: Context, messageId: number, { name, content }: MessageFile): void {
  const { id } = db.insert(messageFiles).values({ messageId, name, sizeBytes: content.length }).returning().get();
  for (const chunk of inChunks(content)) {
    db.insert(messageChunks)
      .values({ fileId: id, ...chunk })
      .run();
  }
}

export const filesOf = ({ db }: Context, messageId: number) =>
  db.select().from(messageFiles).where(eq(messageFiles.messageId, messageId)).orderBy(messageFiles.id).all();

export function readFile({ db }: Context, { id, name, sizeBytes }: FileRow): MessageFile {
  const chunks = db.select().from(messageChunks).where(eq(messageChunks.fileId, id)).all();
  return { name, content: joinChunks(chunks, sizeBytes) };
}

export function deleteFiles({ db }: Context, files: FileRow[]): void {
  for (const { id } of files) db.delete(messageFiles).where(eq(messageFiles.id, id)).run();
}
