/** Signalbox's records as KittyClaw would send them. */
import { hash } from "../../../directory/secrets.ts";
import type { Label } from "../../../protocol/boards.ts";
import type { BoardEvent } from "../../../protocol/events.ts";
import type { Member } from "../../../protocol/members.ts";
import type { Comment, Priority, Ticket, TicketDetails } from "../../../protocol/tickets.ts";

/** In the order of KittyClaw's numbers for them, from 0. */
export const priorityNames: Record<Priority, string> = {
  low: "Idea",
  normal: "NiceToHave",
  high: "Required",
  critical: "Critical",
};

/** Labels and members have only names here. A number made from the name can never come to mean another one. */
export const idOf = (name: string) => Number.parseInt(hash(name.toLowerCase()).slice(0, 7), 16);

export const showLabel = ({ name, color }: Label) => ({ id: idOf(name), name, color });

export const showMember = ({ name, displayName }: Member) => ({ id: idOf(name), name: displayName, slug: name });

export const showComment = ({ id, ticketId, body, author, createdAt }: Comment) => ({
  id,
  ticketId,
  content: body,
  author: author.name,
  createdAt,
});

export function showSubTicket({ id, title, status, assignee }: TicketDetails["subTickets"][number]) {
  return { id, title, status, assignedTo: assignee };
}

function showFields(ticket: Ticket, labels: Label[]) {
  const { id, title, description, status, createdAt, updatedAt, parentId } = ticket;
  return {
    ...{ id, title, description, status },
    priority: priorityNames[ticket.priority],
    sortOrder: ticket.position,
    assignedTo: ticket.assignee,
    createdBy: ticket.createdBy.name,
    ...{ createdAt, updatedAt, parentId },
    labels: labels.filter(({ name }) => ticket.labels.includes(name)).map(showLabel),
  };
}

/** As the answer to a write, which has no history. */
export const showTicket = (ticket: Ticket, labels: Label[]) => ({
  ...showFields(ticket, labels),
  comments: [],
  activities: [],
  subTickets: [],
});

export const showSummary = ({ details, ...ticket }: Ticket & { details?: TicketDetails }, labels: Label[]) => ({
  ...showFields(ticket, labels),
  subTickets: details?.subTickets.map(showSubTicket),
  commentCount: details?.commentCount,
  lastActivityAt: details?.lastEventAt,
  dueDate: null,
});

export function showActivities(event: BoardEvent) {
  const { seq, ticketId, actor, at } = event;
  return activityText(event).map((text) => ({ id: seq, ticketId, author: actor.name, text, createdAt: at }));
}

function activityText(event: BoardEvent): string[] {
  if (event.type === "ticket.created") return ["created the ticket"];
  if (event.type === "activity.imported") return [event.data.text];
  if (event.type !== "ticket.changed") return [];

  const { status, assignee, priority, fields } = event.data;
  const edited = fields.filter((field) => ["title", "description", "labels"].includes(field));
  const changes = [
    // Skills count rework by this arrow, so nothing but a move has one.
    status && `moved the ticket: ${status.from} → ${status.to}`,
    assignee && `assigned the ticket to ${assignee.to ?? "nobody"}`,
    priority && `set the priority to ${priorityNames[priority.to]}`,
    edited.length > 0 && `edited the ${edited.join(", ")}`,
  ].filter(Boolean);
  return changes.length > 0 ? [changes.join("; ")] : [];
}
