import * as z from "zod";
import { Severity } from "./boards.ts";
import { filledText, id, line, listOf, name, slug, text } from "./fields.ts";
import { ImproverBrief } from "./improver.ts";
import { limits } from "./limits.ts";
import { Profile } from "./members.ts";
import { Priority } from "./tickets.ts";

const member = z
  .string()
  .trim()
  .regex(/^\{(assignee|previousAssignee|mentioned)\}$/, { abort: true })
  .or(slug)
  .describe("A member's name, or {assignee}, {previousAssignee} or {mentioned}");

const variables = (names: RegExp, error: string) =>
  z
    .record(z.string().regex(names), text(limits.summaryChars), {
      error: ({ code }) => (code === "invalid_key" ? error : undefined),
    })
    .default({});
const env = variables(/^[A-Za-z_]\w{0,127}$/, "Use a variable's name");
const timeoutSeconds = (seconds: number, most: number) => z.int().min(1).max(most).default(seconds);
const abortOnFailure = z.boolean().default(false).describe("KittyClaw's way to set `needsSuccess` on the next action");

const action = <const Type extends string, Shape extends z.ZodRawShape>(type: Type, summary: string, shape: Shape) =>
  z
    .object({
      type: z.literal(type),
      ...shape,
      needsSuccess: z.boolean().optional().describe("Skipped unless the action before it succeeded. Filled in on save"),
    })
    .describe(summary);

export const CreateTicket = action("createTicket", "Create a ticket, here or on another board", {
  title: line(limits.titleChars),
  description: text(limits.descriptionChars).default(""),
  status: name.optional().describe("Todo unless given"),
  assignedTo: member.optional(),
  priority: Priority.default("normal"),
  labels: z.array(name).max(limits.labelsPerTicket).default([]),
  parentId: id.optional(),
  board: slug.optional(),
  skipIfExists: z.boolean().default(true).describe("Not while a ticket with that title is unfinished"),
});

export const Action = z.discriminatedUnion("type", [
  action("runAgent", "Run an agent, and wait for its job to end", {
    agent: member,
    context: text(limits.summaryChars).optional().describe("Further instructions"),
    concurrencyGroup: name.optional().describe("One run of a group at a time. Left out, it is the agent's name"),
    mutuallyExclusiveWith: listOf(name).describe("Groups or agents that it never runs beside"),
    model: Profile.shape.model.unwrap().optional(),
    maxTurns: Profile.shape.maxTurns.optional(),
    lockTimeoutMinutes: z.int().min(0).max(1440).optional().describe("How long the agent may print nothing"),
    env,
  }),
  action("runImprover", "Give the improver a turn if anything is new, and wait for its job to end", {
    brief: ImproverBrief.default("instructions"),
  }),
  action("moveTicketStatus", "Move the ticket", { to: name }),
  action("assignTicket", "Assign the ticket or, without `slug`, unassign it", { slug: member.optional() }),
  action("setLabels", "Add and remove labels", { add: listOf(name), remove: listOf(name) }),
  action("addComment", "Comment on the ticket", {
    content: filledText(limits.commentChars),
    author: name.optional().describe("The name that it is shown under, as an automation"),
  }),
  action("addRelatedWork", "List similar finished tickets in the ticket's document related-work, with no model", {
    limit: z.int().min(1).max(20).default(5).describe("The most tickets to list"),
  }),
  CreateTicket,
  action("runCommand", "Run a named command from `.agents/signalbox.json` on a runner, with no model", {
    command: name,
    env: variables(
      /^SIGNALBOX_\w{1,100}$/,
      "Start the name with SIGNALBOX_, so that only the repository decides what runs",
    ),
    timeoutSeconds: timeoutSeconds(600, 86_400),
  }),
  action("askApproval", "Wait for a person's yes; a no ends the chain", {
    title: line(limits.titleChars),
    content: text(limits.summaryChars).default(""),
    document: slug.optional().describe("Ask about this document of the ticket, such as spec, in place of `content`"),
    expiresHours: z.number().positive().max(8760).default(168),
  }),
  action("raiseAlert", "Raise an alert, or end it", {
    title: line(limits.titleChars),
    severity: Severity.default("warning"),
    body: text(limits.alertBodyChars).default(""),
    key: line(200).optional(),
    resolved: z.boolean().default(false),
  }),
  action("httpRequest", "Send a request from the control plane", {
    method: z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]).default("POST"),
    url: line(limits.urlChars),
    headers: z.record(z.string().regex(/^[\w-]{1,100}$/, "Use a header's name"), line(4000)).default({}),
    body: text(limits.descriptionChars).default(""),
    contentType: line(200).default("application/json"),
    timeoutSeconds: timeoutSeconds(30, 300),
    allowLocalTargets: z.boolean().default(false),
    abortOnFailure,
  }),
  action(
    "consolidateAgentMemory",
    "KittyClaw's; records the lesson that the run before it proposed, and starts no run",
    { agent: member },
  ),
  action("commitAgentMemory", "KittyClaw's; lessons are kept on the board, and need no commit", { agent: member }),
  action("executePowerShell", "KittyClaw's; kept, and never run. Use runCommand", {
    script: text(limits.descriptionChars).default(""),
    scriptFile: line(1000).optional(),
    arguments: listOf(text(1000)),
    env,
    abortOnFailure,
  }),
]);
export type Action = z.infer<typeof Action>;
export type ActionOf<Type extends Action["type"]> = Extract<Action, { type: Type }>;
