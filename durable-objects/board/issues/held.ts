/** Comments that wait for a person to take them up. No operation here is open to an agent. */
import { and, desc, eq, notInArray } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import { iso } from "../../../protocol/time.ts";
import { codeBlock } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { addComment } from "../tickets/comments.ts";
import { requireTicket } from "../tickets/read.ts";
import { activeLinkOf, FROM_GITHUB, linkOf } from "./links.ts";
import { heldComments, type Link } from "./schema.ts";

type Held = typeof heldComments.$inferSelect;

/** The oldest make way. They are still on GitHub. */
export function hold(ctx: BoardContext, { number, ticketId }: Link, comment: Omit<Held, "number">): void {
  const { db } = ctx;
  const onIssue = eq(heldComments.number, number);
  db.insert(heldComments)
    .values({ ...comment, number })
    .onConflictDoNothing()
    .run();
  const newest = db.select({ id: heldComments.id }).from(heldComments).where(onIssue).orderBy(desc(heldComments.id));
  db.delete(heldComments)
    .where(and(onIssue, notInArray(heldComments.id, newest.limit(limits.heldCommentsPerTicket))))
    .run();
  appendEvent(ctx, "issue.updated", ticketId, { number });
}

export function getTicketIssue(ctx: BoardContext, { id }: Input<"getTicketIssue">): Reply<"getTicketIssue"> {
  const link = linkOf(ctx, requireTicket(ctx, id).id);
  if (!link) return { issue: null };
  const { number, url, ticketId, error } = link;
  const rows = ctx.db.select().from(heldComments).where(eq(heldComments.number, number)).orderBy(heldComments.id);
  const held = rows.all().map(({ number: _, createdAt, ...fields }) => ({ ...fields, createdAt: iso(createdAt) }));
  return { issue: { number, url, ticketId, error, active: activeLinkOf(ctx, id) !== undefined, held } };
}

function release(ctx: BoardContext, { id, commentId }: Input<"dismissHeldComment">): Held {
  const number = linkOf(ctx, requireTicket(ctx, id).id)?.number ?? 0;
  const isThis = and(eq(heldComments.id, commentId), eq(heldComments.number, number));
  const held = ctx.db.delete(heldComments).where(isThis).returning().get();
  if (!held) throw refuse("not-found", `Ticket #${id} holds no comment ${commentId}. It may have been dealt with.`);
  appendEvent(ctx, "issue.updated", id, { number });
  return held;
}

/** As code, its mentions call nobody, and the person who accepts it has seen all of it. */
export function acceptHeldComment(ctx: BoardContext, input: Input<"acceptHeldComment">): Comment {
  const { login, body } = release(ctx, input);
  const actor = { ...ctx.actor, credentialId: FROM_GITHUB };
  // A marker in it would make the comment a note.
  const quoted = codeBlock(body.replaceAll("<!--", "<! --"));
  return addComment({ ...ctx, actor }, input.id, `Take up what ${login} wrote on GitHub:\n\n${quoted}`);
}

export function dismissHeldComment(ctx: BoardContext, input: Input<"dismissHeldComment">): null {
  release(ctx, input);
  return null;
}
