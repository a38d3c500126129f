import { and, isNotNull } from "drizzle-orm";
import type { BoardInbox, InboxItem } from "../../../protocol/inbox.ts";
import { limits } from "../../../protocol/limits.ts";
import { iso } from "../../../protocol/time.ts";
import { excerpt } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { lessonIsOffered, lessonsWhere, lessonWaits } from "./queries.ts";
import { type LessonRow, lessons } from "./schema.ts";

/** The proposals, and the offers that a run has led to. A count that was only imported asks for nobody's attention. */
export function lessonsInInbox(ctx: BoardContext, board: string): BoardInbox {
  const about = ({ id, rule, agent }: LessonRow) => ({
    board,
    lessonId: id,
    title: rule,
    agent,
    path: `/boards/${board}/lessons/${id}`,
  });
  const proposals = lessonsWhere(ctx, lessonWaits).map((lesson): InboxItem => {
    const { why, appliesWhen, revision, createdAt } = lesson;
    return {
      kind: "lesson",
      ...about(lesson),
      detail: excerpt(why),
      why,
      appliesWhen,
      revision,
      since: iso(createdAt),
    };
  });
  const offers = lessonsWhere(ctx, and(lessonIsOffered, isNotNull(lessons.recurredAt))).map(
    (lesson): InboxItem => ({
      kind: "promotion",
      ...about(lesson),
      detail: `It has come up ${lesson.recurrences} times. Write it into the instructions, or give it to other boards.`,
      since: iso(lesson.recurredAt ?? lesson.createdAt),
    }),
  );
  const items = [proposals, offers].flatMap((all) => all.slice(0, limits.inboxItemsPerKind));
  return { items, unlisted: proposals.length + offers.length - items.length };
}
