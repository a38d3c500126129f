import { ASSIGNEE, type Automation } from "../../../protocol/automations.ts";

export const defaultAutomations: Automation[] = [
  {
    id: "dispatch",
    name: "Start the assigned agent on a ticket in Todo",
    enabled: true,
    trigger: { type: "ticketInColumn", columns: ["Todo"] },
    conditions: [],
    actions: [{ type: "runAgent", agent: ASSIGNEE }],
  },
  {
    id: "follow-up",
    name: "Start the assigned agent again when a person comments",
    enabled: true,
    trigger: { type: "ticketCommentAdded", authors: [], authorKinds: ["person"] },
    conditions: [{ type: "ticketInColumn", columns: ["Todo", "InProgress", "Blocked", "Review"], negate: false }],
    actions: [{ type: "runAgent", agent: ASSIGNEE }],
  },
];
