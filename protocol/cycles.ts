/** The record that each kickback leaves. */
import * as z from "zod";
import { Author, people } from "./actors.ts";
import { id, idInUrl, onBoard, page, paging, shortPaging, slug, text, time } from "./fields.ts";
import { Lesson } from "./lessons.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

/** A person's directive on work handed in, a request for changes, a rejected approval's note, a move back to work. */
export const CycleKind = z.enum(["comment", "review", "approval", "reopening"]);
export type CycleKind = z.infer<typeof CycleKind>;

export const CycleStage = z.enum(["spec", "plan", "code"]);
export type CycleStage = z.infer<typeof CycleStage>;

export const CycleState = z.enum(["waiting", "open", "settled", "dropped"]);
export type CycleState = z.infer<typeof CycleState>;

export const Directive = z.object({
  asked: z.string(),
  response: z.string().describe("What was done about it or, while it is open, why not"),
  open: z.boolean(),
});
export type Directive = z.infer<typeof Directive>;

export const Cycle = z.object({
  id,
  ticketId: id,
  ticketTitle: z.string(),
  kind: CycleKind,
  stage: CycleStage.describe("What came back"),
  state: CycleState.describe(
    "waiting: no run has reported on it; open: a directive is left; dropped: the ticket went on without a run",
  ),
  agent: z.string().describe("Whose work came back"),
  by: Author,
  commentId: id.nullable(),
  text: z.string().describe("The comment, review or note that caused it. Empty for a reopening without one"),
  directives: z.array(Directive),
  runId: z.string().nullable().describe("The run that last reported on it"),
  lesson: Lesson.pick({ id: true, rule: true, state: true }).nullable().describe("The one that was proposed"),
  createdAt: time,
  updatedAt: time,
});
export type Cycle = z.infer<typeof Cycle>;

export const RecurringCorrection = z.object({
  asked: z.string().describe("As it was last put"),
  count: z.int().describe("Of cycles"),
  ticketIds: z.array(id).describe("Newest first"),
  cycleIds: z.array(id).describe("Newest first"),
  lesson: Cycle.shape.lesson.describe("The newest that one of them led to"),
  lastAt: time,
});
export type RecurringCorrection = z.infer<typeof RecurringCorrection>;

const readers = [...people, "agent"] as const;

const filter = z.object({
  ...onBoard,
  q: text(limits.searchChars).optional().describe("Words that its text, directives or responses must all have"),
  ticketId: idInUrl.optional(),
  agent: slug.optional(),
  kind: CycleKind.optional(),
  stage: CycleStage.optional(),
  state: CycleState.optional(),
  since: time.optional().describe("Only those that began or changed at this time or later"),
});
export type CycleFilter = z.infer<typeof filter>;

export const cycleOperations = {
  listCycles: operation({
    summary: "List the records of kickbacks, newest first: what was asked, what was done and what is still open",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/cycles" },
    roles: readers,
    input: filter.extend(paging),
    reply: page(Cycle),
    tool: "list_cycles",
  }),
  listRecurringCorrections: operation({
    summary: "List what has had to be asked on more than one ticket, the most frequent first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/recurring-corrections" },
    roles: readers,
    input: filter.extend(shortPaging),
    reply: page(RecurringCorrection).extend({ cyclesCompared: z.int().describe("Only the newest are") }),
    tool: "list_recurring_corrections",
  }),
  exportCycles: operation({
    summary: "Write out cycles as Markdown, newest first. The pages, joined as they are, make one document",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/cycle-export" },
    roles: people,
    input: filter.extend({ cursor: paging.cursor }),
    reply: z.object({ markdown: z.string(), nextCursor: z.string().nullable() }),
  }),
};
