import * as z from "zod";
import { readers } from "./actors.ts";
import { commit, id, idInUrl, line, name, onBoard, page, paging, slug, text, time, usd } from "./fields.ts";
import { Cause, Job } from "./jobs.ts";
import { LessonWords } from "./lessons.ts";
import { limits } from "./limits.ts";
import { LogEntry } from "./logs.ts";
import { operation } from "./operation.ts";
import { AgentResponse } from "./steering.ts";

/** How an agent says that it is finished. */
export const ExecutorReport = z.object({
  outcome: z.enum(["done", "blocked"]).describe("blocked: a person must decide or provide something first"),
  summary: text(limits.summaryChars).describe("Markdown: what was done and how it was checked, or what is needed"),
  responses: z
    .array(AgentResponse)
    .max(limits.responsesPerReport)
    .optional()
    .describe("One for each question or directive in the comments and kickbacks that you were asked to respond to"),
  concerns: z
    .array(text(limits.reasonChars))
    .max(limits.reportItems)
    .optional()
    .describe("Doubts and risks that a reviewer should know of"),
  followUps: z
    .array(z.object({ title: line(limits.titleChars), description: text(limits.summaryChars).optional() }))
    .max(limits.reportItems)
    .optional()
    .describe("Work outside this ticket; each becomes a ticket in Backlog"),
  scores: z
    .array(z.object({ criterion: line(limits.nameChars), score: z.int().min(1).max(5), why: text(limits.reasonChars) }))
    .max(limits.reportItems)
    .optional()
    .describe("Only when your instructions give a rubric: one for each criterion, 5 being best"),
  lesson: LessonWords.optional().describe("Only when your prompt says that you may propose one"),
  brokenLessons: z
    .array(id)
    .max(limits.reportItems)
    .optional()
    .describe(
      "Only when you may propose a lesson: the ids of existing ones that the kickback or failure came from breaking",
    ),
});
export type ExecutorReport = z.infer<typeof ExecutorReport>;

export const ReviewerReport = z.object({
  verdict: z.enum(["approve", "request_changes"]),
  summary: text(limits.summaryChars).describe(
    "Markdown: what you looked at and, if you ask for changes, each with its file and line",
  ),
  ...ExecutorReport.pick({ concerns: true, followUps: true, lesson: true, brokenLessons: true }).shape,
});
export type ReviewerReport = z.infer<typeof ReviewerReport>;

/** A report as the ledger takes it: each kind of job reads the fields that it knows. */
export const Report = ExecutorReport.extend({ verdict: ReviewerReport.shape.verdict }).partial();
export type Report = z.infer<typeof Report>;

/** A run's work so far, pushed to a ref of its own. */
export const Checkpoint = z.object({ ref: z.string().regex(/^refs\/signalbox\/[\w/-]{1,200}$/), commit });
export type Checkpoint = z.infer<typeof Checkpoint>;

/** The ticket's branch as a run left it. */
export const Push = z.object({
  branch: line(200),
  commit,
  commits: z.int().min(0).describe("How many commits it is ahead of the base"),
  files: z.int().min(0),
  additions: z.int().min(0),
  deletions: z.int().min(0),
});
export type Push = z.infer<typeof Push>;

/** One command, perhaps with any arguments, or one host. */
export const SuggestedRule = z
  .string()
  .max(200)
  .regex(/^(Bash\([\w.][\w@+=:./ -]*( \*)?\)|WebFetch\(domain:[a-z0-9.-]+\))$/, "Use one command or one host");

export const Denial = z.object({
  tool: text(200),
  input: text(limits.reasonChars),
  rule: SuggestedRule.optional().describe("The narrowest that would allow the call, unless it was refused on purpose"),
});
export type Denial = z.infer<typeof Denial>;

export const Outcome = z.enum(["succeeded", "retryable", "permanent", "deferred"]);
export type Outcome = z.infer<typeof Outcome>;

export const RunState = z.enum(["running", ...Outcome.options, "unknown", "cancelled"]);
export type RunState = z.infer<typeof RunState>;

/** A run's state as people ask for it: whether a failure may be retried is the job's concern. */
const RunOutcome = z.enum(["running", "succeeded", "failed", "deferred", "unknown", "cancelled"]);
export type RunOutcome = z.infer<typeof RunOutcome>;

export const runId = z.string().regex(/^[\w-]{1,64}$/);

export const Run = z.object({
  id: runId,
  jobId: id,
  ...Job.pick({ kind: true, command: true }).shape,
  cause: Cause.pick({ kind: true, by: true }).describe("Of its job"),
  ticketId: id.nullable(),
  ticketTitle: z.string().nullable(),
  agent: z.string().nullable(),
  runner: z.string(),
  attempt: z.int(),
  fence: z.int(),
  state: RunState,
  reason: z.string().nullable().describe("The name of what went wrong, such as overloaded"),
  advice: z.string().nullable(),
  summary: z.string().nullable(),
  lateResult: z.string().nullable().describe("What the runner reported after the lease had ended"),
  report: Report.nullable(),
  denials: z.array(Denial),
  lessonIds: z.array(id).describe("The lessons that it was given, the most relevant first"),
  proposedLessonId: id.nullable(),
  logRemoved: z.boolean().describe("Its transcript was older, or took more room, than the policy allows"),
  change: Push.nullable(),
  sandboxed: z.boolean().nullable(),
  budgetUsd: usd.describe("Reserved at the claim, and charged until the cost is known"),
  costUsd: usd.nullable(),
  startedAt: time,
  endedAt: time.nullable(),
});
export type Run = z.infer<typeof Run>;

export const runOperations = {
  listRuns: operation({
    summary: "List runs, newest first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/runs" },
    roles: readers,
    input: z.object({
      ...onBoard,
      ticketId: idInUrl.optional(),
      jobId: idInUrl.optional(),
      agent: slug.optional(),
      outcome: RunOutcome.optional().describe("Its state; failed stands for retryable and permanent"),
      reason: name.optional(),
      ...paging,
    }),
    reply: page(Run),
    tool: "list_runs",
  }),
  getRun: operation({
    summary: "Read a run",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/runs/{id}" },
    roles: readers,
    input: z.object({ ...onBoard, id: runId }),
    reply: Run,
  }),
  getRunLog: operation({
    summary: "Read a run's transcript in order. The cursor is the `seq` of the last entry that you have",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/runs/{id}/log" },
    roles: readers,
    input: z.object({
      ...onBoard,
      id: runId,
      cursor: paging.cursor,
      limit: z.coerce.number<number>().int().min(1).max(5000).default(1000),
    }),
    reply: page(LogEntry).extend({
      truncated: z.boolean().describe("Entries are missing from its middle"),
      removed: Run.shape.logRemoved,
    }),
    tool: "get_run_log",
  }),
};
