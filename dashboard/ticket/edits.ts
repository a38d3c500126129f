import type { Request } from "../../protocol/operations.ts";
import type { Ticket } from "../../protocol/tickets.ts";
import { plural } from "../../protocol/words.ts";

export type Edit = Omit<Request<"updateTickets">, "slug" | "ids">;

export interface Editing {
  tickets: Ticket[];
  edit: Edit;
}

/** A ticket as it will be once the edits under way have landed. */
export const withEdits = (ticket: Ticket, editings: Editing[]): Ticket => editings.reduce(withEdit, ticket);

function withEdit(ticket: Ticket, { tickets, edit }: Editing): Ticket {
  if (!tickets.some(({ id }) => id === ticket.id)) return ticket;
  const { status = ticket.status, assignee = ticket.assignee, priority = ticket.priority, addLabels = [] } = edit;
  const kept = ticket.labels.filter((label) => !edit.removeLabels?.includes(label));
  return { ...ticket, status, assignee, priority, labels: [...new Set([...kept, ...addLabels])] };
}

export const nameTickets = (ids: number[]) => (ids.length === 1 ? `#${ids[0]}` : plural(ids.length, "ticket"));

export function describeEdit(ids: number[], { status, assignee, priority, addLabels, removeLabels }: Edit): string {
  const them = nameTickets(ids);
  if (status) return `Moved ${them} to ${status}`;
  if (priority) return `Set the priority of ${them} to ${priority}`;
  if (addLabels) return `Labelled ${them} ${addLabels.join(", ")}`;
  if (removeLabels) return `Took ${removeLabels.join(", ")} off ${them}`;
  return assignee ? `Assigned ${them} to ${assignee}` : `Unassigned ${them}`;
}
