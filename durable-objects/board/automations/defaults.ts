import type * as z from "zod";
import { Automation } from "../../../protocol/automations.ts";
import { withNeeds } from "./needs.ts";

/** A group for each ticket, so that one agent can work on as many as the board allows. */
const run = (agent: string) => ({ type: "runAgent", agent, concurrencyGroup: "{assignee}-{ticketId}" }) as const;

/** Whatever would spend money that no person asked for is off. */
const defaults: z.input<typeof Automation>[] = [
  {
    id: "dispatch",
    name: "Start the assigned agent on a ticket in Todo or InProgress",
    trigger: { type: "ticketInColumn", columns: ["Todo", "InProgress"] },
    actions: [run("{assignee}")],
  },
  {
    id: "follow-up",
    name: "Start the assigned agent again when a person comments",
    trigger: { type: "ticketCommentAdded", authorKinds: ["person"], exceptToOthers: true },
    conditions: [{ type: "ticketInColumn", columns: ["Todo", "InProgress", "Blocked", "Review", "Done"] }],
    actions: [run("{assignee}")],
  },
  {
    id: "mention",
    name: "Start an agent that a person mentions",
    trigger: { type: "mention", authorKinds: ["person"] },
    actions: [run("{mentioned}")],
  },
  {
    id: "groom",
    name: "Groom a ticket in Backlog that is assigned to the groomer",
    trigger: { type: "ticketInColumn", columns: ["Backlog"], assigneeSlug: "groomer" },
    actions: [run("{assignee}")],
  },
  {
    id: "parent-to-review",
    name: "Move a ticket to Review when all its sub-tickets are done",
    trigger: { type: "subTicketStatus", parentColumn: "InProgress" },
    conditions: [{ type: "allSubTicketsInStatus" }, { type: "assignedTo", slugs: ["programmer"], negate: true }],
    actions: [{ type: "moveTicketStatus", to: "Review" }],
  },
  {
    id: "parent-to-programmer",
    name: "Start the programmer again when all its ticket's sub-tickets are done",
    trigger: { type: "subTicketStatus", parentColumn: "InProgress" },
    conditions: [{ type: "allSubTicketsInStatus" }, { type: "assignedTo", slugs: ["programmer"] }],
    actions: [run("{assignee}")],
  },
  {
    id: "qa",
    name: "Have the programmer's work tested when it reaches Review",
    enabled: false,
    trigger: { type: "statusChange", to: "Review" },
    conditions: [{ type: "assignedTo", slugs: ["programmer"] }],
    actions: [run("qa-tester")],
  },
  {
    id: "evaluate",
    name: "Score the programmer's tickets when they are done",
    enabled: false,
    trigger: { type: "statusChange", to: "Done" },
    conditions: [{ type: "assignedTo", slugs: ["programmer"] }],
    actions: [run("evaluator")],
  },
  {
    id: "tidy",
    name: "Tidy the code every Monday",
    enabled: false,
    trigger: { type: "interval", cron: "0 3 * * MON" },
    actions: [{ type: "createTicket", title: "Tidy the code", assignedTo: "code-janitor", priority: "low" }],
  },
  {
    id: "audit",
    name: "Audit the week's work every Friday",
    enabled: false,
    trigger: { type: "interval", cron: "0 3 * * FRI" },
    actions: [{ type: "createTicket", title: "Audit the week's work", assignedTo: "auditor", priority: "low" }],
  },
  {
    id: "improve",
    name: "Propose better instructions every night, if anything is new",
    enabled: false,
    trigger: { type: "interval", cron: "0 4 * * *" },
    actions: [{ type: "runImprover" }],
  },
  {
    id: "improve-pipeline",
    name: "Suggest improvements to the pipeline every Monday",
    enabled: false,
    trigger: { type: "interval", cron: "0 5 * * MON" },
    actions: [{ type: "runImprover", brief: "pipeline" }],
  },
];

export const defaultAutomations = () => defaults.map((automation) => withNeeds(Automation.parse(automation)));
