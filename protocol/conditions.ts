import * as z from "zod";
import { line, listOf, name, slug } from "./fields.ts";
import { limits } from "./limits.ts";
import { Priority } from "./tickets.ts";

const negate = z.boolean().default(false);
const count = z.int().min(0).max(1_000_000);

const simple = [
  z
    .object({ type: z.literal("ticketInColumn"), columns: listOf(name), negate })
    .describe("The ticket is in one of the columns"),
  z
    .object({ type: z.literal("assignedTo"), slugs: listOf(slug), negate })
    .describe("It is assigned to one of them or, with an empty list, to nobody"),
  z.object({ type: z.literal("labels"), labels: listOf(name), negate }).describe("It has any of the labels"),
  z
    .object({ type: z.literal("priority"), priorities: listOf(Priority), negate })
    .describe("It has one of the priorities"),
  z
    .object({
      type: z.literal("textMatches"),
      pattern: line(limits.patternChars).describe("A regular expression in RE2's syntax"),
      field: z.enum(["ticket", "title", "description", "event"]).default("ticket"),
      caseSensitive: z.boolean().default(false),
      negate,
    })
    .describe("The pattern occurs in the ticket's text, or in the event's: a comment, alert, commit or payload"),
  z
    .object({
      type: z.literal("fieldLength"),
      field: z.enum(["description", "title"]).default("description"),
      mode: z.enum(["min", "max"]).default("min"),
      length: count.default(50),
      negate,
    })
    .describe("A text is at least, or at most, so long"),
  z
    .object({ type: z.literal("hasParent"), value: z.boolean().default(false), negate })
    .describe("Being a sub-ticket equals `value`"),
  z
    .object({ type: z.literal("allSubTicketsInStatus"), statuses: z.array(name).max(100).default(["Done"]), negate })
    .describe("It has sub-tickets, and all are in these columns"),
  z
    .object({
      type: z.literal("ticketCountInColumn"),
      columns: listOf(name).describe("Empty means Todo and InProgress"),
      assigneeSlug: slug.optional(),
      sameAssignee: z.boolean().default(false),
      operator: z.enum(["==", "!=", "<", "<=", ">", ">="]).default("=="),
      value: count.default(0),
      negate,
    })
    .describe("So many tickets are in the columns, this one included"),
  z
    .object({
      type: z.literal("ticketAge"),
      field: z.enum(["createdAt", "updatedAt"]).default("createdAt"),
      mode: z.enum(["olderThan", "newerThan"]).default("olderThan"),
      hours: z.number().min(0).max(1_000_000).default(24),
      negate,
    })
    .describe("It was created, or last edited, so long ago"),
] as const;

const AnyOf = z
  .object({
    type: z.literal("anyOf"),
    conditions: z.array(z.discriminatedUnion("type", simple)).min(1).max(limits.partsPerAutomation),
    negate,
  })
  .describe("At least one of these holds");

export const Condition = z.discriminatedUnion("type", [...simple, AnyOf]);
export type Condition = z.infer<typeof Condition>;
export type ConditionOf<Type extends Condition["type"]> = Extract<Condition, { type: Type }>;
