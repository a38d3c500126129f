/** A ticket's branch on its way into the default branch, and what is watched afterwards. */
import * as z from "zod";
import { Author, editors, nobody, readers } from "./actors.ts";
import { Diff, Evidence } from "./evidence.ts";
import { commit, flagInUrl, id, idInUrl, line, nothing, onBoard, page, paging, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { ReviewerReport, runId } from "./runs.ts";

export const ChangeState = z.enum(["open", "merging", "merged", "reverting", "reverted", "closed"]);
export type ChangeState = z.infer<typeof ChangeState>;

export const Review = z.object({
  commit,
  reviewer: z.string(),
  runId,
  verdict: ReviewerReport.shape.verdict.nullable().describe("Null when the run gave none"),
  summary: z.string(),
});
export type Review = z.infer<typeof Review>;

/** What a forge with pull requests last said. */
export const Pull = z.object({
  number: id.nullable().describe("Null until it has been opened"),
  url: z.string().nullable(),
  commit: commit.describe("What `mergeable` and `ci` are about"),
  mergeable: z.boolean().nullable().describe("Null while the forge does not know"),
  ci: z.enum(["none", "pending", "passed", "failed"]),
  ciReport: z.string().describe("Each check's name and state, with the end of the logs of those that failed"),
  error: z.string().nullable().describe("Why the forge cannot be read just now"),
});
export type Pull = z.infer<typeof Pull>;

export const Preview = z.object({
  commit,
  url: z.string().nullable(),
  isReady: z.boolean().describe("It serves `commit`"),
});
export type Preview = z.infer<typeof Preview>;

export const GateCondition = z.object({
  kind: z.enum([
    "checks",
    "verdict",
    "ci",
    "mergeable",
    "protected-paths",
    "proposal",
    "scope",
    "sandbox",
    "setback",
    "halt",
    "merges-per-day",
    "busy",
    "watch",
  ]),
  met: z.boolean(),
  message: z.string(),
  passedBy: z
    .enum(["reason", "person", "time", "nothing"])
    .describe("When it is unmet: a person with a reason, any person's merge, waiting in line, or only mending it"),
});
export type GateCondition = z.infer<typeof GateCondition>;

export const WatchOutcome = z.enum([
  "healthy",
  "steady",
  "unwatched",
  "unknown",
  "regression",
  "suspect-markers",
  "ambiguous",
  "cleared",
  "persists",
]);
export type WatchOutcome = z.infer<typeof WatchOutcome>;

const watched = { of: z.enum(["merge", "revert"]), commit };

export const Watch = z.object({
  ...watched,
  until: time,
  outcome: WatchOutcome.nullable().describe(
    "Null while it goes on. steady: all stayed up, but no canary can tell the revision",
  ),
  detail: z.string(),
});
export type Watch = z.infer<typeof Watch>;

export const MergeRequest = z.object({
  by: Author,
  reason: z.string().nullable(),
  passed: z.array(GateCondition.shape.kind).describe("The conditions that the reason stands in for"),
  accepted: z.array(z.string()).describe("Their messages, as the person read them. A later failure is not covered"),
});
export type MergeRequest = z.infer<typeof MergeRequest>;

export const Change = z.object({
  id,
  ticketId: id,
  state: ChangeState,
  branch: z.string(),
  head: commit,
  authors: z.array(z.string()),
  repairs: z.int().describe("Since a person last gave its agent something to do"),
  evidence: Evidence.extend({ runId }).nullable().describe("It counts only if its `commit` is the head"),
  review: Review.nullable().describe("It counts only if its `commit` is the head"),
  pull: Pull.nullable(),
  preview: Preview.nullable(),
  gate: z.array(GateCondition).describe("Empty unless it is open"),
  request: MergeRequest.nullable().describe("A person's merge, waiting in line or done"),
  setback: z.string().nullable().describe("Why the last merge or revert did not happen"),
  mergeCommit: commit.nullable(),
  revertCommit: commit.nullable(),
  watch: Watch.nullable(),
  createdAt: time,
  mergedAt: time.nullable(),
  revertedAt: time.nullable(),
});
export type Change = z.infer<typeof Change>;

const onChange = { ...onBoard, id: idInUrl };
const act = <const Path extends string>(summary: string, path: Path) =>
  ({ summary, store: "board", route: { method: "POST", path }, roles: editors, reply: Change, audited: true }) as const;

export const changeOperations = {
  listChanges: operation({
    summary: "List changes, newest first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/changes" },
    roles: readers,
    input: z.object({
      ...onBoard,
      ticketId: idInUrl.optional(),
      state: ChangeState.optional(),
      merged: flagInUrl.optional().describe("Only those that have been merged, reverted since or not"),
      ...paging,
    }),
    reply: page(Change),
    tool: "list_changes",
  }),
  getChange: operation({
    summary: "Read a change, with its evidence, its verdict and what the gate makes of them",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/changes/{id}" },
    roles: readers,
    input: z.object(onChange),
    reply: Change,
  }),
  getDiff: operation({
    summary: "Read a change's diff, as of its evidence",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/changes/{id}/diff" },
    roles: readers,
    input: z.object(onChange),
    reply: Diff.extend({ commit }),
  }),
  mergeChange: operation({
    ...act("Merge a change when its turn comes; 409 names what is in the way", "/boards/{slug}/changes/{id}/merge"),
    input: z.object({
      ...onChange,
      commit: commit.describe("The head that you looked at"),
      reason: line(limits.reasonChars).optional().describe("Needed to pass a missing or failed check or verdict"),
    }),
  }),
  recheckChange: operation({
    ...act("Have a change checked and reviewed afresh", "/boards/{slug}/changes/{id}/recheck"),
    input: z.object(onChange),
  }),
  closeChange: operation({
    ...act(
      "Give a change up. Its branch stays, and later work on the ticket starts a new one",
      "/boards/{slug}/changes/{id}/close",
    ),
    input: z.object(onChange),
  }),
  revertChange: operation({
    ...act("Take a merged change out of the default branch, once", "/boards/{slug}/changes/{id}/revert"),
    input: z.object(onChange),
  }),

  startWatch: operation({
    summary: "Have the canaries watch closely after a merge or a revert",
    store: "monitors",
    roles: nobody,
    input: z.object({ ...onBoard, changeId: id, ...watched, until: time }),
    reply: nothing,
  }),
  hearOfWatch: operation({
    summary: "Learn what the canaries saw",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, changeId: id, ...watched, outcome: WatchOutcome, detail: z.string() }),
    reply: nothing,
  }),
};
