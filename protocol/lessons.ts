/** Rules that agents are given because a person accepted them. */

import * as z from "zod";
import { Author, editors, nobody, people } from "./actors.ts";
import { IMPROVER } from "./agent-names.ts";
import { flagInUrl, id, idInUrl, line, nothing, onBoard, page, paging, slug, text, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { hasWords } from "./words.ts";

/** A lesson that has recurred this often is offered for promotion. */
export const RECURRENCES_TO_OFFER = 3;

export const LessonState = z.enum(["proposed", "accepted", "rejected", "expired", "retired"]);
export type LessonState = z.infer<typeof LessonState>;

export const LessonScope = z.enum(["agent", "board", "workspace"]);
export type LessonScope = z.infer<typeof LessonScope>;

/** What came before a run, and lets it propose a lesson. */
export const Setback = z.enum(["kickback", "failure"]);
export type Setback = z.infer<typeof Setback>;

const rule = line(limits.lessonChars).refine(hasWords, "Say the rule in words");
const detail = text(limits.lessonChars)
  .trim()
  .overwrite((value) =>
    value
      .split(/\r\n?|\n/)
      .map((each) => each.trimEnd())
      .join("\n"),
  );

export const LessonWords = z.object({
  rule: rule.describe("What to do next time, in one sentence that makes sense without this ticket"),
  why: detail.describe("What went wrong without it"),
  appliesWhen: detail.describe("The work that it bears on, in the words that such a ticket would use"),
});
export type LessonWords = z.infer<typeof LessonWords>;

export const Lesson = z.object({
  id,
  board: z.string(),
  rule: z.string(),
  why: z.string(),
  appliesWhen: z.string(),
  always: z.boolean().describe("Every run is given it, relevant or not"),
  state: LessonState,
  scope: LessonScope,
  agent: z.string().nullable().describe("Whose it is, when the scope is agent"),
  recurrences: z.int().describe("How often it was proposed again, or reported as broken"),
  offered: z.boolean().describe("It keeps recurring, and nobody has promoted it or declined to"),
  promotionTicketId: id.nullable().describe("The ticket that writes it into `.agents/`"),
  author: Author,
  ticketId: id.nullable().describe("Where it was proposed"),
  runId: z.string().nullable().describe("The run that proposed it"),
  decidedBy: Author.nullable(),
  revision: z.int().describe("Rises when its words, scope or state change"),
  createdAt: time,
  expiresAt: time.nullable().describe("When a proposal that nobody answers is dropped"),
  recurredAt: time.nullable(),
});
export type Lesson = z.infer<typeof Lesson>;

export const GivenLesson = Lesson.pick({ id: true, rule: true, why: true, appliesWhen: true });
export type GivenLesson = z.infer<typeof GivenLesson>;

const reach = {
  scope: LessonScope.optional().describe("Left out, `agent` decides. The workspace takes access to every board"),
  agent: slug.optional(),
};
const edits = { ...LessonWords.partial().shape, always: z.boolean().optional(), ...reach };
const written = z.object({ ...edits, rule });
const ifRevision = z.int().optional().describe("Refuse with 412 unless this is the revision that stands");

export const ImportedLesson = written.extend({
  state: LessonState.extract(["accepted", "retired", "rejected"]).optional(),
  recurrences: z.int().min(0).max(1_000_000).optional(),
});
export type ImportedLesson = z.infer<typeof ImportedLesson>;

/** A workspace's lesson as it travels between the workspace and its boards. */
export const SharedLesson = z.object({
  key: z.string(),
  ...Lesson.pick({ rule: true, why: true, appliesWhen: true, always: true, state: true }).shape,
  ...Lesson.pick({ recurrences: true, author: true, decidedBy: true }).shape,
});
export type SharedLesson = z.infer<typeof SharedLesson>;

const onLesson = { ...onBoard, id: idInUrl };
const readers = [...people, "agent"] as const;

export const lessonOperations = {
  listLessons: operation({
    summary: "List a board's lessons with the workspace's, newest first. An agent sees only accepted ones",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/lessons" },
    roles: readers,
    input: z.object({
      ...onBoard,
      q: text(limits.searchChars).optional().describe("Words that each lesson must have"),
      state: LessonState.optional(),
      scope: LessonScope.optional(),
      agent: slug.optional().describe("Only this agent's own"),
      offered: flagInUrl.optional().describe("Only those that are offered for promotion, or only the others"),
      ticketId: idInUrl.optional().describe("Only those proposed on this ticket"),
      runId: text(64).optional().describe("Only those that this run was given"),
      ...paging,
    }),
    reply: page(Lesson),
    tool: "list_lessons",
  }),
  getLesson: operation({
    summary: "Read a lesson",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/lessons/{id}" },
    roles: people,
    input: z.object(onLesson),
    reply: Lesson,
    versioned: true,
  }),
  proposeLesson: operation({
    summary: "Propose one lesson for a person to decide on. Only a run that follows a kickback or a failure may",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/lesson-proposals" },
    roles: ["agent"],
    input: z.object({ ...onBoard, ...LessonWords.shape }),
    reply: Lesson.pick({ id: true, state: true, recurrences: true }).describe(
      "In a state other than `proposed`, the board knew the rule already, and nobody is asked",
    ),
    tool: "propose_lesson",
  }),
  decideLesson: operation({
    summary: "Accept a proposed lesson, with any edits, or reject it; 409 when it no longer waits",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/lessons/{id}/decision" },
    roles: editors,
    input: z.object({ ...onLesson, decision: LessonState.extract(["accepted", "rejected"]), ...edits, ifRevision }),
    reply: Lesson,
    versioned: true,
    audited: true,
  }),
  createLesson: operation({
    summary: "Write a lesson, which is accepted at once",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/lessons", status: 201 },
    roles: editors,
    input: written.extend(onBoard),
    reply: Lesson,
    audited: true,
  }),
  updateLesson: operation({
    summary: "Edit, retire or restore a lesson, or change whose it is. A workspace's lesson changes on every board",
    store: "board",
    route: { method: "PATCH", path: "/boards/{slug}/lessons/{id}" },
    roles: editors,
    input: z.object({
      ...onLesson,
      ...edits,
      state: LessonState.extract(["accepted", "retired"]).optional(),
      offered: z.literal(false).optional().describe("Decline the offer of promotion"),
      ifRevision,
    }),
    reply: Lesson,
    versioned: true,
    audited: true,
  }),
  deleteLesson: operation({
    summary: "Forget a lesson altogether, so that it can be proposed or imported again",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/lessons/{id}" },
    roles: editors,
    input: z.object(onLesson),
    reply: nothing,
    audited: true,
  }),
  promoteLesson: operation({
    summary: "File a ticket that writes a lesson into its agent's SKILL.md, or a board's into preamble.md",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/lessons/{id}/promotion" },
    roles: editors,
    input: z.object({ ...onLesson, assignee: slug.default(IMPROVER).describe("Who makes the change") }),
    reply: Lesson,
    audited: true,
  }),
  importLessons: operation({
    summary: "Add many lessons. One that the board knows is left as it is, but for a higher count",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/lesson-imports" },
    roles: editors,
    input: z.object({ ...onBoard, lessons: z.array(ImportedLesson).max(limits.lessonsPerImport) }),
    reply: z.object({ added: z.int(), known: z.int() }),
    audited: true,
  }),
  exportLessons: operation({
    summary: "Write out a board's accepted, retired and rejected lessons as Markdown that can be imported",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/lesson-export" },
    roles: people,
    input: z.object({ ...onBoard, agent: slug.optional().describe("Only this agent's own") }),
    reply: z.object({ markdown: z.string() }),
  }),
  matchLessons: operation({
    summary: "Say of each rule whether a person has decided on it for this agent, so that a runner need not repeat it",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/lesson-matches" },
    roles: readers,
    reads: true,
    input: z.object({ ...onBoard, agent: slug, rules: z.array(rule).max(limits.lessonsPerImport) }),
    reply: z.object({ known: z.array(z.boolean()) }),
  }),

  shareLessons: operation({
    summary: "Keep a board's version of lessons as the workspace's, and copy them to every board",
    store: "workspace",
    roles: nobody,
    input: z.object({ lessons: z.array(SharedLesson) }),
    reply: nothing,
  }),
  unshareLesson: operation({
    summary: "Take a lesson from the workspace, and its copies from the boards",
    store: "workspace",
    roles: nobody,
    input: z.object({ key: z.string() }),
    reply: nothing,
  }),
  countSharedLesson: operation({
    summary: "Count a recurrence of a workspace's lesson",
    store: "workspace",
    roles: nobody,
    input: z.object({ key: z.string() }),
    reply: z.object({ counted: z.boolean() }),
  }),
  copyWorkspaceLessons: operation({
    summary: "Bring a board's copies of the workspace's lessons up to date",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, lessons: z.array(SharedLesson), removedKeys: z.array(z.string()) }),
    reply: nothing,
  }),
};
