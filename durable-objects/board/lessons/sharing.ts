/** Each board holds a copy of the workspace's lessons, so that a claim reads only its own storage. */
import { and, eq, sql } from "drizzle-orm";
import { inBatches } from "../../../protocol/batches.ts";
import type { SharedLesson } from "../../../protocol/lessons.ts";
import type { Input } from "../../../protocol/operations.ts";
import { post } from "../../runtime/outbox.ts";
import { isAmong } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { lessonIsShared, lessonsWhere } from "./queries.ts";
import { type LessonRow, lessons } from "./schema.ts";
import { addLessons, type NewLesson, removeLessons, reviseLesson } from "./store.ts";

/** Tells the workspace how those of these lessons that are its own now read. */
export function share(ctx: BoardContext, changed: LessonRow[]): void {
  const shared = changed.flatMap(
    ({ sharedKey: key, rule, why, appliesWhen, always, state, recurrences, author, decidedBy }): SharedLesson[] =>
      key === null ? [] : [{ key, rule, why, appliesWhen, always, state, recurrences, author, decidedBy }],
  );
  for (const batch of inBatches(shared)) post(ctx, "shareLessons", { lessons: batch });
}

export function unshare(ctx: BoardContext, { sharedKey }: LessonRow): void {
  if (sharedKey) post(ctx, "unshareLesson", { key: sharedKey });
}

export function copyWorkspaceLessons(ctx: BoardContext, input: Input<"copyWorkspaceLessons">): null {
  const missing: NewLesson[] = [];
  for (const { key, ...lesson } of input.lessons) {
    const [copy] = lessonsWhere(ctx, and(lessonIsShared, eq(lessons.sharedKey, key)));
    if (copy) reviseLesson(ctx, copy, { ...lesson, recurrences: Math.max(lesson.recurrences, copy.recurrences) });
    else missing.push({ ...lesson, sharedKey: key });
  }
  addLessons(ctx, missing);
  removeLessons(ctx, sql`${lessonIsShared} and ${isAmong(lessons.sharedKey, input.removedKeys)}`);
  appendEvent(ctx, "lesson.changed", null, { lessonId: null });
  return null;
}
