import * as z from "zod";
import { Author, admins, editors, nobody, people, readers } from "./actors.ts";
import { id, line, nothing, onBoard, time, usd } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { PreviewSource } from "./previews.ts";

export const MEGABYTE = 1_000_000;

export const Policy = z.object({
  leaseSeconds: z.int().min(2).max(3600),
  maxAttempts: z.int().min(1).max(20),
  backoffSeconds: z.number().min(0).max(86_400).describe("The first delay; each later one doubles it"),
  maxConcurrentRuns: z.int().min(1).max(10_000),
  runBudgetUsd: usd.positive(),
  dailyBudgetUsd: usd.nullable().describe("Per UTC day; null lifts the limit"),
  dailyRuns: z.int().min(0).nullable().describe("Per UTC day; null lifts the limit"),
  runsPerTicket: z.int().min(1).nullable().describe("Without a person's touch; null lifts the brake"),
  ticketBudgetUsd: usd.positive().nullable().describe("For all of a ticket's runs; null lifts the brake"),
  chainDepth: z.int().min(1).max(50).describe("How many automations may set each other off in a row"),
  blockedToSlow: z.int().min(1).nullable().describe("From so many Blocked tickets, agents' own work must unblock one"),
  blockedToStop: z.int().min(1).nullable().describe("From so many, none of it starts"),
  stuckSeconds: z.int().min(1).max(604_800).describe("How long a job may wait in vain before a person is told"),
  billing: z
    .enum(["api", "subscription"])
    .describe('With a subscription, costs read "API equivalent", and agents and tickets have no budget'),
  requireReview: z.boolean().describe("The reviewer judges each change, and the gate needs its approval"),
  requireCi: z.boolean().describe("A commit that CI has not reported on is not green"),
  preview: PreviewSource.nullable().describe(
    'The review waits until this serves the commit: an address with {branch}, {commit} or {ticketId}, or "deployments" on GitHub',
  ),
  maxRepairs: z.int().min(0).max(20).describe("Of one change, before it goes to a person"),
  protectedPaths: z
    .array(line(200))
    .max(100)
    .describe("Only a person merges a change to these files, folders or globs"),
  dailyPushes: z.int().min(0).nullable().describe("Of tickets' branches, per UTC day; null lifts the limit"),
  dailyMerges: z.int().min(0).nullable().describe("Per UTC day; null lifts the limit"),
  watchSeconds: z.int().min(1).max(86_400).describe("How long the canaries watch closely after a merge, at most"),
  autoMerge: z.boolean(),
  autoMergeUnsandboxed: z.boolean().describe("Also when the checks ran on a runner without a sandbox"),
  autoRevert: z.boolean(),
  transcriptDays: z.int().min(1).max(3650).describe("How long a run's transcript is kept"),
  transcriptMegabytes: z.int().min(1).max(10_000).describe("Of all transcripts together; the oldest go first"),
  historyDays: z.int().min(30).max(3650).describe("How long ended jobs, runs, diffs and their events are kept"),
  storageMegabytes: z
    .int()
    .min(1)
    .max(10_000)
    .describe(
      "What the platform lets a board hold: 1000 on the free plan, 10000 on the paid. It only sets the warning",
    ),
});
export type Policy = z.infer<typeof Policy>;

export const defaultPolicy: Policy = {
  leaseSeconds: 60,
  maxAttempts: 3,
  backoffSeconds: 30,
  maxConcurrentRuns: 2,
  runBudgetUsd: 5,
  dailyBudgetUsd: 50,
  dailyRuns: 100,
  runsPerTicket: 10,
  ticketBudgetUsd: 50,
  chainDepth: 12,
  blockedToSlow: 4,
  blockedToStop: 7,
  stuckSeconds: 1800,
  billing: "api",
  requireReview: true,
  requireCi: false,
  preview: null,
  maxRepairs: 3,
  protectedPaths: [
    ".agents",
    ".claude",
    "**/CLAUDE.md",
    "**/AGENTS.md",
    ".mcp.json",
    ".github",
    ".gitlab-ci.yml",
    ".circleci",
    ".ci",
  ],
  dailyPushes: 50,
  dailyMerges: 20,
  watchSeconds: 600,
  autoMerge: false,
  autoMergeUnsandboxed: false,
  autoRevert: false,
  transcriptDays: 30,
  transcriptMegabytes: 200,
  historyDays: 365,
  storageMegabytes: 1000,
};

