/** The workspace's lessons. Any board may change one; all end up with the version that arrived here last. */
import { eq } from "drizzle-orm";
import { inBatches } from "../../protocol/batches.ts";
import type { SharedLesson } from "../../protocol/lessons.ts";
import type { Input } from "../../protocol/operations.ts";
import type { Context } from "../runtime/context.ts";
import { post } from "../runtime/outbox.ts";
import { allBoards } from "./boards.ts";
import { lessons } from "./schema.ts";

const find = ({ db }: Context, key: string) => db.select().from(lessons).where(eq(lessons.key, key)).get()?.lesson;

function keep({ db }: Context, lesson: SharedLesson): SharedLesson {
  db.insert(lessons)
    .values({ key: lesson.key, lesson })
    .onConflictDoUpdate({ target: lessons.key, set: { lesson } })
    .run();
  return lesson;
}

function spread(ctx: Context, changed: SharedLesson[], removedKeys: string[] = []): null {
  for (const { slug } of allBoards(ctx)) post(ctx, "copyWorkspaceLessons", { slug, lessons: changed, removedKeys });
  return null;
}

export function shareLessons(ctx: Context, input: Input<"shareLessons">): null {
  const kept = input.lessons.map((lesson) => {
    const recurrences = Math.max(lesson.recurrences, find(ctx, lesson.key)?.recurrences ?? 0);
    return keep(ctx, { ...lesson, recurrences });
  });
  return spread(ctx, kept);
}

export function unshareLesson(ctx: Context, { key }: Input<"unshareLesson">): null {
  ctx.db.delete(lessons).where(eq(lessons.key, key)).run();
  return spread(ctx, [], [key]);
}

/** Its reply is never null, so that a message which arrives twice is known and counted once. */
export function countSharedLesson(ctx: Context, { key }: Input<"countSharedLesson">) {
  const lesson = find(ctx, key);
  if (lesson) spread(ctx, [keep(ctx, { ...lesson, recurrences: lesson.recurrences + 1 })]);
  return { counted: lesson !== undefined };
}

export function copyAllLessons(ctx: Context, slug: string): void {
  const all = ctx.db.select().from(lessons).all();
  for (const batch of inBatches(all.map(({ lesson }) => lesson))) {
    post(ctx, "copyWorkspaceLessons", { slug, lessons: batch, removedKeys: [] });
  }
}
