/** GitHub issues as a front end, on a board's connection to GitHub. */
import * as z from "zod";
import { admins, editors, people } from "./actors.ts";
import { id, idInUrl, line, name, nothing, onBoard, slug, time } from "./fields.ts";
import { STAGE_PREFIX } from "./intake-words.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { Comment } from "./tickets.ts";
import { Traffic } from "./traffic.ts";

/** GitHub's own limit. */
export const ISSUE_LABEL_CHARS = 50;

export const isStageLabel = (label: string) => label.toLowerCase().startsWith(STAGE_PREFIX);

const login = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite((typed) => typed.replace(/^@/, ""))
  .regex(/^[\w-]{1,100}$/, "Use a GitHub user name, such as octocat");

export const PostApproval = z.enum(["public", "always", "never"]);

export const IssueSettings = z.object({
  enabled: z.boolean(),
  label: line(ISSUE_LABEL_CHARS)
    .refine((label) => !isStageLabel(label), `Labels that start with ${STAGE_PREFIX} show the stage. Use another`)
    .describe("Applying it makes or wakes the ticket. Letter case does not matter"),
  assignee: slug.nullable().describe("Who gets the ticket"),
  status: name.describe("The column that the ticket goes to"),
  allowed: z
    .array(login)
    .max(limits.issueAllowedLogins)
    .describe("Empty for everyone with write access. Being listed does not stand in for write access"),
  approval: PostApproval.describe("When an agent's words wait for a person: on a public repository, always or never"),
});
export type IssueSettings = z.infer<typeof IssueSettings>;

const LinkedIssue = z.object({
  number: id,
  url: z.string(),
  ticketId: id.nullable(),
  error: z.string().nullable().describe("Why the last visit to it failed"),
});

export const GitHubIssues = z.object({
  settings: IssueSettings,
  traffic: Traffic,
  checkedAt: time.nullable().describe("When the repository's issues were last listed"),
  failing: z.array(LinkedIssue),
});
export type GitHubIssues = z.infer<typeof GitHubIssues>;

export const HeldComment = z.object({
  id: id.describe("GitHub's"),
  login: z.string(),
  body: z.string().describe("Untrusted text"),
  url: z.string(),
  createdAt: time,
});
export type HeldComment = z.infer<typeof HeldComment>;

const TicketIssue = LinkedIssue.extend({
  active: z.boolean().describe("Comments flow. False once the label is removed, or issues are switched off"),
  held: z.array(HeldComment).describe("Comments by strangers and bots, which no agent sees until they are accepted"),
});
export type TicketIssue = z.infer<typeof TicketIssue>;

const onHeld = z.object({ ...onBoard, id: idInUrl, commentId: idInUrl });

export const issueOperations = {
  getGitHubIssues: operation({
    summary: "Read how a board follows its repository's issues, and how that is going",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/github/issues" },
    roles: people,
    input: z.object(onBoard),
    reply: GitHubIssues,
  }),
  updateGitHubIssues: operation({
    summary: "Switch issues on or off, or change their settings; fields that are left out stay as they are",
    store: "board",
    route: { method: "PATCH", path: "/boards/{slug}/github/issues" },
    roles: admins,
    input: z.object({ ...onBoard, ...IssueSettings.partial().shape }),
    reply: GitHubIssues,
    audited: true,
  }),
  checkGitHubIssues: operation({
    summary: "Start a look for news on the repository's issues, and try those that failed again",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/github/issues/check" },
    roles: editors,
    input: z.object(onBoard),
    reply: nothing,
  }),
  getTicketIssue: operation({
    summary: "Read the GitHub issue that a ticket came from, with the comments that are held back",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tickets/{id}/issue" },
    roles: people,
    input: z.object({ ...onBoard, id: idInUrl }),
    reply: z.object({ issue: TicketIssue.nullable() }),
  }),
  acceptHeldComment: operation({
    summary: "Quote a held comment in one of your own, which steers as any other does",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/tickets/{id}/issue/held/{commentId}/accept", status: 201 },
    roles: editors,
    input: onHeld,
    reply: Comment,
    audited: true,
  }),
  dismissHeldComment: operation({
    summary: "Forget a held comment. It stays on GitHub",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/tickets/{id}/issue/held/{commentId}" },
    roles: editors,
    input: onHeld,
    reply: nothing,
  }),
};
