/** How mail comes in, and what proves who sent it. */
import * as z from "zod";
import { admins, editors, nobody } from "./actors.ts";
import { nothing, text, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { Message } from "./messages.ts";
import { operation } from "./operation.ts";
import { Traffic } from "./traffic.ts";

const Relay = z.object({
  tokenId: z.string().min(1).max(64).describe("The token that it posts with. No other token is believed"),
  server: z
    .string()
    .trim()
    .toLowerCase()
    .regex(
      /^[\w.-]{1,253}$/,
      "Use the name that its Authentication-Results header starts with, such as mx.example.com",
    ),
});

export const EmailSettings = z.object({
  trustCloudflare: z.boolean().describe("Believe Email Routing's Authentication-Results header"),
  relay: Relay.nullable().describe("A mail server of your own whose Authentication-Results header is believed"),
  acknowledge: z.boolean().describe("Answer a listed sender's new ticket, when it came through Email Routing"),
});
export type EmailSettings = z.infer<typeof EmailSettings>;

const Email = EmailSettings.extend({
  keys: z.array(z.object({ sender: z.string(), createdAt: time })),
  traffic: Traffic,
});

const sender = text(limits.addressChars)
  .trim()
  .toLowerCase()
  .regex(/^[^\s@<>,;:]+@[^\s@<>,;:]+\.[^\s@<>,;:]+$/, "Use one address, such as ops@example.com");

export const emailOperations = {
  getEmail: operation({
    summary: "Read how senders of mail are verified, who has a key, and the last delivery and error",
    store: "workspace",
    route: { method: "GET", path: "/email" },
    roles: admins,
    input: z.object({}),
    reply: Email,
  }),
  updateEmail: operation({
    summary: "Change whose word on a sender is believed, and whether mail is acknowledged",
    store: "workspace",
    route: { method: "PATCH", path: "/email" },
    roles: admins,
    input: EmailSettings.partial(),
    reply: Email,
    audited: true,
  }),
  putEmailKey: operation({
    summary: "Make a sender's key, or replace it. Their mail to NAME+KEY@DOMAIN is verified. Only this reply shows it",
    store: "workspace",
    route: { method: "PUT", path: "/email/keys/{sender}" },
    roles: admins,
    input: z.object({ sender }),
    reply: z.object({ sender: z.string(), key: z.string() }),
    audited: true,
  }),
  revokeEmailKey: operation({
    summary: "Revoke a sender's key",
    store: "workspace",
    route: { method: "DELETE", path: "/email/keys/{sender}" },
    roles: admins,
    input: z.object({ sender }),
    reply: nothing,
    audited: true,
  }),
  deliverEmail: operation({
    summary: "Hand over one raw message, as in an .eml file. The same message again has no second effect",
    store: "everywhere",
    route: { method: "POST", path: "/email/messages", raw: "request", maxBytes: limits.messageBytes },
    roles: [...editors, "ingest"],
    input: z.object({
      to: text(limits.addressChars).trim().optional().describe("The envelope's recipient, which a Bcc leaves out"),
      content: z.instanceof(Uint8Array).refine(({ length }) => length > 0, "The message is empty"),
    }),
    reply: Message.pick({ id: true, state: true, reason: true }).extend({ isRepeat: z.boolean() }),
  }),

  checkEmailKeys: operation({
    summary: "Say whether one of these keys is the sender's, and what else is believed",
    store: "workspace",
    roles: nobody,
    reads: true,
    input: z.object({ sender: z.string(), keys: z.array(z.string()) }),
    reply: EmailSettings.extend({ hasKey: z.boolean(), origin: z.string() }),
  }),
};
