/** A board's connection to GitHub. Without one, its forge is plain git. */
import * as z from "zod";
import { admins, nobody, people } from "./actors.ts";
import { apiUrl, commit, id, nothing, onBoard, text, time } from "./fields.ts";
import { operation } from "./operation.ts";

export const GitHubCredential = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("token"),
    token: text(2000)
      .trim()
      .regex(/^[\w.-]{8,}$/, "Paste the token alone, as GitHub showed it"),
  }),
  z.object({
    type: z.literal("app"),
    appId: id,
    privateKey: text(10_000).describe("The .pem file's text, PKCS#1 as GitHub makes it or PKCS#8"),
  }),
]);
export type GitHubCredential = z.infer<typeof GitHubCredential>;

export const Finding = z.object({ what: z.string(), missing: z.string().nullable().describe("Null when it works") });
export type Finding = z.infer<typeof Finding>;

export const GitHubConnection = z.object({
  repository: z.string(),
  apiUrl: z.string(),
  appId: id.nullable().describe("Null with a token"),
  findings: z.array(Finding).nullable().describe("Of the last test; null while one is under way"),
  limitedUntil: time.nullable().describe("A rate limit holds every request back until then"),
  heardAt: time.nullable().describe("When a webhook last arrived"),
});
export type GitHubConnection = z.infer<typeof GitHubConnection>;

const Connected = z.object({ connection: GitHubConnection.nullable() });

const repository = z
  .string()
  .trim()
  .regex(/^[\w-]{1,100}\/(?!\.+$)[\w.-]{1,100}$/, "Use owner/name, such as octocat/hello-world");

export const forgeOperations = {
  getGitHub: operation({
    summary: "Read a board's connection to GitHub, without its credential",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/github" },
    roles: people,
    input: z.object(onBoard),
    reply: Connected,
  }),
  connectGitHub: operation({
    summary: "Connect a board to GitHub, or replace its credential, and start a test. Open changes get pull requests",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/github" },
    roles: admins,
    input: z.object({
      ...onBoard,
      repository,
      apiUrl: apiUrl.default("https://api.github.com").describe("For Enterprise Server, https://HOST/api/v3"),
      credential: GitHubCredential,
    }),
    reply: Connected,
    audited: true,
    secretFields: ["credential"],
  }),
  testGitHub: operation({
    summary: "Start a test of what the credential may do. Read the connection for its findings",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/github/test" },
    roles: admins,
    input: z.object(onBoard),
    reply: Connected,
  }),
  disconnectGitHub: operation({
    summary: "Forget the credential and go back to plain git. Pull requests stay as they are",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/github" },
    roles: admins,
    input: z.object(onBoard),
    reply: nothing,
    audited: true,
  }),
  getGitHubWebhook: operation({
    summary: "Read the address and secret to give GitHub for its webhook",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/github/webhook" },
    roles: admins,
    input: z.object(onBoard),
    reply: z.object({ url: z.string(), secret: z.string() }),
  }),

  hearFromGitHub: operation({
    summary: "Take a hint that a pull request, a commit or an issue is worth reading again",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, number: id.optional(), commit: commit.optional(), issue: id.optional() }),
    reply: nothing,
  }),
};
