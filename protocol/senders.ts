/** Whose messages a board trusts, which are addressed to it, and what becomes of them. */
import * as z from "zod";
import { admins, nobody, people } from "./actors.ts";
import { name, nothing, onBoard, slug, text } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

/** Slack writes its ids in capitals, and mail systems take an address in any case. */
const inUsualCase = (entry: string) => (entry.includes("@") ? entry.toLowerCase() : entry.toUpperCase());

const entry = (shape: RegExp, advice: string) =>
  text(limits.addressChars).trim().overwrite(inUsualCase).regex(shape, advice);

export const listedSender = entry(
  /^([^\s@<>,;:*]*@[^\s@<>,;:*.]+(\.[^\s@<>,;:*.]+)+|[UW](?=[A-Z]*\d)[A-Z\d]{2,})$/,
  "Use an address such as ops@example.com, a domain such as @example.com, or a Slack member ID such as U012AB3CD",
);
export const listedRecipient = entry(
  /^([^\s@<>,;:*]+@[^\s@<>,;:*.]+(\.[^\s@<>,;:*.]+)+|[CDG](?=[A-Z]*\d)[A-Z\d]{2,})$/,
  "Use an address such as bugs@example.com, or a Slack channel ID such as C012AB3CD",
);

const fields = z.object({
  senders: z
    .array(listedSender)
    .max(limits.sendersPerBoard)
    .describe("Email addresses, @domains and Slack member IDs whose verified messages may start an agent"),
  recipients: z
    .array(listedRecipient)
    .max(limits.recipientsPerBoard)
    .describe("Email addresses and Slack channel IDs whose messages are for this board"),
  assignee: slug.nullable().describe("Of a listed sender's ticket"),
  status: name.nullable().describe("Its column. With null, Todo if it has an assignee and else Backlog"),
  topic: text(limits.titleChars).trim().describe("What the board is for, as the classifier is told"),
});

export const MessageRules = fields.extend({ revision: z.int() });
export type MessageRules = z.infer<typeof MessageRules>;

export const senderOperations = {
  getMessageRules: operation({
    summary: "Read a board's senders and recipients",
    store: "workspace",
    route: { method: "GET", path: "/boards/{slug}/message-rules" },
    roles: people,
    input: z.object(onBoard),
    reply: MessageRules,
    versioned: true,
  }),
  updateMessageRules: operation({
    summary: "Change a board's senders and recipients. A list that is sent replaces the one before",
    store: "workspace",
    route: { method: "PATCH", path: "/boards/{slug}/message-rules" },
    roles: admins,
    input: fields.partial().extend({ ...onBoard, ifRevision: z.int().optional() }),
    reply: MessageRules,
    versioned: true,
    audited: true,
  }),
  checkFiling: operation({
    summary: "Refuse an assignee or a column that the board does not have",
    store: "board",
    roles: nobody,
    reads: true,
    input: fields.pick({ assignee: true, status: true }).partial().extend(onBoard),
    reply: nothing,
  }),
};
