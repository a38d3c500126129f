import * as z from "zod";
import { Author, admins, readers } from "./actors.ts";
import { line, name, onBoard, slug, text } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

const names = z.array(name).max(limits.membersPerBoard).default([]);

export const Trigger = z.discriminatedUnion("type", [
  z
    .object({ type: z.literal("ticketInColumn"), columns: names, assigneeSlug: slug.nullish() })
    .describe("A ticket arrives in one of the columns, or is assigned while there"),
  z
    .object({
      type: z.literal("ticketCommentAdded"),
      authors: names,
      authorKinds: z.array(Author.shape.kind).default([]),
    })
    .describe("A comment other than a plain note. An empty list means anyone"),
]);
export type Trigger = z.infer<typeof Trigger>;

const negate = z.boolean().default(false);

export const Condition = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ticketInColumn"), columns: names, negate }),
  z.object({ type: z.literal("labels"), labels: names, negate }).describe("The ticket has any of them"),
]);
export type Condition = z.infer<typeof Condition>;

export const ASSIGNEE = "{assignee}";

export const Action = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("runAgent"),
    agent: z.union([z.literal(ASSIGNEE), slug]),
    context: text(limits.summaryChars).nullish(),
  }),
]);
export type Action = z.infer<typeof Action>;

export const Automation = z.object({
  id: name,
  name: line(limits.titleChars).nullish(),
  enabled: z.boolean().default(true),
  trigger: Trigger,
  conditions: z.array(Condition).max(50).default([]),
  actions: z.array(Action).max(50).default([]),
});
export type Automation = z.infer<typeof Automation>;

const Automations = z.object({ automations: z.array(Automation), revision: z.int() });

export const automationOperations = {
  getAutomations: operation({
    summary: "Read a board's automations",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/automations" },
    roles: readers,
    input: z.object(onBoard),
    reply: Automations,
    versioned: true,
  }),
  putAutomations: operation({
    summary: "Replace a board's automations",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/automations" },
    roles: admins,
    input: z.object({
      ...onBoard,
      automations: z.array(Automation).max(limits.automationsPerBoard),
      ifRevision: z.int().optional(),
    }),
    reply: Automations,
    versioned: true,
    audited: true,
  }),
};
