import * as z from "zod";
import { admins, nobody, people } from "./actors.ts";
import { Severity } from "./boards.ts";
import {
  clockTime,
  id,
  idInUrl,
  line,
  name,
  nothing,
  onBoard,
  orAbsent,
  page,
  paging,
  shortPaging,
  slug,
  time,
  timeZone,
  webUrl,
} from "./fields.ts";
import { operation } from "./operation.ts";

const base64Url = (length: number) =>
  z.string().regex(new RegExp(`^[\\w-]{${length}}={0,2}$`), `Use ${length} characters of base64url`);

/** Where a channel delivers. All of it is secret: no reply ever holds it. */
export const Destination = z.discriminatedUnion("type", [
  z.object({ type: z.literal("webhook"), url: webUrl, secret: orAbsent(line(200)) }),
  z.object({
    type: z.literal("ntfy"),
    url: webUrl.regex(
      /^\w+:\/\/[^?#]+\/[\w-]{1,64}\/?(\?|$)/,
      "Use the topic's address, such as https://ntfy.example.com/alerts",
    ),
    token: orAbsent(z.string().regex(/^[!-~]{1,200}$/, "Use the token alone, with no spaces")),
  }),
  z.object({ type: z.literal("slack"), url: webUrl }),
  z.object({ type: z.literal("discord"), url: webUrl }),
  z.object({
    type: z.literal("telegram"),
    token: z.string().regex(/^\d+:[\w-]{1,100}$/, "Use the token that BotFather gave, such as 123456:ABC-def"),
    chatId: line(100),
    url: webUrl.default("https://api.telegram.org"),
  }),
  z.object({
    type: z.literal("web-push"),
    url: webUrl.startsWith("https://", "A push service's address starts with https://"),
    keys: z.object({ p256dh: base64Url(87), auth: base64Url(22) }),
  }),
  z.object({ type: z.literal("command"), board: slug, command: name }),
]);
export type Destination = z.infer<typeof Destination>;

const ChannelType = z.enum(["webhook", "ntfy", "slack", "discord", "telegram", "web-push", "command"]);

/** The fields of every type side by side. Which of them a type needs is checked against `Destination`. */
const destinationFields = {
  url: webUrl
    .optional()
    .describe("The webhook, the ntfy topic's address, the push subscription's endpoint, or another Telegram server"),
  secret: z.string().nullish().describe("webhook: signs each request; null removes it"),
  token: z.string().nullish().describe("ntfy: an access token; null removes it. telegram: the bot's token"),
  chatId: z.coerce.string<string | number>().optional().describe("telegram"),
  keys: z.object({ p256dh: z.string(), auth: z.string() }).optional().describe("web-push: the subscription's keys"),
  board: z.string().optional().describe("command: the board whose runner carries it out"),
  command: z.string().optional().describe("command: its name in `.agents/signalbox.json`"),
};
const secretFields = ["url", "secret", "token", "chatId", "keys"];

export const QuietHours = z
  .object({
    from: clockTime,
    to: clockTime,
    timeZone,
    holdCritical: z.boolean().default(false).describe("Critical alerts wait too"),
  })
  .refine(({ from, to }) => from !== to, { path: ["to"], error: "Must differ from the start" });
export type QuietHours = z.infer<typeof QuietHours>;

const options = z.object({
  name,
  enabled: z.boolean(),
  standby: z.boolean().describe("Used only as a fallback, or by a route that names it"),
  fallbackId: id.nullable().describe("The channel that takes over what this one cannot deliver"),
  quietHours: QuietHours.nullable(),
  ticketUpdates: z.boolean().describe("One notification when an agent leaves a ticket in Review or Blocked"),
});

export const Channel = options.extend({
  id,
  type: ChannelType,
  target: z.string().describe("Enough of where it delivers to recognise it"),
  state: z.enum(["untested", "working", "failing"]),
  lastError: z.string().nullable(),
  lastSentAt: time.nullable(),
});
export type Channel = z.infer<typeof Channel>;

/** What a channel is given to say. It is also the body of a webhook. */
export const Notification = z.object({
  id: z.string().describe("The same for every attempt"),
  kind: z.enum(["firing", "resolved", "digest", "briefing", "test"]),
  severity: Severity,
  title: z.string().describe("One line of plain text"),
  body: z.string().describe("Plain text"),
  url: z.string().describe("Opens what it is about in the dashboard"),
  alerts: z.array(
    z.object({
      id,
      title: z.string(),
      severity: Severity,
      state: z.enum(["firing", "resolved"]),
      board: z.string().nullable(),
      count: z.int(),
    }),
  ),
});
export type Notification = z.infer<typeof Notification>;

/** One notification on its way through one channel. */
export const Delivery = z.object({
  id,
  channelId: id,
  channelName: z.string(),
  kind: Notification.shape.kind,
  title: z.string(),
  state: z.enum(["pending", "sent", "undelivered"]),
  attempts: z.int(),
  lastError: z.string().nullable(),
  createdAt: time,
  endedAt: time.nullable(),
});
export type Delivery = z.infer<typeof Delivery>;

const onChannel = { id: idInUrl };
const attempt = { deliveryId: id, attempt: z.int() };

export const channelOperations = {
  listChannels: operation({
    summary: "List the ways to reach a person, without their secrets",
    store: "alerts",
    route: { method: "GET", path: "/channels" },
    roles: people,
    input: z.object(shortPaging),
    reply: page(Channel),
  }),
  createChannel: operation({
    summary: "Add a channel, which is used at once. A push subscription that is already a channel is updated",
    store: "alerts",
    route: { method: "POST", path: "/channels", status: 201 },
    roles: admins,
    input: z.object({ type: ChannelType, ...options.partial().shape, name, ...destinationFields }),
    reply: Channel,
    audited: true,
    secretFields,
  }),
  updateChannel: operation({
    summary: "Change a channel; fields that are left out stay as they are, secrets too",
    store: "alerts",
    route: { method: "PATCH", path: "/channels/{id}" },
    roles: admins,
    input: z.object({ ...onChannel, ...options.partial().shape, ...destinationFields }),
    reply: Channel,
    audited: true,
    secretFields,
  }),
  deleteChannel: operation({
    summary: "Remove a channel that no route names",
    store: "alerts",
    route: { method: "DELETE", path: "/channels/{id}" },
    roles: admins,
    input: z.object(onChannel),
    reply: nothing,
    audited: true,
  }),
  testChannel: operation({
    summary: "Send a test notification, in one attempt. Read the delivery to see how it went",
    store: "alerts",
    route: { method: "POST", path: "/channels/{id}/test", status: 201 },
    roles: admins,
    input: z.object(onChannel),
    reply: Delivery,
  }),
  listDeliveries: operation({
    summary: "List notifications and what became of them, newest first",
    store: "alerts",
    route: { method: "GET", path: "/deliveries" },
    roles: people,
    input: z.object({ state: Delivery.shape.state.optional(), channelId: idInUrl.optional(), ...paging }),
    reply: page(Delivery),
  }),
  getDelivery: operation({
    summary: "Read what became of one notification",
    store: "alerts",
    route: { method: "GET", path: "/deliveries/{id}" },
    roles: people,
    input: z.object({ id: idInUrl }),
    reply: Delivery,
  }),
  preparePush: operation({
    summary: "Get the public key that a browser subscribes with, making it the first time",
    store: "alerts",
    route: { method: "POST", path: "/push-key" },
    roles: admins,
    input: z.object({}),
    reply: z.object({ publicKey: z.string().describe("base64url") }),
  }),

  deliverByCommand: operation({
    summary: "Have a runner pass a notification to a named command",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, ...attempt, command: name, notification: Notification, expiresAt: time }),
    reply: nothing,
  }),
  hearOfCommand: operation({
    summary: "Learn how a named command's delivery went",
    store: "alerts",
    roles: nobody,
    input: z.object({ ...attempt, error: z.string().nullable() }),
    reply: nothing,
  }),
};
