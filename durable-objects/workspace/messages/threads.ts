import { createHash } from "node:crypto";
import { and, eq, isNull, or } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { MessageSource } from "../../../protocol/messages.ts";
import type { Context } from "../../runtime/context.ts";
import { isAmong, keepNewest } from "../../runtime/sql.ts";
import { threads } from "./schema.ts";

type Thread = { board: string; ticketId: number | null };

/** Of one length, however long the id that a sender made up. */
export const keyOf = (source: MessageSource, id: string) =>
  createHash("sha256").update(`${source}:${id}`).digest("base64url");

/** The thread of the first key that has one. */
export function findThread({ db }: Context, keys: string[]): Thread | undefined {
  const known = db.select().from(threads).where(isAmong(threads.key, keys)).all();
  const inOrder = keys.flatMap((key) => known.filter((thread) => thread.key === key));
  return inOrder.find(({ ticketId }) => ticketId !== null) ?? inOrder[0];
}

/** A key stays with the thread that had it first, unless that thread's ticket is `goneId` or is not made yet. */
export function joinThread({ db }: Context, keys: string[], thread: Thread, goneId: number | null = null): void {
  const isVacant = or(isNull(threads.ticketId), eq(threads.ticketId, goneId ?? 0));
  for (const key of keys) {
    db.insert(threads)
      .values({ key, ...thread })
      .onConflictDoUpdate({
        target: threads.key,
        set: thread,
        setWhere: and(eq(threads.board, thread.board), isVacant),
      })
      .run();
  }
  keepNewest(db, threads, limits.threadKeysKept);
}

/** For a source that has answered: a reply to its answer, which has this id, then finds the ticket too. */
export const extendThread = (ctx: Context, source: MessageSource, id: string, { board, ticketId }: Thread) =>
  joinThread(ctx, [keyOf(source, id)], { board, ticketId });
