/** Whether an automation applies, as pure functions of an event and its ticket. */
import type { Condition, Trigger } from "../../../protocol/automations.ts";
import type { Cause } from "../../../protocol/jobs.ts";
import { sameName } from "../../../protocol/words.ts";
import type { FreshEvent } from "../context.ts";

export interface Subject {
  status: string;
  assignee: string | null;
  labels: string[];
}

const lists = (names: string[], name: string) => names.some((listed) => sameName(listed, name));

/** What about the event sets the trigger off, or null when nothing does. */
export function match(trigger: Trigger, event: FreshEvent, ticket: Subject): Pick<Cause, "kind" | "commentId"> | null {
  switch (trigger.type) {
    case "ticketInColumn": {
      if (!lists(trigger.columns, ticket.status)) return null;
      if (trigger.assigneeSlug && trigger.assigneeSlug !== ticket.assignee) return null;
      if (event.type === "ticket.created") return { kind: "assigned" };
      if (event.type !== "ticket.changed") return null;
      if (event.data.assignee) return { kind: "assigned" };
      return event.data.status ? { kind: "moved" } : null;
    }
    case "ticketCommentAdded": {
      if (event.type !== "comment.added" || event.data.note) return null;
      if (trigger.authors.length > 0 && !lists(trigger.authors, event.actor.name)) return null;
      if (trigger.authorKinds.length > 0 && !trigger.authorKinds.includes(event.actor.kind)) return null;
      return { kind: "comment", commentId: event.data.commentId };
    }
  }
}

export const holds = (condition: Condition, ticket: Subject) => test(condition, ticket) !== condition.negate;

function test(condition: Condition, ticket: Subject): boolean {
  switch (condition.type) {
    case "ticketInColumn":
      return condition.columns.length === 0 || lists(condition.columns, ticket.status);
    case "labels":
      return condition.labels.length === 0 || ticket.labels.some((label) => lists(condition.labels, label));
  }
}
