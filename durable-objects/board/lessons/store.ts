/** The only code that writes a lesson's row, so that what is derived from its words stays true. */
import { eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import type { LessonWords } from "../../../protocol/lessons.ts";
import { limits } from "../../../protocol/limits.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { countRows, highest } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { lessonIsShared } from "./queries.ts";
import { type LessonRow, lessons, lessonTerms } from "./schema.ts";
import { fingerprintOf, termsIn } from "./terms.ts";

export type NewLesson = Pick<LessonRow, "rule" | "state"> & Partial<LessonRow>;

function derivedFrom({ rule, why, appliesWhen }: LessonWords) {
  const terms = [...termsIn([rule, why, appliesWhen].join("\n"))].map(([term, times]) => `${term} `.repeat(times));
  return { fingerprint: fingerprintOf(rule), terms: terms.join("").trimEnd() };
}

/** Counts the terms once for all of them, which spares an import most of its written rows. */
export function addLessons(ctx: BoardContext, drafts: Iterable<NewLesson>): LessonRow[] {
  const added = Array.from(drafts, (draft) => insert(ctx, draft));
  recount(ctx, [], added);
  return added;
}

export function addLesson(ctx: BoardContext, draft: NewLesson): LessonRow {
  const added = insert(ctx, draft);
  recount(ctx, [], [added]);
  return added;
}

function insert(ctx: BoardContext, { why = "", appliesWhen = "", ...draft }: NewLesson): LessonRow {
  const lesson = { author: authorOf(ctx.actor), createdAt: ctx.now, ...draft, why, appliesWhen };
  return ctx.db
    .insert(lessons)
    .values({ ...lesson, ...derivedFrom(lesson) })
    .returning()
    .get();
}

const revised = ["rule", "why", "appliesWhen", "always", "state", "agent", "sharedKey"] as const;

/** A field that is undefined stays as it is. */
export function reviseLesson(ctx: BoardContext, lesson: LessonRow, changes: Partial<LessonRow>): LessonRow {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const next: LessonRow = { ...lesson, ...Object.fromEntries(given) };
  Object.assign(next, derivedFrom(next));
  if (next.fingerprint !== lesson.fingerprint) next.firstFingerprint ??= lesson.fingerprint;
  if (next.state !== "proposed") next.expiresAt = null;
  if (revised.some((field) => next[field] !== lesson[field])) next.revision++;

  // Each indexed column that an update names is a written row, changed or not.
  const changed = Object.entries(next).filter(([field, value]) => value !== lesson[field as keyof LessonRow]);
  if (changed.length > 0)
    ctx.db.update(lessons).set(Object.fromEntries(changed)).where(eq(lessons.id, lesson.id)).run();
  recount(ctx, [lesson], [next]);
  return next;
}

export function removeLessons(ctx: BoardContext, where: SQL): void {
  recount(ctx, ctx.db.delete(lessons).where(where).returning().all(), []);
}

function recount({ db }: BoardContext, before: LessonRow[], after: LessonRow[]): void {
  const steps = new Map<string, number>();
  const step = (rows: LessonRow[], by: number) => {
    for (const { terms } of rows.filter(({ state, terms }) => state === "accepted" && terms !== "")) {
      for (const term of new Set(terms.split(" "))) steps.set(term, (steps.get(term) ?? 0) + by);
    }
  };
  step(before, -1);
  step(after, 1);
  const changed = JSON.stringify([...steps].filter(([, by]) => by !== 0));
  if (changed === "[]") return;

  db.run(sql`
    insert into ${lessonTerms} (term, lessons) select value ->> 0, value ->> 1 from json_each(${changed}) where true
    on conflict do update set lessons = lessons + excluded.lessons`);
  db.run(sql`
    delete from ${lessonTerms}
    where lessons = 0 and term in (select value ->> 0 from json_each(${changed}) where value ->> 1 < 0)`);
}

/** Whether that many more of the board's own lessons fit, once the oldest expired proposals have made way. */
export function makeRoom(ctx: BoardContext, more: number): boolean {
  if (highest(ctx.db, lessons.id) + more <= limits.lessonsPerBoard) return true;
  const excess = () => countRows(ctx.db, lessons, isNull(lessons.sharedKey)) + more - limits.lessonsPerBoard;
  const expired = ctx.db.select({ id: lessons.id }).from(lessons).where(eq(lessons.state, "expired"));
  removeLessons(ctx, inArray(lessons.id, expired.orderBy(lessons.id).limit(Math.max(0, excess()))));
  return excess() <= 0;
}

/** Call it after the write, which the refusal rolls back. */
export function requireRoom(ctx: BoardContext, isShared: boolean): void {
  if (isShared ? countRows(ctx.db, lessons, lessonIsShared) <= limits.lessonsPerWorkspace : makeRoom(ctx, 0)) return;
  const [holder, most] = isShared ? ["workspace", limits.lessonsPerWorkspace] : ["board", limits.lessonsPerBoard];
  throw refuse("conflict", `A ${holder} keeps at most ${most} lessons. Delete some retired ones first.`);
}
