/** What the schemas cannot say of a form. A field that is missing here still shows, under its own name. */
import type { Action } from "../../../protocol/actions.ts";
import type { Condition } from "../../../protocol/conditions.ts";
import type { Trigger } from "../../../protocol/triggers.ts";
import type { Forms } from "./derive.ts";

/** Null is a type that is kept for KittyClaw's files, and not offered. */
export const typeNames: Record<keyof Forms, Record<string, string | null>> = {
  trigger: {
    ticketInColumn: "Ticket in a column",
    statusChange: "Ticket moves",
    subTicketStatus: "Sub-tickets change",
    ticketCommentAdded: "Comment",
    mention: "Mention",
    jobEnded: "Job ends",
    interval: "Schedule",
    gitCommit: "Commit",
    boardIdle: "Board is idle",
    agentInactivity: "Agents are idle",
    alert: "Alert",
    webhook: "Webhook",
  } satisfies Record<Trigger["type"], string>,
  condition: {
    ticketInColumn: "In a column",
    assignedTo: "Assigned to",
    labels: "Has a label",
    priority: "Has a priority",
    textMatches: "Text matches",
    fieldLength: "Length of a text",
    hasParent: "Is a sub-ticket",
    allSubTicketsInStatus: "All sub-tickets in a column",
    ticketCountInColumn: "Number of tickets",
    ticketAge: "Age",
    anyOf: "Any of",
  } satisfies Record<Condition["type"], string>,
  action: {
    runAgent: "Run an agent",
    runImprover: "Run the improver",
    moveTicketStatus: "Move the ticket",
    assignTicket: "Assign the ticket",
    setLabels: "Set labels",
    addComment: "Add a comment",
    addRelatedWork: "List related work",
    createTicket: "Create a ticket",
    runCommand: "Run a command",
    askApproval: "Ask for approval",
    raiseAlert: "Raise an alert",
    httpRequest: "Send a request",
    consolidateAgentMemory: null,
    commitAgentMemory: null,
    executePowerShell: null,
  } satisfies Record<Action["type"], string | null>,
};

export type Source = "column" | "member" | "target" | "label" | "automation" | "name";

interface Wording {
  label?: string;
  /** Where its values come from. A target is a member, or a placeholder for one. */
  from?: Source;
  /** What leaving it empty means. */
  empty?: string;
  /** Folded away under "More options". */
  rare?: true;
}

/** By `type.field`, or by field for every type that has it. */
const wordings: Record<string, Wording> = {
  columns: { from: "column" },
  idleColumns: { label: "Columns", from: "column" },
  statuses: { label: "Columns", from: "column" },
  from: { from: "column", empty: "Any column" },
  to: { from: "column", empty: "Any column" },
  status: { label: "Column", from: "column", empty: "Default" },
  parentColumn: { label: "Parent's column", from: "column", empty: "Any column" },
  assigneeSlug: { label: "Assigned to", from: "member", empty: "Anyone" },
  slugs: { label: "Members", from: "member" },
  members: { from: "member" },
  authors: { from: "name" },
  agent: { from: "target" },
  slug: { label: "Assignee", from: "target", empty: "Nobody" },
  assignedTo: { label: "Assignee", from: "target", empty: "Nobody" },
  labels: { from: "label" },
  add: { label: "Labels to add", from: "label" },
  remove: { label: "Labels to remove", from: "label" },
  automationId: { label: "Of automation", from: "automation", empty: "Any other" },
  authorKinds: { label: "Written by" },
  exceptToOthers: { label: "Except those meant for other agents" },
  seconds: { label: "Every (seconds)" },
  cron: { empty: "Such as 0 9 * * MON" },
  minutesIdle: { label: "Minutes" },
  "hasParent.value": { label: "It is a sub-ticket" },
  "ticketCountInColumn.value": { label: "Number" },
  sameAssignee: { label: "Only with this ticket's assignee" },
  field: { label: "Look at" },
  mode: { label: "Compare" },
  operator: { label: "Compare" },
  context: { label: "Context" },
  "addComment.content": { label: "Comment" },
  "askApproval.content": { label: "Details" },
  document: { empty: "None" },
  url: { label: "URL" },
  resolved: { label: "End the alert" },
  skipIfExists: { label: "Skip if it exists" },
  board: { empty: "This board", rare: true },
  debounceSeconds: { label: "Debounce (seconds)", rare: true },
  concurrencyGroup: { rare: true },
  mutuallyExclusiveWith: { from: "name", rare: true },
  model: { empty: "As in its profile", rare: true },
  maxTurns: { label: "Turn limit", empty: "As in its profile", rare: true },
  lockTimeoutMinutes: { label: "Silence limit (minutes)", empty: "As in its profile", rare: true },
  env: { label: "Environment variables", rare: true },
  timeoutSeconds: { label: "Time limit (seconds)", rare: true },
  expiresHours: { label: "Expires after (hours)", rare: true },
  parentId: { label: "Parent ticket", rare: true },
  author: { rare: true },
  key: { rare: true },
  headers: { rare: true },
  contentType: { rare: true },
  allowLocalTargets: { rare: true },
};

const choiceNames: Record<string, string> = {
  min: "At least",
  max: "At most",
  createdAt: "When it was created",
  updatedAt: "When it was last edited",
  ticket: "Title and description",
  "==": "Exactly",
  "!=": "Other than",
  "<": "Fewer than",
  "<=": "At most",
  ">": "More than",
  ">=": "At least",
};

/** `timeZone` as "Time zone". */
export const inWords = (key: string) =>
  key.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (first) => first.toUpperCase());

export const choiceName = (choice: string) => choiceNames[choice] ?? inWords(choice);

export const wordingOf = (type: string, key: string) => ({
  label: inWords(key),
  ...(wordings[`${type}.${key}`] ?? wordings[key]),
});

/** The schemas describe themselves in Markdown, for the API's reference. */
export const plainly = (markdown: string | undefined) => markdown && `${markdown.replace(/`(.+?)`/g, "“$1”")}.`;
