/** What waits for the person. The inbox says what that is; these rules say how soon. */

import type { Section } from "../../protocol/briefing.ts";
import type { InboxItem } from "../../protocol/inbox.ts";
import { limits } from "../../protocol/limits.ts";
import type { Priority } from "../../protocol/tickets.ts";
import { DAY, dayOf, HOUR, iso } from "../../protocol/time.ts";
import { aboutTicket, type Draft, distance, type Known } from "./draft.ts";

const EXPIRES_SOON_MS = 4 * HOUR;

const sections: Record<"blocked" | "review", Record<Priority, Section>> = {
  blocked: { critical: "urgent", high: "urgent", normal: "today", low: "week" },
  review: { critical: "urgent", high: "today", normal: "today", low: "week" },
};

export function* waiting(known: Known): Generator<Draft> {
  yield* known.inbox.items.flatMap((item) => ofItem(known, item) ?? []);
  // Nothing says which they are, so each day's is a new one, and no mark can hide a later backlog.
  const occurrence = [dayOf(known.now)];
  for (const { board, count } of known.inbox.unlisted) {
    yield {
      ...{ kind: "unlisted", board, occurrence, section: "today", path: board ? `/boards/${board}` : "/alerts" },
      title: `${count} more ${board ? "on the board" : "in Alerts"}`,
      reason: "More waits there than the inbox lists",
    };
  }
}

function ofItem(known: Known, item: InboxItem): Draft | null {
  const { kind, board, title, detail, since, path } = item;
  const about = { kind, board, title, detail, since, path };
  switch (item.kind) {
    case "alert":
      return null;
    case "approval":
      return {
        ...{ ...about, occurrence: [item.approvalId], dueAt: item.expiresAt },
        section: Date.parse(item.expiresAt) - known.now <= EXPIRES_SOON_MS ? "urgent" : "today",
        reason: `Waits for approval, and expires in ${distance(known, item.expiresAt)}`,
      };
    case "mention":
      return {
        ...{ ...about, ...aboutTicket(item.board, { id: item.ticketId, title }) },
        ...{ occurrence: [item.commentId], section: "today" },
        reason: `${item.author} mentioned you ${distance(known, since)} ago`,
      };
    case "lesson": {
      const dueAt = iso(Date.parse(since) + limits.lessonProposalDays * DAY);
      return {
        ...{ ...about, occurrence: [item.lessonId, since], dueAt },
        section: Date.parse(dueAt) - known.now <= DAY ? "today" : "week",
        reason: `A proposed lesson, dropped in ${distance(known, dueAt)} unless you answer`,
      };
    }
    case "held":
      return {
        ...{ ...about, ...aboutTicket(item.board, { id: item.ticketId, title }) },
        ...{ occurrence: [item.ticketId, since, item.count], section: "today" },
        reason: `A comment on its issue has been held for ${distance(known, since)}`,
      };
    case "messages":
      return {
        ...{ ...about, occurrence: [item.state, since, item.count], section: "today" },
        reason: `The oldest arrived ${distance(known, since)} ago`,
      };
    case "publication":
      if (item.publicationId === null) return null;
      return {
        ...{
          ...about,
          occurrence: [item.publicationId, since],
          section: item.state === "pending" ? "today" : "urgent",
        },
        reason: `Has waited ${distance(known, since)} for an answer`,
      };
    case "promotion":
      return { ...about, occurrence: [item.lessonId], section: "week", reason: "A lesson that keeps recurring" };
    case "blocked":
    case "review":
      return ofTicket(known, item);
  }
}

function ofTicket(known: Known, item: Extract<InboxItem, { kind: "blocked" | "review" }>): Draft | null {
  const { kind, board, ticketId: id, title, detail } = item;
  const ticket = known.boards.find(({ slug }) => slug === board)?.waiting.find((each) => each.id === id);
  if (!ticket) return null;
  const { priority, arrival, commit } = ticket;
  const state = item.kind === "blocked" ? "Blocked" : item.merge ? "Ready to merge" : "In review";
  return {
    ...{ kind, ...aboutTicket(board, { id, title }), detail, since: arrival.at },
    occurrence: [id, arrival.seq, kind === "review" ? commit : null],
    section: sections[kind][priority],
    reason: `${state} for ${distance(known, arrival.at)}${priority === "normal" ? "" : `, with ${priority} priority`}`,
  };
}
