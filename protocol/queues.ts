import * as z from "zod";
import { admins, people } from "./actors.ts";
import { clockTime, line, name, nothing, orAbsent, page, shortPaging, slug, text, timeZone, webUrl } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { Traffic } from "./traffic.ts";

const YEAR_SECONDS = 366 * 86_400;

/** When a queue may release. They are strict, since a mistyped rule would hold nothing back. */
export const QueueRules = z.strictObject({
  timeZone: timeZone.default("UTC").describe("Of the calendar day and the hours"),
  minGapSeconds: z.int().min(0).max(YEAR_SECONDS).default(0).describe("From the end of one release to the next"),
  maxPerDay: z.int().min(1).max(limits.publicationsKept).nullable().default(null),
  hours: z
    .object({ from: clockTime, to: clockTime })
    .refine(({ from, to }) => from !== to, { path: ["to"], error: "Must differ from the start" })
    .nullable()
    .default(null)
    .describe("From `from` until just before `to`, which may be past midnight"),
});
export type QueueRules = z.infer<typeof QueueRules>;

export const QueueDestination = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("webhook"),
    url: webUrl,
    secret: orAbsent(line(200).min(16)).describe(
      "Signs each request. Without it, the queue keeps its own or makes one",
    ),
  }),
  z.object({
    type: z.literal("command"),
    board: slug.describe("The board whose runner carries it out"),
    command: name.describe("Its name in `.agents/signalbox.json`"),
  }),
]);
export type QueueDestination = z.infer<typeof QueueDestination>;

const settings = z.object({
  purpose: text(limits.reasonChars).describe("What it is for, and what belongs in it. Agents read this"),
  boards: z.array(slug).max(limits.boardsPerPerson).nullable().describe("Those that may submit; null for every board"),
  maxChars: z.int().min(1).max(limits.publicationChars).describe("The longest content, in Unicode code points"),
  rules: QueueRules,
  paused: z.boolean().describe("It takes items and approvals, and releases nothing"),
  quietSeconds: z.int().min(1).max(YEAR_SECONDS).nullable().describe("Alert when nothing has gone out for this long"),
});

export const Queue = settings.extend({
  name: slug,
  destination: z
    .discriminatedUnion("type", [
      z.object({ type: z.literal("webhook"), host: z.string() }),
      z.object({ type: z.literal("command"), command: z.string(), board: z.string().nullable() }),
    ])
    .describe("Without its secrets, or the name of a board that you may not see"),
  traffic: Traffic,
});
export type Queue = z.infer<typeof Queue>;

const onQueue = { name: slug };

export const queueOperations = {
  listQueues: operation({
    summary: "List the publishing queues that are open to you: what each is for, its longest content and its rules",
    store: "workspace",
    route: { method: "GET", path: "/queues" },
    roles: [...people, "agent"],
    forAnyBoard: true,
    input: z.object(shortPaging),
    reply: page(Queue),
    tool: "list_publishing_queues",
  }),
  createQueue: operation({
    summary: "Add a publishing queue",
    store: "workspace",
    route: { method: "POST", path: "/queues", status: 201 },
    roles: admins,
    input: z.object({ ...onQueue, ...settings.partial().shape, destination: QueueDestination }),
    reply: Queue,
    audited: true,
    secretFields: ["destination"],
  }),
  updateQueue: operation({
    summary: "Change a queue; a field that is given is replaced whole. A new destination withdraws its approvals",
    store: "workspace",
    route: { method: "PATCH", path: "/queues/{name}" },
    roles: admins,
    input: z.object({ ...onQueue, ...settings.partial().shape, destination: QueueDestination.optional() }),
    reply: Queue,
    audited: true,
    secretFields: ["destination"],
  }),
  deleteQueue: operation({
    summary: "Remove a queue with its history; 409 while it has open items",
    store: "workspace",
    route: { method: "DELETE", path: "/queues/{name}" },
    roles: admins,
    input: z.object(onQueue),
    reply: nothing,
    audited: true,
  }),
  getQueueSecret: operation({
    summary: "Read the secret that signs a queue's webhook",
    store: "workspace",
    route: { method: "GET", path: "/queues/{name}/webhook" },
    roles: admins,
    input: z.object(onQueue),
    reply: z.object({ secret: z.string() }),
  }),
};
