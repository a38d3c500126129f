/**
 * What is stored is bounded, and nothing that waits for a person is ever thrown away to make room: the newcomer is
 * refused instead. Strangers and listed senders have a shelf each, so that the first cannot crowd out the second.
 */
import { and, count, eq, inArray, isNotNull, lt, sql } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { DAY } from "../../../protocol/time.ts";
import type { Context } from "../../runtime/context.ts";
import { post } from "../../runtime/outbox.ts";
import { highest } from "../../runtime/sql.ts";
import { fullShelves, messages } from "./schema.ts";

type Shelf = typeof fullShelves.$inferSelect.shelf;

const shelfOf = (trusted: boolean): Shelf => (trusted ? "trusted" : "untrusted");
const alertKey = (shelf: Shelf) => `messages-full:${shelf}`;

function fits({ db }: Context, shelf: Shelf, more: { messages: number; bytes: number }): boolean {
  const held = db
    .select({ messages: count(), bytes: sql<number>`total(${messages.heldBytes})` })
    .from(messages)
    .where(and(isNotNull(messages.heldBytes), eq(messages.trusted, shelf === "trusted")))
    .get() ?? { messages: 0, bytes: 0 };
  return held.messages + more.messages <= limits.heldMessages && held.bytes + more.bytes <= limits.heldMessageBytes;
}

/** The first message that finds no room raises an alert. */
export function claimRoom(ctx: Context, trusted: boolean, sizeBytes: number): boolean {
  const shelf = shelfOf(trusted);
  if (fits(ctx, shelf, { messages: 1, bytes: sizeBytes })) return true;

  const isNews = ctx.db.insert(fullShelves).values({ shelf }).onConflictDoNothing().returning().all().length > 0;
  const title = `Messages from ${trusted ? "listed senders" : "strangers"} are being refused`;
  const body = `There is no room for more. Under Messages, deal with ${trusted ? "the files that tickets did not take" : "those that wait"} and the dead letters.`;
  const report = { key: alertKey(shelf), title, body, url: "/messages", skipTriage: true };
  if (isNews) post(ctx, "reportAlerts", { reports: [{ source: "signalbox", severity: "warning", ...report }] });
  return false;
}

/** The alert ends once a message of any size would fit. */
export function noteRoom(ctx: Context): void {
  for (const { shelf } of ctx.db.select().from(fullShelves).all()) {
    if (!fits(ctx, shelf, { messages: 1, bytes: limits.messageBytes })) continue;
    ctx.db.delete(fullShelves).where(eq(fullShelves.shelf, shelf)).run();
    post(ctx, "clearAlert", { board: null, key: alertKey(shelf) });
  }
}

/** Each arrival clears away what has been dealt with long ago, which bounds that with no alarm. */
export function forgetOldMessages({ db, now }: Context): void {
  const isEnded = inArray(messages.state, ["filed", "dismissed"]);
  const isOld = lt(messages.endedAt, now - limits.messageDays * DAY);
  db.delete(messages).where(and(isEnded, isOld)).run();
  db.delete(messages)
    .where(
      and(
        sql`+${messages.state} in ('filed', 'dismissed')`,
        lt(messages.id, highest(db, messages.id) - limits.messagesKept),
      ),
    )
    .run();
}
