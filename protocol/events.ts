import * as z from "zod";
import { Author, readers } from "./actors.ts";
import type { Approval, ApprovalState } from "./approvals.ts";
import type { BaseCommit } from "./base.ts";
import type { Severity } from "./boards.ts";
import type { MergeRequest, Review, WatchOutcome } from "./changes.ts";
import type { CycleState } from "./cycles.ts";
import { id, idInUrl, onBoard, page, paging, time } from "./fields.ts";
import type { Cause, JobState } from "./jobs.ts";
import type { LessonState, Setback } from "./lessons.ts";
import { operation } from "./operation.ts";
import type { PublicationState } from "./publishing.ts";
import type { RunState } from "./runs.ts";
import { Comment, type Priority } from "./tickets.ts";

/** The `data` of each type of event. */
export interface EventData {
  "ticket.created": { status: string; assignee: string | null };
  /** One event for one edit, however many fields it changed. */
  "ticket.changed": {
    fields: string[];
    status?: { from: string; to: string };
    /** The same move, in terms that outlast a column's renaming. */
    columnId?: { from: number; to: number };
    assignee?: { from: string | null; to: string | null };
    priority?: { from: Priority; to: Priority };
    labels?: { from: string[]; to: string[] };
    position?: { from: number; to: number };
    parentId?: { from: number | null; to: number | null };
  };
  "ticket.deleted": { title: string; status: string; assignee: string | null; parentId: number | null };
  "comment.added": { commentId: number; note: boolean; mentions: string[] };
  /** A line of a ticket's history in the tool that it came from, under its author and time there. */
  "activity.imported": { text: string };
  /** Likewise. It mentions nobody, and is news to nobody. */
  "comment.imported": { commentId: number };
  /** The actor has read up to `seq`: one ticket, or with null all of them. It is on no ticket's timeline. */
  "read.marked": { ticketId: number | null; seq: number };
  "document.written": { name: string; revision: number };
  "document.deleted": { name: string };
  "attachment.added": { attachmentId: number; name: string };
  "attachment.deleted": { attachmentId: number; name: string };
  "notebook.written": { agent: string; revision: number };
  "job.proposed": { jobId: number; agent: string | null; cause: Cause["kind"] };
  /** A waiting job has been given more to do. */
  "job.extended": { jobId: number };
  "job.retried": { jobId: number | null };
  "job.ended": { jobId: number; state: JobState; reason: string | null };
  "run.started": { jobId: number; runId: string; agent: string | null; runner: string; attempt: number };
  "run.ended": { jobId: number; runId: string; state: RunState; reason: string | null };
  "run.reported-late": { jobId: number; runId: string };
  "board.changed": {
    what:
      | "name"
      | "repository"
      | "forge"
      | "issues"
      | "columns"
      | "labels"
      | "members"
      | "policy"
      | "automations"
      | "import";
    fields?: string[];
  };
  "board.halted": { source: string; reason: string };
  "board.resumed": { source: string };
  "label.renamed": { from: string; to: string };
  "column.renamed": { from: string; to: string };
  "column.deleted": { name: string };
  "column.renumbered": { columnId: number };
  "member.removed": { name: string };
  "suggestion.dismissed": { agent: string; rule: string };
  "runner.changed": { name: string };
  "problem.raised": { key: string; severity: Severity; title: string; detail: string };
  "alert.received": { about: "triage" | "delivery" };
  /** The classifier is asked for the board of an incoming message. */
  "message.unrouted": { messageId: number };
  "problem.cleared": { key: string };
  /** For a trigger that no other event of the board stands for, such as a timer. */
  "automation.triggered": { automationId: string; cause: Cause["kind"] };
  "approval.asked": { approvalId: number; title: string };
  "approval.ended": { approvalId: number; title: string; state: ApprovalState; subject: Approval["subject"] };
  /** The `ticketId` of a lesson's event is where it was proposed or, for a recurrence, where it came up again. */
  "lesson.proposed": { lessonId: number; rule: string; runId: string; setback: Setback };
  /** A run proposed a lesson that the board knew, in whatever state, or reported one as broken. */
  "lesson.recurred": { lessonId: number; rule: string; runId: string; state: LessonState; recurrences: number };
  /** A proposal was accepted or rejected, or expired. `runId` is the run that made it. */
  "lesson.decided": { lessonId: number; rule: string; runId: string | null; state: LessonState };
  /** Lessons were written, edited, imported, copied or deleted. */
  "lesson.changed": { lessonId: number | null };
  /** An item of a publishing queue is to go out by a command on this board's runner. */
  "publication.due": { publicationId: number; queue: string };
  "publication.changed": { publicationId: number; queue: string; state: PublicationState; by: Author };
  /** With `did`, the actor did that to the ticket's GitHub issue. Without, its held comments or its error changed. */
  "issue.updated": { number: number; did?: "labelled" | "unlabelled" | "closed" };
  "cycle.changed": { cycleId: number; state: CycleState };
  "brake.released": { key: string };
  "base.moved": { head: string; commits: BaseCommit[] };
  "change.pushed": { changeId: number; commit: string };
  "change.checked": { changeId: number; commit: string; passed: boolean };
  "change.reviewed": { changeId: number; commit: string; verdict: Review["verdict"] };
  /** People have said this many things in reviews at the forge. */
  "change.remarked": { changeId: number; count: number };
  /** Nothing more will happen to it without a person. */
  "change.ready": { changeId: number; news: string };
  "change.requested": { changeId: number; commit: string } & Pick<MergeRequest, "reason" | "passed">;
  "change.updated": { changeId: number };
  "change.merged": { changeId: number; commit: string };
  "change.reverted": { changeId: number; commit: string };
  "change.closed": { changeId: number };
  "change.watched": { changeId: number; outcome: WatchOutcome; detail: string };
}
export type EventType = keyof EventData;

export type BoardEvent<Type extends EventType = EventType> = {
  [T in Type]: {
    seq: number;
    type: T;
    at: string;
    actor: Author;
    ticketId: number | null;
    causeSeq: number | null;
    data: EventData[T];
  };
}[Type];

/** An event with the comment that it announces, if it does. */
export type TimelineEntry = BoardEvent & { comment?: Comment };

const eventFields = z.object({
  seq: z.int(),
  type: z.string(),
  at: time,
  actor: Author,
  ticketId: id.nullable(),
  causeSeq: z.int().nullable().describe("The event that led to this one"),
  data: z.record(z.string(), z.unknown()),
});
// The document leaves `type` and `data` open, since later releases add to them; TypeScript callers get the union.
const BoardEvent = eventFields as z.ZodType as z.ZodType<BoardEvent>;
const TimelineEntry = eventFields.extend({ comment: Comment.optional() }) as z.ZodType as z.ZodType<TimelineEntry>;

export const eventOperations = {
  listEvents: operation({
    summary: "List a board's events in order. The cursor is the `seq` of the last event that you have",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/events" },
    roles: readers,
    input: z.object({ ...onBoard, ...paging }),
    reply: page(BoardEvent),
  }),
  getTimeline: operation({
    summary: "List what has happened to a ticket, comments included, oldest first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tickets/{id}/timeline" },
    roles: readers,
    input: z.object({ ...onBoard, id: idInUrl, ...paging }),
    reply: page(TimelineEntry),
  }),
};
