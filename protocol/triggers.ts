/** What sets an automation off. The names are KittyClaw's where it has one. */
import * as z from "zod";
import { Author } from "./actors.ts";
import { Severity } from "./boards.ts";
import { line, listOf, name, slug, timeZone } from "./fields.ts";

const debounceSeconds = z.int().min(0).max(31_536_000).default(0).describe("The least time since its last success");
const authorKinds = listOf(Author.shape.kind).describe("Empty means any");

export const Trigger = z.discriminatedUnion("type", [
  z
    .object({
      type: z.literal("ticketInColumn"),
      columns: listOf(name),
      assigneeSlug: slug.optional(),
      debounceSeconds,
    })
    .describe("A ticket is in one of the columns: once per arrival or assignment, as soon as the conditions hold"),
  z
    .object({ type: z.literal("statusChange"), from: name.optional(), to: name.optional() })
    .describe("A ticket moves, or is created when `from` is left out"),
  z
    .object({ type: z.literal("subTicketStatus"), parentColumn: name.optional(), debounceSeconds })
    .describe("A ticket's sub-ticket is added, moved or removed"),
  z
    .object({
      type: z.literal("ticketCommentAdded"),
      authors: listOf(name).describe("Empty means anyone"),
      authorKinds,
      exceptToOthers: z
        .boolean()
        .default(false)
        .describe("Not one that mentions other agents and not the assignee or, at a stage, its writer"),
    })
    .describe("A comment other than a plain note"),
  z
    .object({ type: z.literal("mention"), members: listOf(slug).describe("Empty means any"), authorKinds })
    .describe("A comment mentions a member"),
  z
    .object({
      type: z.literal("jobEnded"),
      automationId: name.optional().describe("Left out, any other automation"),
      states: z
        .array(z.enum(["succeeded", "failed", "cancelled"]))
        .min(1)
        .max(3)
        .default(["succeeded"]),
    })
    .describe("Another automation's job ends"),
  z
    .object({
      type: z.literal("interval"),
      seconds: z.int().min(1).max(31_536_000).default(60),
      cron: line(200).optional().describe("Takes the place of `seconds`"),
      timeZone: timeZone.default("UTC"),
    })
    .describe("On a schedule"),
  z
    .object({
      type: z.literal("gitCommit"),
      ignoreAuthors: z.array(line(254)).max(100).default(["noreply@anthropic.com"]).describe("E-mail addresses"),
    })
    .describe("A runner sees a new commit on the default branch"),
  z
    .object({ type: z.literal("boardIdle"), idleColumns: z.array(name).max(100).default(["Done", "Review"]) })
    .describe("The last ticket has reached one of the columns"),
  z
    .object({ type: z.literal("agentInactivity"), minutesIdle: z.number().min(0.01).max(525_600).default(45) })
    .describe("No agent has started for this long"),
  z
    .object({ type: z.literal("alert"), severities: listOf(Severity).describe("Empty means any") })
    .describe("An alert about this board begins, or gets worse"),
  z.object({ type: z.literal("webhook") }).describe("A signed request comes to the automation's own address"),
]);
export type Trigger = z.infer<typeof Trigger>;
export type TriggerOf<Type extends Trigger["type"]> = Extract<Trigger, { type: Type }>;
