/** What on this board waits for a person. A ticket that a job or the merge pipeline has in hand waits for nobody. */
import { desc, eq } from "drizzle-orm";
import type { BoardInbox, InboxItem } from "../../protocol/inbox.ts";
import { limits } from "../../protocol/limits.ts";
import { iso } from "../../protocol/time.ts";
import { excerpt } from "../../protocol/words.ts";
import { countPending, listApprovals } from "./approvals/views.ts";
import { circumstancesOf } from "./changes/circumstances.ts";
import { gate } from "./changes/gate.ts";
import { unmergedOn } from "./changes/queries.ts";
import type { BoardContext } from "./context.ts";
import { heldInInbox } from "./issues/inbox.ts";
import { openJobsOn } from "./ledger/queries.ts";
import { lessonsInInbox } from "./lessons/inbox.ts";
import { readSettings } from "./settings/settings.ts";
import { columnWithRole } from "./tickets/columns.ts";
import { newestComments } from "./tickets/comments.ts";
import { isAgent } from "./tickets/members.ts";
import { listUnreadMentions } from "./tickets/mentions.ts";
import { type TicketRow, tickets } from "./tickets/schema.ts";

const limit = limits.inboxItemsPerKind;

export function readInbox(ctx: BoardContext): BoardInbox {
  const { slug } = readSettings(ctx);
  const parts = [
    approvals(ctx, slug),
    inColumn(ctx, "blocked", (ticket) => ofBlocked(ctx, slug, ticket)),
    inColumn(ctx, "review", (ticket) => ofReview(ctx, slug, ticket)),
    mentions(ctx, slug),
    heldInInbox(ctx, slug),
    lessonsInInbox(ctx, slug),
  ];
  return {
    items: parts.flatMap(({ items }) => items),
    unlisted: parts.reduce((sum, { unlisted }) => sum + unlisted, 0),
  };
}

function approvals(ctx: BoardContext, slug: string): BoardInbox {
  const items = listApprovals(ctx, { slug, state: "pending", limit }).items.map(
    ({ id, title, content, createdAt, expiresAt }): InboxItem => ({
      kind: "approval",
      approvalId: id,
      expiresAt,
      board: slug,
      title,
      detail: excerpt(content),
      since: createdAt,
      path: `/boards/${slug}/approvals/${id}`,
    }),
  );
  return { items: items.toReversed(), unlisted: countPending(ctx) - items.length };
}

function mentions(ctx: BoardContext, slug: string): BoardInbox {
  const { person } = ctx.actor;
  if (person === undefined) return { items: [], unlisted: 0 };
  const { newest, total } = listUnreadMentions(ctx, person, limit);
  const items = newest.map(
    ({ ticket, comment: { id, author, body, createdAt } }): InboxItem => ({
      kind: "mention",
      ...about(slug, ticket),
      commentId: id,
      author: author.name,
      detail: excerpt(body),
      since: iso(createdAt),
    }),
  );
  return { items, unlisted: total - items.length };
}

function inColumn(ctx: BoardContext, role: "blocked" | "review", toItem: (ticket: TicketRow) => InboxItem | null) {
  const { id, ticketCount } = columnWithRole(ctx, role);
  const inOrder = ctx.db.select().from(tickets).where(eq(tickets.columnId, id)).orderBy(desc(tickets.position));
  const newest = inOrder.limit(limit).all();
  const atRest = newest.filter((ticket) => openJobsOn(ctx, ticket.id).length === 0);
  return { items: atRest.flatMap((ticket) => toItem(ticket) ?? []), unlisted: ticketCount - newest.length };
}

const about = (slug: string, { id, title, updatedAt }: TicketRow) => ({
  board: slug,
  ticketId: id,
  title,
  since: iso(updatedAt),
  path: `/boards/${slug}/tickets/${id}`,
});

const lastWord = (ctx: BoardContext, { id }: TicketRow) => excerpt(newestComments(ctx, id, 1)[0]?.body ?? "");

function ofBlocked(ctx: BoardContext, slug: string, ticket: TicketRow): InboxItem {
  const canRetry = isAgent(ctx, ticket.assignee);
  return { kind: "blocked", ...about(slug, ticket), detail: lastWord(ctx, ticket), canRetry };
}

function ofReview(ctx: BoardContext, slug: string, ticket: TicketRow): InboxItem | null {
  const item = { kind: "review" as const, ...about(slug, ticket) };
  const change = unmergedOn(ctx, ticket.id);
  if (!change) {
    const finish = { status: columnWithRole(ctx, "done").name, ifRevision: ticket.revision };
    return { ...item, detail: lastWord(ctx, ticket), merge: null, finish };
  }
  if (change.state !== "open" || !change.isHandedOver) return null;

  const conditions = gate(change, circumstancesOf(ctx, change));
  // Even what any person may pass, such as a protected path, is for them to look at first.
  const against = conditions.filter(({ met, passedBy }) => !met && passedBy !== "time");
  const told = against.length > 0 ? against : conditions.filter(({ kind }) => kind !== "mergeable");
  return {
    ...item,
    detail: excerpt(told.map(({ message }) => message).join(" · ")),
    merge: against.length > 0 ? null : { id: change.id, commit: change.head },
    finish: null,
  };
}
