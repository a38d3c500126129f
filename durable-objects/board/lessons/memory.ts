/** Lessons in bulk: in from memory files, out to Markdown. */
import { and, eq, inArray } from "drizzle-orm";
import { maySee } from "../../../protocol/actors.ts";
import { authorOf } from "../../../protocol/calls.ts";
import type { ImportedLesson } from "../../../protocol/lessons.ts";
import { writeMemory } from "../../../protocol/memory/write.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { readSettings } from "../settings/settings.ts";
import { covers, editLesson, ownerFor } from "./edits.ts";
import { isDecided, lessonsSaying, reaches } from "./queries.ts";
import { lessons } from "./schema.ts";
import { share } from "./sharing.ts";
import { addLessons, type NewLesson, requireRoom } from "./store.ts";
import { showLesson } from "./views.ts";

export function importLessons(ctx: BoardContext, input: Input<"importLessons">): Reply<"importLessons"> {
  const added = addLessons(ctx, thoseUnknown(ctx, input.lessons));
  for (const isShared of new Set(added.map(({ sharedKey }) => sharedKey !== null))) requireRoom(ctx, isShared);
  share(ctx, added);
  if (added.length > 0) appendEvent(ctx, "lesson.changed", null, { lessonId: null });
  return { added: added.length, known: input.lessons.length - added.length };
}

/** One at a time, so that each is compared with those stored before it. What people have done to a known one stands. */
function* thoseUnknown(ctx: BoardContext, imported: ImportedLesson[]): Generator<NewLesson> {
  for (const { scope, agent, state = "accepted", recurrences = 0, ...words } of imported) {
    const saying = lessonsSaying(ctx, words.rule);
    // Every export holds the workspace's lessons, and whoever cannot change those can still import the rest.
    if (scope === "workspace" && !maySee(ctx.actor, null) && saying.some(({ sharedKey }) => sharedKey)) continue;
    const owner = ownerFor(ctx, { scope, agent });
    const covering = saying.filter((lesson) => covers(lesson, owner));
    const known = covering.find(isDecided) ?? covering[0];
    if (!known) yield { ...words, ...owner, state, recurrences, decidedBy: authorOf(ctx.actor) };
    else if (!isDecided(known))
      editLesson(ctx, known, { ...words, state, recurrences: Math.max(recurrences, known.recurrences) });
    else if (recurrences > known.recurrences && (owner.sharedKey || !known.sharedKey))
      editLesson(ctx, known, { recurrences });
  }
}

export function exportLessons(ctx: BoardContext, { slug, agent }: Input<"exportLessons">): Reply<"exportLessons"> {
  const decided = inArray(lessons.state, ["accepted", "retired", "rejected"]);
  const rows = ctx.db
    .select()
    .from(lessons)
    .where(and(decided, agent ? eq(lessons.agent, agent) : undefined))
    .orderBy(lessons.id)
    .all();
  return {
    markdown: writeMemory(
      readSettings(ctx).name,
      rows.map((row) => showLesson(ctx, row, slug)),
    ),
  };
}

export function matchLessons(ctx: BoardContext, { agent, rules }: Input<"matchLessons">): Reply<"matchLessons"> {
  return {
    known: rules.map((rule) => lessonsSaying(ctx, rule).some((each) => isDecided(each) && reaches(each, agent))),
  };
}