export const Halt = z.object({
  source: z.enum(["person", "workspace", "usage-limit", "regression"]),
  ticketId: id.nullable().optional().describe("After a regression: the ticket whose repair may go on"),
  afterRestore: z.boolean().optional().describe("Then requests, GitHub and Slack wait too"),
  reason: z.string(),
  by: Author,
  since: time,
  until: time.nullable().describe("When it lifts by itself"),
});
export type Halt = z.infer<typeof Halt>;

const reason = line(limits.reasonChars).default("No reason given");
const Halts = z.object({ halts: z.array(Halt) });
const Workspace = z.object({ halt: Halt.nullable() });

export const policyOperations = {
  getPolicy: operation({
    summary: "Read a board's policy",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/policy" },
    roles: readers,
    input: z.object(onBoard),
    reply: Policy,
  }),
  updatePolicy: operation({
    summary: "Change a board's policy. An unknown field is refused, since a mistyped limit would limit nothing",
    store: "board",
    route: { method: "PATCH", path: "/boards/{slug}/policy" },
    roles: admins,
    input: z.strictObject({ ...onBoard, ...Policy.partial().shape }),
    reply: Policy,
    audited: true,
  }),
  haltBoard: operation({
    summary: "Stop new runs on a board; live runs go on",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/halt" },
    roles: editors,
    input: z.object({ ...onBoard, reason }),
    reply: Halts,
    audited: true,
    tool: "halt_board",
  }),
  resumeBoard: operation({
    summary: "Lift a board's own halts; the workspace's halt stays",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/resume" },
    roles: editors,
    input: z.object(onBoard),
    reply: Halts,
    audited: true,
  }),
  releaseBrake: operation({
    summary: "Let work go on past a brake, with a fresh allowance",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/brakes/{key}/release" },
    roles: editors,
    input: z.object({
      ...onBoard,
      key: z
        .string()
        .regex(
          /^(blocked|depth|ticket-\d{1,15}|agent-[a-z0-9-]+)$/,
          "Use blocked, depth, ticket-<number> or agent-<name>",
        )
        .describe("A job's `waitingFor.brake`, or the key of a board's problem without `brake:`"),
    }),
    reply: nothing,
    audited: true,
  }),
  getWorkspace: operation({
    summary: "Read the workspace's halt",
    store: "workspace",
    route: { method: "GET", path: "/workspace" },
    roles: people,
    forAnyBoard: true,
    input: z.object({}),
    reply: Workspace,
  }),
  haltWorkspace: operation({
    summary: "Stop new runs on every board",
    store: "workspace",
    route: { method: "POST", path: "/workspace/halt" },
    roles: editors,
    input: z.object({ reason }),
    reply: Workspace,
    audited: true,
  }),
  resumeWorkspace: operation({
    summary: "Lift the workspace's halt",
    store: "workspace",
    route: { method: "POST", path: "/workspace/resume" },
    roles: editors,
    input: z.object({}),
    reply: Workspace,
    audited: true,
  }),

  joinWorkspace: operation({
    summary: "Tell the workspace of a new board",
    store: "workspace",
    roles: nobody,
    input: z.object(onBoard),
    reply: nothing,
  }),
  leaveWorkspace: operation({
    summary: "Tell the workspace that a board is gone",
    store: "workspace",
    roles: nobody,
    input: z.object(onBoard),
    reply: nothing,
  }),
  copyWorkspaceHalt: operation({
    summary: "Give a board the workspace's halt, so that a claim reads only its own storage",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, halt: Halt.nullable() }),
    reply: nothing,
  }),
};
