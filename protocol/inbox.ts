import * as z from "zod";
import { people } from "./actors.ts";
import { Severity } from "./boards.ts";
import { commit, id, time } from "./fields.ts";
import { Lesson } from "./lessons.ts";
import { operation } from "./operation.ts";
import { PublicationState } from "./publishing.ts";

const item = z.object({
  board: z.string(),
  title: z.string(),
  detail: z.string().describe("The start of the diagnosis, question, verdict or comment behind it"),
  since: time,
  path: z.string().describe("Where in the dashboard to deal with it"),
});

/** Something that waits for a person, with what its usual answer takes. */
export const InboxItem = z.discriminatedUnion("kind", [
  item.extend({ kind: z.literal("alert"), board: z.string().nullable(), alertId: id, severity: Severity }),
  item.extend({ kind: z.literal("approval"), approvalId: id, expiresAt: time }),
  item.extend({ kind: z.literal("blocked"), ticketId: id, canRetry: z.boolean().describe("It has an agent to run") }),
  item.extend({
    kind: z.literal("review"),
    ticketId: id,
    merge: z.object({ id, commit }).nullable().describe("Its change, when the gate has nothing against a merge"),
    finish: z
      .object({ status: z.string(), ifRevision: z.int() })
      .nullable()
      .describe("With no change: the move to Done"),
  }),
  item.extend({ kind: z.literal("mention"), ticketId: id, commentId: id, author: z.string() }),
  item.extend({
    kind: z.literal("held").describe("Strangers' comments on a ticket's GitHub issue, to pass on or dismiss"),
    ticketId: id,
    count: z.int(),
  }),
  item.extend({
    kind: z.literal("lesson").describe("A proposed one, whose rule is the title"),
    lessonId: id,
    ...Lesson.pick({ why: true, appliesWhen: true, agent: true, revision: true }).shape,
  }),
  item.extend({
    kind: z.literal("messages").describe("A board's incoming messages that wait, or its dead letters"),
    board: z.string().nullable(),
    state: z.enum(["waiting", "dead"]),
    count: z.int(),
  }),
  item.extend({
    kind: z.literal("publication").describe("An item of a publishing queue, to approve or to settle"),
    board: z.string().nullable(),
    publicationId: id.nullable().describe("Null for the entry that stands for all those that are not listed"),
    state: PublicationState,
  }),
  item.extend({
    kind: z.literal("promotion").describe("A lesson that keeps recurring"),
    lessonId: id,
    agent: Lesson.shape.agent,
  }),
]);
export type InboxItem = z.infer<typeof InboxItem>;

export const BoardInbox = z.object({ items: z.array(InboxItem), unlisted: z.int() });
export type BoardInbox = z.infer<typeof BoardInbox>;

export const Inbox = z.object({
  items: z.array(InboxItem).describe("The most urgent kind first, and of each kind what has waited longest"),
  unlisted: z
    .array(z.object({ board: z.string().nullable(), count: z.int() }))
    .describe("How much more there is on each board, and under null how many more alerts"),
  total: z.int().describe("With the unlisted"),
  unreachable: z.array(z.string()).describe("Stores that did not answer. With any, an empty inbox means nothing"),
});
export type Inbox = z.infer<typeof Inbox>;

export const inboxOperations = {
  getInbox: operation({
    summary:
      "List what waits for you across your boards: alerts, approvals, publications, blocked tickets, reviews, mentions, held comments, messages and lessons",
    store: "everywhere",
    route: { method: "GET", path: "/inbox" },
    roles: people,
    forAnyBoard: true,
    input: z.object({}),
    reply: Inbox,
    tool: "get_inbox",
  }),
};
