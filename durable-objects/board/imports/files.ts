/** A file comes before the text that links to it, and is loose until that text is stored. */
import { and, eq, isNull } from "drizzle-orm";
import { signalbox } from "../../../protocol/actors.ts";
import { authorOf } from "../../../protocol/calls.ts";
import type { ImportRecord } from "../../../protocol/imports.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { BoardContext } from "../context.ts";
import { requireRoomOnTicket, storeAttachment } from "../documents/attachments.ts";
import { attachments } from "../documents/schema.ts";
import { requireImport } from "./state.ts";

const importer = { ...signalbox, name: "import" };
const isStray = and(isNull(attachments.ticketId), eq(attachments.author, authorOf(importer)));

export function importFile(ctx: BoardContext, input: Input<"importFile">): Reply<"importFile"> {
  requireImport(ctx);
  return { id: storeAttachment({ ...ctx, actor: importer }, null, input).id };
}

export function adoptFiles(ctx: BoardContext, ticketId: number, { files, author, createdAt }: ImportRecord): void {
  for (const [name, id] of Object.entries(files)) {
    requireRoomOnTicket(ctx, ticketId);
    const adopted = ctx.db
      .update(attachments)
      .set({ ticketId, author, createdAt: Date.parse(createdAt) })
      .where(and(eq(attachments.id, id), isStray))
      .returning()
      .all();
    if (adopted.length === 0)
      throw refuse("conflict", `${name} is gone, since another import of this board has begun.`);
  }
}

/** Those of an import that broke off. */
export const dropStrayFiles = ({ db }: BoardContext) => db.delete(attachments).where(isStray).run();
