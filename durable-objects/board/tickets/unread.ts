/**
 * A ticket is unread while it has news after the reader's mark. The marks are positions in the events, so news writes
 * nothing for anyone, and reading writes nothing unless there was news.
 */
import { eq, inArray, type SQL, sql } from "drizzle-orm";
import { type Author, people, type Role } from "../../../protocol/actors.ts";
import type { EventType } from "../../../protocol/events.ts";
import type { Input } from "../../../protocol/operations.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent, lastSeq } from "../events/events.ts";
import { events } from "../events/schema.ts";
import { readMarks, tickets } from "./schema.ts";

const EVERY_TICKET = 0;

const alwaysNews: EventType[] = ["ticket.created", "comment.added", "document.written", "attachment.added"];

const readerOf = ({ kind, name }: Author) => `${kind}:${name}`;
const marksOf = (reader: Author) => eq(readMarks.reader, readerOf(reader));

/** An agent's own moves are no news, since each one that matters comes with a comment. Nor is a new place in a column. */
function isNewsTo({ kind, name }: Author): SQL {
  return sql`not (${events.actor} ->> 'kind' = ${kind} and ${events.actor} ->> 'name' = ${name}) and (
    ${inArray(events.type, alwaysNews)} or ${events.type} = 'ticket.changed' and (
      ${events.data} ->> '$.assignee.to' = ${name} or
      ${events.actor} ->> 'kind' in ('person', 'integration') and ${events.data} -> 'fields' <> '["position"]'
    )
  )`;
}

function newsOn(reader: Author, ticketId: number | typeof tickets.id): SQL {
  const mark = sql`select coalesce(max(${readMarks.seq}), 0) from ${readMarks}
    where ${marksOf(reader)} and ${readMarks.ticketId} in (${EVERY_TICKET}, ${ticketId})`;
  return sql`select ${events.seq} as seq from ${events}
    where ${events.ticketId} = ${ticketId} and ${events.seq} > (${mark}) and ${isNewsTo(reader)}`;
}

const keepsMarks = (role: Role) => people.some((each) => each === role);

/** A condition on `tickets`. */
export const hasNews = ({ actor }: BoardContext) =>
  keepsMarks(actor.role) ? sql`exists (${newsOn(actor, tickets.id)})` : sql`false`;

function firstNews({ db, actor }: BoardContext, ticketId: number): number | undefined {
  if (!keepsMarks(actor.role) || actor.kind === "system" || actor.kind === "automation") return undefined;
  return db.all<{ seq: number }>(sql`${newsOn(actor, ticketId)} order by 1 limit 1`)[0]?.seq;
}

export const isUnread = (ctx: BoardContext, ticketId: number) => firstNews(ctx, ticketId) !== undefined;

export function markRead(ctx: BoardContext, { id, seq = Infinity }: Omit<Input<"markRead">, "slug">): null {
  const first = firstNews(ctx, id);
  if (first !== undefined && first <= seq) setMark(ctx, id, Math.min(seq, lastSeq(ctx)));
  return null;
}

export function markAllRead(ctx: BoardContext): null {
  ctx.db.delete(readMarks).where(marksOf(ctx.actor)).run();
  setMark(ctx, EVERY_TICKET, lastSeq(ctx));
  return null;
}

function setMark(ctx: BoardContext, ticketId: number, seq: number): void {
  ctx.db
    .insert(readMarks)
    .values({ ticketId, reader: readerOf(ctx.actor), seq })
    .onConflictDoUpdate({ target: [readMarks.ticketId, readMarks.reader], set: { seq } })
    .run();
  appendEvent(ctx, "read.marked", null, { ticketId: ticketId === EVERY_TICKET ? null : ticketId, seq });
}
