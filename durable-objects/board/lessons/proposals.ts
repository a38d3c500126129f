/**
 * From an agent's proposal to a person's answer. A proposal is asked once: a rule that the board knows is counted as a
 * recurrence, and only one that expired is asked again. It is not an approval, whose words cannot be edited.
 */

import { and, lte } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import type { LessonWords, Setback } from "../../../protocol/lessons.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { DAY } from "../../../protocol/time.ts";
import type { Chore } from "../../runtime/context.ts";
import { post } from "../../runtime/outbox.ts";
import { earliestOf } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { requireRun, updateRun } from "../ledger/queries.ts";
import type { RunRow } from "../ledger/schema.ts";
import { announceDecision, editLesson, requireAsShown } from "./edits.ts";
import { findLesson, lessonsSaying, lessonWaits, reaches, requireLesson } from "./queries.ts";
import { type LessonRow, lessons } from "./schema.ts";
import { addLesson, makeRoom, reviseLesson } from "./store.ts";

export function proposeLesson(
  ctx: BoardContext,
  { slug: _, ...words }: Input<"proposeLesson">,
): Reply<"proposeLesson"> {
  const run = requireRun(ctx, ctx.actor.run?.id ?? "");
  if (run.setback === null) {
    throw refuse(
      "conflict",
      "A lesson can be proposed only after a kickback or a failure, and this run follows neither.",
    );
  }
  if (run.proposedLessonId !== null) {
    throw refuse("conflict", `A run proposes one lesson, and this one has proposed lesson ${run.proposedLessonId}.`);
  }
  const lesson = propose(ctx, run, run.setback, words);
  if (!lesson) throw refuse("conflict", "This board has no room for another lesson. Say so in your report.");
  return { id: lesson.id, state: lesson.state, recurrences: lesson.recurrences };
}

/** What a run had no right to say stays in its report, and does not fail it. */
export function learnFromReport(ctx: BoardContext, run: RunRow): void {
  const { report, setback } = run;
  if (!report || setback === null) return;
  const proposedId = run.proposedLessonId ?? (report.lesson && propose(ctx, run, setback, report.lesson)?.id);
  for (const id of new Set(report.brokenLessons)) {
    const lesson = findLesson(ctx, id);
    if (id !== proposedId && lesson?.state === "accepted" && reaches(lesson, run.agent)) recur(ctx, run, lesson);
  }
}

function propose(ctx: BoardContext, run: RunRow, setback: Setback, words: LessonWords): LessonRow | undefined {
  const all = lessonsSaying(ctx, words.rule);
  const own = all.filter((lesson) => reaches(lesson, run.agent));
  const known =
    own.find(({ state }) => state === "accepted") ??
    all.find(({ state }) => state === "rejected") ??
    own.find(({ state }) => state !== "expired");
  const lesson = known ? recur(ctx, run, known) : ask(ctx, run, setback, words, own[0]);
  if (lesson) updateRun(ctx, run, { proposedLessonId: lesson.id });
  return lesson;
}

function ask(ctx: BoardContext, run: RunRow, setback: Setback, words: LessonWords, expired?: LessonRow) {
  if (!expired && !makeRoom(ctx, 1)) return undefined;
  const { id: runId, ticketId, agent } = run;
  const proposal = {
    ...{ ...words, agent, runId, ticketId, author: authorOf(ctx.actor), state: "proposed" as const },
    ...{ createdAt: ctx.now, expiresAt: ctx.now + limits.lessonProposalDays * DAY },
  };
  const lesson = expired
    ? reviseLesson(ctx, expired, { ...proposal, recurrences: expired.recurrences + 1 })
    : addLesson(ctx, proposal);
  appendEvent(ctx, "lesson.proposed", ticketId, { lessonId: lesson.id, rule: lesson.rule, runId, setback });
  return lesson;
}

function recur(ctx: BoardContext, run: RunRow, known: LessonRow): LessonRow {
  const lesson = reviseLesson(ctx, known, { recurrences: known.recurrences + 1, recurredAt: ctx.now });
  const { id: lessonId, rule, state, recurrences, sharedKey } = lesson;
  if (sharedKey) post(ctx, "countSharedLesson", { key: sharedKey });
  appendEvent(ctx, "lesson.recurred", run.ticketId, { lessonId, rule, runId: run.id, state, recurrences });
  return lesson;
}

export function decideLesson(ctx: BoardContext, input: Omit<Input<"decideLesson">, "slug">): LessonRow {
  const { id, decision, ifRevision, ...edits } = input;
  const lesson = requireLesson(ctx, id);
  if (lesson.state !== "proposed") throw refuse("conflict", `Lesson ${id} no longer waits: it is ${lesson.state}.`);
  requireAsShown(lesson, ifRevision);
  return editLesson(ctx, lesson, { ...(decision === "accepted" && edits), state: decision });
}

export const expireProposals: Chore<BoardContext> = {
  dueAt: earliestOf(lessons.expiresAt, lessonWaits),

  run(ctx) {
    const overdue = ctx.db
      .select()
      .from(lessons)
      .where(and(lessonWaits, lte(lessons.expiresAt, ctx.now)));
    for (const lesson of overdue.limit(50).all())
      announceDecision(ctx, reviseLesson(ctx, lesson, { state: "expired" }));
  },
};
