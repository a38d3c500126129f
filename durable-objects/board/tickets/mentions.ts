/** The mentions that people have not read. They are kept apart, so that the inbox reads no comment that is not in it. */
import { and, desc, eq, lte } from "drizzle-orm";
import { countRows } from "../../runtime/sql.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { isAgent } from "./members.ts";
import { comments, tickets, unreadMentions } from "./schema.ts";

export function noteMentions(ctx: BoardContext, { ticketId, seq, actor, data }: FreshEvent<"comment.added">): void {
  if (ticketId === null) return;
  for (const person of data.mentions.filter((name) => !isAgent(ctx, name))) {
    const latest = { commentId: data.commentId, seq };
    ctx.db
      .insert(unreadMentions)
      .values({ person, ticketId, ...latest })
      .onConflictDoUpdate({ target: [unreadMentions.person, unreadMentions.ticketId], set: latest })
      .run();
  }
  // Whoever answers has read.
  forget(ctx, actor.person, ticketId, seq);
}

export function forgetReadMentions(ctx: BoardContext, { actor, data }: FreshEvent<"read.marked">): void {
  forget(ctx, actor.person, data.ticketId, data.seq);
}

function forget({ db }: BoardContext, person: string | undefined, ticketId: number | null, upToSeq: number): void {
  if (person === undefined) return;
  const onTicket = ticketId === null ? undefined : eq(unreadMentions.ticketId, ticketId);
  db.delete(unreadMentions)
    .where(and(eq(unreadMentions.person, person), onTicket, lte(unreadMentions.seq, upToSeq)))
    .run();
}

/** The latest on each ticket, newest first. */
export function listUnreadMentions({ db }: BoardContext, person: string, limit: number) {
  const theirs = eq(unreadMentions.person, person);
  const newest = db
    .select({ ticket: tickets, comment: comments })
    .from(unreadMentions)
    .innerJoin(comments, eq(comments.id, unreadMentions.commentId))
    .innerJoin(tickets, eq(tickets.id, unreadMentions.ticketId))
    .where(theirs)
    .orderBy(desc(unreadMentions.seq))
    .limit(limit)
    .all();
  return { newest, total: countRows(db, unreadMentions, theirs) };
}
