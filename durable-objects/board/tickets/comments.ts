import { and, desc, eq, gt, lt, type SQL, sql } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import type { TimelineEntry } from "../../../protocol/events.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import { hasBotMarker } from "../../../protocol/steering.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import { iso } from "../../../protocol/time.ts";
import { namesMentioned } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent, pageOfEvents } from "../events/events.ts";
import { allMembers, requireMember } from "./members.ts";
import { requireTicket } from "./read.ts";
import { comments } from "./schema.ts";

const show = (row: typeof comments.$inferSelect): Comment => ({ ...row, createdAt: iso(row.createdAt) });

function select(ctx: BoardContext, where: SQL | undefined, order: SQL, limit: number): Comment[] {
  return ctx.db.select().from(comments).where(where).orderBy(order).limit(limit).all().map(show);
}

const oldestFirst = sql`${comments.id}`;
const pageOf = (found: Comment[], input: { limit: number }) =>
  toPage(
    found,
    input,
    (comment) => comment.id,
    (comment) => comment,
  );

export function addComment(ctx: BoardContext, ticketId: number, body: string, asNote = false): Comment {
  const note = asNote || hasBotMarker(body);
  const mentions = mentionsIn(ctx, body);
  const row = ctx.db
    .insert(comments)
    .values({ ticketId, body, author: authorOf(ctx.actor), mentions, note, createdAt: ctx.now })
    .returning()
    .get();
  appendEvent(ctx, "comment.added", ticketId, { commentId: row.id, note, mentions });
  return show(row);
}

export function mentionsIn(ctx: BoardContext, body: string): string[] {
  const named = namesMentioned(body);
  return named.size === 0 ? [] : allMembers(ctx).flatMap(({ name }) => (named.has(name) ? [name] : []));
}

export function listComments(ctx: BoardContext, input: Input<"listComments">): Reply<"listComments"> {
  const onTicket = eq(comments.ticketId, requireTicket(ctx, input.id).id);
  const afterCursor = gt(comments.id, numberInCursor(input.cursor ?? "0"));
  return pageOf(select(ctx, and(onTicket, afterCursor), oldestFirst, input.limit + 1), input);
}

export function listMentions(ctx: BoardContext, input: Input<"listMentions">): Reply<"listMentions"> {
  const { name } = requireMember(ctx, input.name);
  const naming = sql`mentions <> '[]' and exists (select 1 from json_each(mentions) where value = ${name})`;
  const afterCursor = input.cursor === undefined ? undefined : lt(comments.id, numberInCursor(input.cursor));
  return pageOf(select(ctx, and(naming, afterCursor), desc(comments.id), input.limit + 1), input);
}

export const findComment = (ctx: BoardContext, id: number): Comment | undefined =>
  select(ctx, eq(comments.id, id), oldestFirst, 1)[0];

export const newestComments = (ctx: BoardContext, ticketId: number, limit: number) =>
  select(ctx, eq(comments.ticketId, ticketId), desc(comments.id), limit);

export function countComments({ db }: BoardContext, ticketId: number): number {
  return db.get<{ total: number }>(sql`select count(*) as total from ${comments} where ticket_id = ${ticketId}`).total;
}

export const isSteering = ({ author, note }: Comment) => author.kind === "person" && !note;

/** What people have said to the agent since a given comment. */
export function steeringSince(ctx: BoardContext, ticketId: number, commentId: number, limit = 10): Comment[] {
  const fromPerson = and(eq(comments.note, false), sql`${comments.author} ->> 'kind' = 'person'`);
  return select(ctx, and(eq(comments.ticketId, ticketId), gt(comments.id, commentId), fromPerson), oldestFirst, limit);
}

export function getTimeline(ctx: BoardContext, input: Input<"getTimeline">): Reply<"getTimeline"> {
  const page = pageOfEvents(ctx, input, requireTicket(ctx, input.id).id);
  const items = page.items.map((event): TimelineEntry => {
    if (event.type !== "comment.added" && event.type !== "comment.imported") return event;
    return { ...event, comment: findComment(ctx, event.data.commentId) };
  });
  return { ...page, items };
}
