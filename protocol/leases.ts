import * as z from "zod";
import { nobody, runners } from "./actors.ts";
import { Review } from "./changes.ts";
import { ClassifyBrief } from "./classifier.ts";
import { DocumentRevision, Notebook } from "./documents.ts";
import { CheckBrief, Evidence, JobResult, MergeBrief } from "./evidence.ts";
import { commit, id, name, onBoard, orAbsent, text, time, usd } from "./fields.ts";
import { Cause, JobState } from "./jobs.ts";
import { GivenLesson, Setback } from "./lessons.ts";
import { limits } from "./limits.ts";
import { LogEntry } from "./logs.ts";
import { Profile } from "./members.ts";
import { operation } from "./operation.ts";
import { Checkpoint, Denial, Outcome, Push, Report, Run, runId } from "./runs.ts";
import { Steering } from "./steering.ts";
import { Comment, Ticket } from "./tickets.ts";
import { DocumentText, Draft } from "./workflow.ts";

/** Everything that a runner needs to carry out an agent's job. It holds facts only; the runner words the prompt. */
export const AgentBrief = z.object({
  kind: z.literal("agent"),
  boardName: z.string(),
  profile: Profile.describe("With what the automation overrides"),
  env: z.record(z.string(), z.string()).describe("Variables from the automation"),
  ticket: Ticket.nullable(),
  comments: z.array(Comment).describe("The newest that fit the limit, oldest first"),
  omittedComments: z.int(),
  steering: Steering,
  documents: z.array(DocumentRevision).describe("The ticket's, each at its latest revision"),
  approvedDocuments: z.array(DocumentText).describe("Those that a person approved, each as it was then"),
  draft: Draft.nullable().describe("Set when the agent is the writer of a stage of the workflow"),
  attachmentIds: z.array(id).describe("Files to fetch for the agent, newest first"),
  notebook: Notebook,
  lessons: z.array(GivenLesson).describe("The accepted ones that bear on this work, the most relevant first"),
  setback: Setback.nullable().describe("Set when the run may propose a lesson"),
  cause: Cause,
  context: z.string().nullable().describe("Further instructions from the automation"),
  previousRun: Run.pick({ id: true, jobId: true, state: true, reason: true, summary: true, lateResult: true })
    .nullable()
    .describe("This agent's last run on this ticket. With the same `jobId`, this run is its retry"),
  failures: z
    .array(Run.pick({ id: true, ticketId: true, agent: true, state: true, reason: true, summary: true, endedAt: true }))
    .describe("The board's latest failed runs, newest first, if the profile has `seesFailures`"),
  review: z
    .object({
      commit: commit.describe("Check out exactly this. The verdict covers nothing else"),
      evidence: Evidence.nullable(),
      ciReport: z.string().nullable(),
      previewUrl: z.string().nullable().describe("It has been seen to serve `commit`"),
      earlier: Review.nullable().describe(
        "The last verdict on this change; the executor's answer is among the comments",
      ),
    })
    .nullable()
    .describe("Set when the run is a change's review, which ends with a reviewer's report"),
  conversation: z
    .object({ sessionId: z.string(), heardCommentId: z.int() })
    .nullable()
    .describe("To resume: the same ticket, agent and runner, with nobody else's run in between"),
  branch: z.object({
    name: z
      .string()
      .describe(
        "`signalbox/<ticket>`, with `-2` for its second change; `signalbox/job-<job>` for work that began without a ticket",
      ),
    head: commit.nullable().describe("As last reported under a live fence"),
    last: Push.pick({ commit: true, commits: true }).nullable().describe("The ticket's last push, merged since or not"),
    checkpoint: Checkpoint.nullable().describe("Work that is newer than `head`"),
  }),
});
export type AgentBrief = z.infer<typeof AgentBrief>;
export type ReviewBrief = NonNullable<AgentBrief["review"]>;

/** A named command from `.agents/signalbox.json`. No model is involved, and it needs no worktree of a ticket. */
export const CommandBrief = z.object({
  kind: z.literal("command"),
  command: z.string(),
  env: z.record(z.string(), z.string()).describe("Values reach the command as variables, never as part of its text"),
  timeLimitSeconds: z.int(),
  release: z
    .object({
      queue: z.string(),
      startWithinSeconds: z.number().describe("Any later, it would break the queue's rules"),
    })
    .optional()
    .describe("Set when it publishes an item, and so is given the queue's keys"),
});
export type CommandBrief = z.infer<typeof CommandBrief>;

const leaseTerms = { leaseSeconds: z.int(), expiresAt: time };

export const Lease = z.object({
  id: runId.describe("The run's id"),
  fence: z.int(),
  ...leaseTerms,
  token: z.string().describe("The agent's, good while the lease is"),
  budgetUsd: usd,
  job: z.object({
    id,
    kind: z.string(),
    ticketId: id.nullable(),
    agent: z.string().nullable(),
    attempt: z.int(),
    createdAt: time,
  }),
  brief: z.discriminatedUnion("kind", [AgentBrief, CommandBrief, CheckBrief, MergeBrief, ClassifyBrief]),
});
export type Lease = z.infer<typeof Lease>;

/** What a run tells the board as it goes. Sending any of it twice does no harm. */
const progress = {
  ...onBoard,
  id: runId,
  fence: z.int(),
  log: z.array(LogEntry).optional(),
  sessionId: z.uuid().optional(),
  sandboxed: z.boolean().optional(),
  checkpoint: Checkpoint.optional(),
  heardCommentId: z
    .int()
    .optional()
    .describe("The newest of the `messages` that the model has been given, or 0. Without it, each is sent once"),
};

export const leaseOperations = {
  claim: operation({
    summary: "Lease the most urgent job that may start; 204 when there is none",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/claim", status: 201 },
    roles: runners,
    input: z.object({
      ...onBoard,
      runner: name,
      kinds: z.array(name).max(20).default(["agent"]),
      urgentKinds: z.array(name).max(20).optional().describe("Further kinds, of which it takes only an alert's job"),
    }),
    reply: Lease.nullable(),
    polls: true,
  }),
  checkLease: operation({
    summary: "Refuse unless the agent that asks holds its lease, and say who it is. Only its board can tell",
    store: "board",
    roles: nobody,
    reads: true,
    input: z.object(onBoard),
    reply: z.object({
      name: z.string(),
      boards: z.array(z.string()),
      depth: z.int(),
      job: z.object({ id, ticketId: id.nullable(), agent: z.string().nullable() }).optional(),
    }),
  }),
  renewRun: operation({
    summary: "Extend a lease, store progress and fetch steering; 409 when the lease is lost or the run stopped",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/runs/{id}/renew" },
    roles: runners,
    input: z.object(progress),
    reply: z.object({ ...leaseTerms, messages: z.array(Comment).describe("People's comments not yet heard") }),
  }),
  completeRun: operation({
    summary: "Report how a run ended. After the lease it gets 409, and only its cost, its log and a note are kept",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/runs/{id}/complete" },
    roles: runners,
    input: z.object({
      ...progress,
      outcome: Outcome,
      reason: orAbsent(name).describe("The name of what went wrong"),
      summary: orAbsent(text(limits.summaryChars)),
      report: orAbsent(Report),
      denials: z.array(Denial).max(limits.reportItems).optional(),
      change: Push.optional(),
      result: JobResult.optional().describe("Of a check, a merge or a classification"),
      costUsd: usd
        .nullish()
        .describe("This run's own. null means unknown, which charges the reservation; left out, it is 0"),
      retryAt: orAbsent(time),
    }),
    reply: z.object({ run: Run, jobState: JobState }),
  }),
};
