/** Email and Slack messages, from the moment that a translator in `worker/intake/` has read one. */
import * as z from "zod";
import { Author, editors, nobody, people } from "./actors.ts";
import { id, idInUrl, nothing, onBoard, page, paging, slug, time } from "./fields.ts";
import { operation } from "./operation.ts";

export const MessageSource = z.enum(["email", "slack"]);
export type MessageSource = z.infer<typeof MessageSource>;

export const Sender = z.object({
  address: z.string().describe("An email address, or a Slack user's id"),
  name: z.string().nullable().describe("What the sender calls themselves, which proves nothing"),
  verified: z.boolean().describe("The source has proved that the message is from this address"),
  whyUnverified: z.string().nullable(),
});
export type Sender = z.infer<typeof Sender>;

const File = z.object({ name: z.string(), content: z.instanceof(Uint8Array) });
export type MessageFile = z.infer<typeof File>;

const KeptFile = z.object({ id, name: z.string(), sizeBytes: z.int() });

/** Whatever its source needs in order to answer a message. Nothing else looks inside. */
export type ReplyTo = Record<string, unknown>;

/** Text and names may be of any length and hold any character: they are cut and cleaned as they are stored. */
export const IncomingMessage = z.object({
  source: MessageSource,
  deliveryId: z.string().describe("The same for each redelivery, and for no other message, whoever forges one"),
  threadKeys: z.array(z.string()).describe("Its own key first, then those of what it replies to, nearest first"),
  sender: Sender,
  recipients: z.array(z.string()).describe("Email addresses, or a Slack channel's id"),
  subject: z.string().describe("When it is blank, the text's first line is the ticket's title"),
  text: z.string(),
  replyText: z.string().optional().describe("The text without the history that it quotes, for a comment"),
  attachments: z.array(File),
  isAutomatic: z.boolean().describe("An auto-reply or a bounce"),
  board: z.string().nullable().describe("The board that the sender named"),
  ticketId: id.optional().describe("The ticket that the sender named, which comes before its thread's"),
  replyTo: z.custom<ReplyTo>().nullable(),
  unreadable: z.string().optional().describe("Why it could not be read. Its one attachment is then the original"),
});
export type IncomingMessage = z.infer<typeof IncomingMessage>;

export const MessageState = z.enum(["waiting", "filing", "filed", "dead", "dismissed"]);
export type MessageState = z.infer<typeof MessageState>;

export const Message = z.object({
  id,
  source: MessageSource,
  state: MessageState.describe("waiting: untrusted, until a person decides. filing: on its way to its board"),
  reason: z.string().describe("Why it is in this state"),
  board: z.string().nullable(),
  ticketId: id.nullable(),
  trusted: z.boolean().describe("It came from a verified sender on its board's list"),
  unreadable: z.boolean(),
  sender: Sender,
  recipients: z.array(z.string()),
  subject: z.string(),
  excerpt: z.string(),
  files: z.array(KeptFile).describe("Those that no ticket has taken"),
  decidedBy: Author.nullable().describe("Who accepted or dismissed it"),
  receivedAt: time,
});
export type Message = z.infer<typeof Message>;

/** What has become of a ticket. `text` is an agent's or the board's own, in Markdown, and may be empty. */
const TicketOutcome = z.object({
  kind: z.enum(["review", "blocked", "done", "answer"]),
  ticketId: id,
  title: z.string(),
  text: z.string(),
});
export type TicketOutcome = z.infer<typeof TicketOutcome>;

const onMessage = { id: idInUrl };

export const messageOperations = {
  listMessages: operation({
    summary: "List incoming messages, newest first. One that is on no board takes access to every board",
    store: "workspace",
    route: { method: "GET", path: "/messages" },
    roles: people,
    forAnyBoard: true,
    input: z.object({ state: MessageState.optional(), board: slug.optional(), ...paging }),
    reply: page(Message),
  }),
  getMessage: operation({
    summary: "Read an incoming message",
    store: "workspace",
    route: { method: "GET", path: "/messages/{id}" },
    roles: people,
    forAnyBoard: true,
    input: z.object(onMessage),
    reply: Message.extend({ text: z.string().describe("Plain text, and empty once it is dismissed") }),
  }),
  getMessageFile: operation({
    summary: "Download one of a message's files, or the original of one that could not be read",
    store: "workspace",
    route: { method: "GET", path: "/messages/{id}/files/{fileId}", raw: "reply" },
    roles: people,
    forAnyBoard: true,
    input: z.object({ ...onMessage, fileId: idInUrl }),
    reply: File,
  }),
  acceptMessage: operation({
    summary: "Make a ticket of a message that waits or is a dead letter. A reply becomes a comment on its ticket",
    store: "workspace",
    route: { method: "POST", path: "/messages/{id}/accept" },
    roles: editors,
    forAnyBoard: true,
    input: z.object({
      ...onMessage,
      board: slug.optional().describe("Left out, the one that it is filed under"),
      assignee: slug.optional().describe("Puts a new ticket in Todo. Without one it goes to Backlog"),
    }),
    reply: Message,
    audited: true,
  }),
  dismissMessage: operation({
    summary: "Discard a message that waits or is a dead letter, or the files that a filed one has left",
    store: "workspace",
    route: { method: "POST", path: "/messages/{id}/dismiss" },
    roles: editors,
    forAnyBoard: true,
    input: z.object(onMessage),
    reply: Message,
    audited: true,
  }),
  retryMessage: operation({
    summary: "Offer a dead letter to its board again",
    store: "workspace",
    route: { method: "POST", path: "/messages/{id}/retry" },
    roles: editors,
    forAnyBoard: true,
    input: z.object(onMessage),
    reply: Message,
    audited: true,
  }),

  receiveMessage: operation({
    summary: "Store and route a message. It is refused when it is too large (413), or there is no room for it (503)",
    store: "workspace",
    roles: nobody,
    input: IncomingMessage,
    reply: Message.pick({ id: true, state: true, reason: true, board: true, trusted: true }).extend({
      isRepeat: z.boolean(),
      isReply: z.boolean().describe("It joins a thread that was there before it"),
    }),
  }),
  noteMessageError: operation({
    summary: "Keep what went wrong with a source, for its setup screen",
    store: "workspace",
    roles: nobody,
    input: z.object({ source: MessageSource, what: z.string() }),
    reply: nothing,
  }),
  fileMessage: operation({
    summary: "Make a ticket of a message, or a comment if its thread's ticket still exists",
    store: "board",
    roles: nobody,
    input: z.object({
      ...onBoard,
      messageId: id,
      ticketId: id.nullable(),
      needsTicket: z.boolean().describe("If that ticket does not exist, refuse, and make no other"),
      title: z.string(),
      body: z.string(),
      attachments: z.array(File).describe("The ticket takes as many as it has room for, from the first"),
      otherFiles: z.array(KeptFile.omit({ id: true })).describe("Those that no ticket could take"),
      assignee: z.string().nullable(),
      status: z.string().nullable(),
      wantsOutcomes: z.boolean(),
    }),
    reply: z.object({ ticketId: id, title: z.string(), isComment: z.boolean(), filesTaken: z.int() }),
  }),
  hearOfOutcome: operation({
    summary: "Learn what has become of a ticket that a message asked for",
    store: "workspace",
    roles: nobody,
    input: z.object({ ...onBoard, outcome: TicketOutcome }),
    reply: z.object({ told: z.int() }),
  }),
};
