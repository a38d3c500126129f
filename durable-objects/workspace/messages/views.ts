import { and, desc, eq, lt } from "drizzle-orm";
import { boardsOf, maySee } from "../../../protocol/actors.ts";
import type { Message } from "../../../protocol/messages.ts";
import type { Input } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { iso } from "../../../protocol/time.ts";
import { excerpt } from "../../../protocol/words.ts";
import type { Context } from "../../runtime/context.ts";
import { isAmong } from "../../runtime/sql.ts";
import { filesOf, readFile } from "./files.ts";
import { type MessageRow, messages } from "./schema.ts";

export function showMessage(ctx: Context, row: MessageRow): Message {
  const { id, source, state, reason, board, ticketId, trusted, unreadable, sender, recipients, subject, decidedBy } =
    row;
  return {
    ...{ id, source, state, reason, board, ticketId, trusted, unreadable, sender, recipients, subject, decidedBy },
    excerpt: excerpt(row.text),
    files: filesOf(ctx, id).map(({ messageId: _, ...file }) => file),
    receivedAt: iso(row.receivedAt),
  };
}

export const findMessage = ({ db }: Context, id: number) => db.select().from(messages).where(eq(messages.id, id)).get();

export function requireMessage(ctx: Context, id: number): MessageRow {
  const row = findMessage(ctx, id);
  if (!row || !maySee(ctx.actor, row.board)) throw refuse("not-found", `There is no message ${id}.`);
  return row;
}

export const updateMessage = ({ db }: Context, id: number, changes: Partial<MessageRow>) =>
  db.update(messages).set(changes).where(eq(messages.id, id)).returning().get();

export function isVisible({ actor }: Context) {
  const boards = boardsOf(actor);
  return boards ? isAmong(messages.board, boards) : undefined;
}

export function listMessages(ctx: Context, input: Input<"listMessages">) {
  const { state, board, cursor, limit } = input;
  const isWanted = and(
    isVisible(ctx),
    state && eq(messages.state, state),
    board === undefined ? undefined : eq(messages.board, board),
    cursor === undefined ? undefined : lt(messages.id, numberInCursor(cursor)),
  );
  const rows = ctx.db
    .select()
    .from(messages)
    .where(isWanted)
    .orderBy(desc(messages.id))
    .limit(limit + 1)
    .all();
  return toPage(
    rows,
    input,
    ({ id }) => id,
    (row) => showMessage(ctx, row),
  );
}

export function getMessage(ctx: Context, { id }: Input<"getMessage">) {
  const row = requireMessage(ctx, id);
  return { ...showMessage(ctx, row), text: row.text };
}

export function getMessageFile(ctx: Context, { id, fileId }: Input<"getMessageFile">) {
  const file = filesOf(ctx, requireMessage(ctx, id).id).find((each) => each.id === fileId);
  if (!file) throw refuse("not-found", `Message ${id} has no file ${fileId}.`);
  return readFile(ctx, file);
}
