import { and, desc, eq, inArray, isNotNull, isNull, lt, not, sql } from "drizzle-orm";
import type { Lesson } from "../../../protocol/lessons.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import { iso, isoOrNull } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { requireRun } from "../ledger/queries.ts";
import { readSettings } from "../settings/settings.ts";
import { isOffered, lessonIsOffered, lessonIsShared, lessonWaits, scopeOf } from "./queries.ts";
import { type LessonRow, lessons } from "./schema.ts";
import { termsIn } from "./terms.ts";

export function showLesson(ctx: BoardContext, lesson: LessonRow, board = readSettings(ctx).slug): Lesson {
  const { id, rule, why, appliesWhen, always, state, agent, recurrences, promotionTicketId } = lesson;
  const { author, ticketId, runId, decidedBy, revision, createdAt, expiresAt, recurredAt } = lesson;
  return {
    ...{ id, board, rule, why, appliesWhen, always, state, scope: scopeOf(lesson), agent, recurrences },
    ...{ offered: isOffered(lesson), promotionTicketId, author, ticketId, runId, decidedBy, revision },
    ...{ createdAt: iso(createdAt), expiresAt: isoOrNull(expiresAt), recurredAt: isoOrNull(recurredAt) },
  };
}

const inScope = {
  agent: isNotNull(lessons.agent),
  board: and(isNull(lessons.agent), isNull(lessons.sharedKey)),
  workspace: lessonIsShared,
};

/** The few that a partial index holds. Left to itself, SQLite would walk all lessons to have them in order. */
const among = (few: typeof lessonWaits) => sql`${lessons.id} in (select id from ${lessons} where ${few})`;

export function listLessons(ctx: BoardContext, input: Input<"listLessons">): Reply<"listLessons"> {
  const { slug, q = "", state, scope, agent, offered, ticketId, runId, cursor, limit } = input;
  const rows = ctx.db
    .select()
    .from(lessons)
    .where(
      and(
        ctx.actor.role === "agent" ? eq(lessons.state, "accepted") : undefined,
        state && (state === "proposed" ? among(lessonWaits) : eq(lessons.state, state)),
        scope && inScope[scope],
        agent ? eq(lessons.agent, agent) : undefined,
        offered === undefined ? undefined : offered ? among(lessonIsOffered) : not(lessonIsOffered),
        ticketId ? eq(lessons.ticketId, ticketId) : undefined,
        runId ? inArray(lessons.id, requireRun(ctx, runId).lessonIds ?? []) : undefined,
        q.trim() ? matches(q.trim()) : undefined,
        cursor === undefined ? undefined : lt(lessons.id, numberInCursor(cursor)),
      ),
    )
    .orderBy(desc(lessons.id))
    .limit(limit + 1)
    .all();
  return toPage(
    rows,
    input,
    (row) => row.id,
    (row) => showLesson(ctx, row, slug),
  );
}

/** Not by the index, which holds only accepted lessons. What is typed may end in the middle of a word. */
function matches(q: string) {
  const inWords = sql`instr(lower(rule || ' ' || why || ' ' || applies_when), lower(${q})) > 0`;
  const terms = [...termsIn(q).keys()];
  if (terms.length === 0) return inWords;
  const missing = sql`select 1 from json_each(${JSON.stringify(terms)}) where instr(' ' || terms, ' ' || value) = 0`;
  return sql`(${inWords} or not exists (${missing}))`;
}
