/** What is new about a ticket. A trigger that stands for a state fires once for each piece of news, and never again. */

import type { Automation } from "../../../protocol/automations.ts";
import { rowsBy } from "../../runtime/prepared.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { findTicket } from "../tickets/read.ts";
import { isWaking } from "../tickets/schedule.ts";
import { isToOthers } from "./edges.ts";
import { type Occasion, occasionOf } from "./occasion.ts";
import { type MarkRow, marks } from "./schema.ts";

const byTicket = rowsBy(marks, marks.ticketId);

export const readMark = (ctx: BoardContext, ticketId: number) => byTicket(ctx, ticketId)[0];

export function writeMark({ db }: BoardContext, ticketId: number, mark: Partial<MarkRow>): void {
  db.insert(marks)
    .values({ ticketId, ...mark })
    .onConflictDoUpdate({ target: marks.ticketId, set: mark })
    .run();
}

/** Notes what the event brings, and returns the tickets whose standing it may have changed. */
export function noteNews(ctx: BoardContext, event: FreshEvent): number[] {
  const ticket = findTicket(ctx, event.ticketId);
  const news = ticket && newsIn(ctx, ticket.id, event);
  if (ticket && news) writeMark(ctx, ticket.id, news);

  const parents = parentsTold(event, ticket?.parentId ?? null).filter((id) => findTicket(ctx, id)) as number[];
  for (const id of parents) writeMark(ctx, id, { children: occasionOf(event, "sub-tickets") });
  return ticket && (news || event.type === "ticket.changed") ? [ticket.id, ...parents] : parents;
}

export const isTouch = (ctx: BoardContext, event: FreshEvent<"comment.added">) =>
  event.actor.kind === "person" && !event.data.note && !isToOthers(ctx, event);

function newsIn(ctx: BoardContext, ticketId: number, event: FreshEvent): Partial<MarkRow> | undefined {
  const isPersons = event.actor.kind === "person";
  if (event.type === "ticket.created") return { arrival: occasionOf(event, "assigned") };
  if (event.type === "comment.added" && isTouch(ctx, event)) {
    return { touch: { ...occasionOf(event, "comment"), commentId: event.data.commentId } };
  }
  if (event.type !== "ticket.changed") return undefined;

  if (isWaking(event)) {
    // It is as much a person's request as putting it to sleep was.
    const byPerson = readMark(ctx, ticketId)?.arrival?.lineage.byPerson ?? false;
    return { arrival: { ...occasionOf(event, "woke"), lineage: { depth: 0, byPerson } } };
  }
  const { fields, assignee, status } = event.data;
  if (assignee || status) return { arrival: occasionOf(event, assignee ? "assigned" : "moved") };
  const isReworded = fields.includes("title") || fields.includes("description");
  return isPersons && isReworded ? { touch: occasionOf(event, "edited") } : undefined;
}

function parentsTold(event: FreshEvent, parentId: number | null): (number | null)[] {
  if (event.type === "ticket.created") return [parentId];
  if (event.type === "ticket.deleted") return [event.data.parentId];
  if (event.type !== "ticket.changed") return [];
  if (event.data.parentId) return [event.data.parentId.from, event.data.parentId.to];
  return event.data.status ? [parentId] : [];
}

/** The news that an automation has not yet acted on. A person's new words are news only to an agent. */
export function unhandledNews({ id, trigger, actions }: Automation, mark: MarkRow | undefined): Occasion | undefined {
  const { arrival, touch, children, handled = [] } = mark ?? {};
  const isTouched = actions.some(({ type }) => type === "runAgent") && (touch?.seq ?? 0) > (arrival?.seq ?? 0);
  const news = trigger.type === "subTicketStatus" ? children : isTouched ? touch : arrival;
  return news && news.seq > (new Map(handled).get(id) ?? 0) ? news : undefined;
}
