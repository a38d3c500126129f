/** The workspace's Slack app. */
import * as z from "zod";
import { admins, nobody } from "./actors.ts";
import { apiUrl, nothing } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { Traffic } from "./traffic.ts";

export const slackPaths = { commands: "/api/v1/slack/commands", events: "/api/v1/slack/events" };

export const SlackTest = z.object({ passed: z.boolean(), what: z.string() });
export type SlackTest = z.infer<typeof SlackTest>;

export const SlackConnection = z.object({
  test: SlackTest.nullable().describe("The last test of the bot token; null while one is under way"),
  summaryChannels: z.array(z.string()).describe("Where an agent's own words are posted with an outcome"),
});
export type SlackConnection = z.infer<typeof SlackConnection>;

const Slack = z.object({
  manifest: z.record(z.string(), z.unknown()).describe("Paste it into Slack to make the app"),
  connection: SlackConnection.nullable(),
  traffic: Traffic,
});

/** Whom to answer, and where. A slash command is in no thread. */
export const SlackPlace = z.object({ channel: z.string(), threadTs: z.string().nullable(), user: z.string() });
export type SlackPlace = z.infer<typeof SlackPlace>;

/** What tells one message from all others, and so names the thread that it starts. */
export const slackKey = (channel: string, ts: string) => `${channel}:${ts}`;

const pasted = (shape: RegExp, advice: string) => z.string().trim().regex(shape, advice);

const channelId = z
  .string()
  .trim()
  .toUpperCase()
  .regex(/^[CDG](?=[A-Z]*\d)[A-Z\d]{2,30}$/, "Use a channel's ID, such as C012AB3CD, and not its name");

export const slackOperations = {
  getSlack: operation({
    summary: "Read the Slack app's manifest, its state without its secrets, and the last delivery and error",
    store: "workspace",
    route: { method: "GET", path: "/slack" },
    roles: admins,
    input: z.object({}),
    reply: Slack,
  }),
  connectSlack: operation({
    summary: "Connect a Slack app, or replace its secrets, and start a test of the bot token",
    store: "workspace",
    route: { method: "PUT", path: "/slack" },
    roles: admins,
    input: z.object({
      signingSecret: pasted(/^\w{16,200}$/, "Paste the Signing Secret alone, from the app's Basic Information"),
      botToken: pasted(/^xoxb-[\w-]{8,500}$/, "Paste the Bot User OAuth Token, which starts with xoxb-"),
      apiUrl: apiUrl.default("https://slack.com/api"),
    }),
    reply: Slack,
    audited: true,
    secretFields: ["signingSecret", "botToken"],
  }),
  updateSlack: operation({
    summary: "Choose the channels in which agents' summaries are posted, with no person reading them first",
    store: "workspace",
    route: { method: "PATCH", path: "/slack" },
    roles: admins,
    input: z.object({ summaryChannels: z.array(channelId).max(limits.slackSummaryChannels).optional() }),
    reply: Slack,
    audited: true,
  }),
  testSlack: operation({
    summary: "Start a test of the bot token. Read the connection for its result",
    store: "workspace",
    route: { method: "POST", path: "/slack/test" },
    roles: admins,
    input: z.object({}),
    reply: Slack,
  }),
  disconnectSlack: operation({
    summary: "Forget the app's secrets, and the posts that have not gone out",
    store: "workspace",
    route: { method: "DELETE", path: "/slack" },
    roles: admins,
    input: z.object({}),
    reply: nothing,
    audited: true,
  }),

  getSlackSecret: operation({
    summary: "Read the secret that Slack signs with",
    store: "workspace",
    roles: nobody,
    reads: true,
    input: z.object({}),
    reply: z.object({ signingSecret: z.string() }),
  }),
  whisperOnSlack: operation({
    summary: "Post a line that only one person sees",
    store: "workspace",
    roles: nobody,
    input: SlackPlace.extend({ text: z.string() }),
    reply: z.object({}),
  }),
};
