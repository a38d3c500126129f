/** What people's acts and words on an issue do to its ticket. */
import { eq } from "drizzle-orm";
import { hash } from "../../../directory/secrets.ts";
import { limits } from "../../../protocol/limits.ts";
import { appendEvent } from "../events/events.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { retryTicket } from "../ledger/controls.ts";
import { openJobsOn } from "../ledger/queries.ts";
import { readSettings } from "../settings/settings.ts";
import { addComment } from "../tickets/comments.ts";
import { isAgent } from "../tickets/members.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { createTicket, editTicket, moveToRole } from "../tickets/write.ts";
import { stageLeftBy } from "../workflow/course.ts";
import { hold } from "./held.ts";
import { asPerson, noteTraffic, updateLink } from "./links.ts";
import { dropUnsent, markSent, queueNotice } from "./posts.ts";
import type { Act, Said } from "./reading.ts";
import { type Link, posts, type Tracker } from "./schema.ts";
import { destinationOf } from "./settings.ts";
import type { Reading } from "./visit.ts";
import { isProgrammed, storable, withoutHidden } from "./wording.ts";

const EDITED_SINCE =
  "This issue was edited around the time that it was labelled, or since, so Signalbox has not taken it up. Read it again, then remove the label and apply it once more.";

export function takeReading(ctx: LedgerContext, tracker: Tracker, before: Link, reading: Reading): void {
  const { acts, heardEventId, comments, isOpen } = reading;
  const link = acts.reduce((now, act) => takeAct(asPerson(ctx, act.login), tracker, now, act, isOpen), before);
  // Comments that were passed over while there was no ticket are the new one's background.
  if (link.ticketId !== before.ticketId && before.heardCommentId > 0) {
    updateLink(ctx, link.number, { heardEventId, heardCommentId: 0, heardCommentAt: 0 });
    return;
  }
  const isClosing = acts.at(-1)?.kind === "closed";
  for (const said of comments) takeComment(ctx, tracker, link, said, isClosing);

  const last = comments.at(-1);
  updateLink(ctx, link.number, { heardEventId, heardCommentId: last?.id, heardCommentAt: last?.createdAt });
}

function takeAct(ctx: LedgerContext, tracker: Tracker, link: Link, act: Act, isOpen: boolean): Link {
  const { number } = link;
  const ticket = findTicket(ctx, link.ticketId);
  const decline = (why: string) => {
    noteTraffic(ctx, "lastError", `${act.login} labelled issue #${number}, but ${why}`);
    return link;
  };

  if (act.kind === "not-allowed") return decline("lacks write access, is a bot, or is not on the list");
  if (act.kind === "edited-since") {
    queueNotice(ctx, number, EDITED_SINCE);
    return decline("its text may have changed since they read it");
  }
  if (act.kind === "labelled") {
    return ticket || isOpen ? takeUp(ctx, tracker, link, act) : decline("it is closed");
  }
  if (!ticket || link.labelledAt === null) return link;

  const isDone = roleOf(ctx, ticket) === "done";
  if (act.kind === "closed" && (isOpen || isDone)) return link;
  appendEvent(ctx, "issue.updated", ticket.id, { number, did: act.kind });
  if (!isDone) moveToRole(ctx, ticket, act.kind === "closed" ? "done" : "backlog");
  if (act.kind === "closed") return link;
  dropUnsent(ctx, eq(posts.number, number));
  return updateLink(ctx, number, { labelledAt: null });
}

function takeUp(ctx: LedgerContext, tracker: Tracker, link: Link, act: Extract<Act, { kind: "labelled" }>): Link {
  const { number } = link;
  const text = {
    title: storable(act.title, limits.titleChars).replace(/\s+/g, " ").trim() || `Issue #${number}`,
    description: storable(withoutHidden(act.body), limits.descriptionChars),
  };
  const textDigest = hash(JSON.stringify(text));
  const known = findTicket(ctx, link.ticketId);
  if (known) wake(ctx, tracker, textDigest === link.textDigest ? known : editTicket(ctx, known, text));
  const { id: ticketId } = known ?? createTicket(ctx, { ...text, ...destinationOf(ctx, tracker) });

  appendEvent(ctx, "issue.updated", ticketId, { number, did: "labelled" });
  noteTraffic(ctx, "lastDelivery", `Issue #${number} ${known ? "woke" : "became"} ticket #${ticketId}`);
  return updateLink(ctx, number, { ticketId, textDigest, labelledAt: link.labelledAt ?? act.at });
}

function wake(ctx: LedgerContext, tracker: Tracker, ticket: TicketRow): void {
  if (openJobsOn(ctx, ticket.id).length > 0) return;
  const destination = destinationOf(ctx, tracker);
  const status = stageLeftBy(ctx, ticket)?.column ?? destination.status;
  const woken = editTicket(ctx, ticket, { status, assignee: ticket.assignee ?? destination.assignee });
  // It was there already, so no automation has anything new to go by.
  if (woken === ticket && roleOf(ctx, ticket) === "todo" && isAgent(ctx, ticket.assignee)) {
    retryTicket(ctx, { slug: readSettings(ctx).slug, id: ticket.id });
  }
}

function takeComment(ctx: LedgerContext, tracker: Tracker, link: Link, said: Said, isClosing: boolean): void {
  const { id, login, url, createdAt, postId } = said;
  if (postId) markSent(ctx, postId, id);
  const isEarlier = createdAt < Math.max(link.labelledAt ?? Infinity, tracker.startedAt);
  // An earlier one of ours may no longer be among the posts.
  if (postId || link.ticketId === null || (isEarlier && isProgrammed(said.body))) return;
  if (!said.isAllowed) {
    hold(ctx, link, { id, login, url, createdAt, body: storable(said.body, limits.heldCommentChars) });
    noteTraffic(ctx, "lastDelivery", `Held a comment by ${login} on issue #${link.number}`);
    return;
  }
  const body = storable(withoutHidden(said.body), limits.commentChars);
  if (body === "" || isProgrammed(said.body)) return;
  addComment(asPerson(ctx, login), link.ticketId, body, isEarlier || isClosing);
  noteTraffic(ctx, "lastDelivery", `Took a comment by ${login} from issue #${link.number}`);
}
