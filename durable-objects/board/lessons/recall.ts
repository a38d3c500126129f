/**
 * Which lessons a run is given. BM25 costs a few microseconds for every lesson that has any word of the query, and the
 * common words of a long ticket are in all of them. So the query is the terms that tell the most, as many as keep the
 * lessons to score within a fixed number, and a claim costs the same however many lessons there are.
 */
import { and, desc, eq, inArray, isNull, or, sql } from "drizzle-orm";
import type { GivenLesson } from "../../../protocol/lessons.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Comment } from "../../../protocol/tickets.ts";
import type { BoardContext } from "../context.ts";
import type { JobRow } from "../ledger/schema.ts";
import type { TicketRow } from "../tickets/schema.ts";
import { type LessonRow, lessons, lessonTerms } from "./schema.ts";
import { termsIn } from "./terms.ts";

const MAX_TERMS = 12;
/** How many lessons each query may score. */
const MAX_SCORED = { title: 150, body: 100, common: 50 };
const TITLE_WEIGHT = 2;
const READ_CHARS = { description: 6000, other: 1500 };

type Candidate = GivenLesson & Pick<LessonRow, "fingerprint">;

const { id, rule, why, appliesWhen, fingerprint } = lessons;
const candidate = { id, rule, why, appliesWhen, fingerprint };

export function recallLessons(
  ctx: BoardContext,
  job: JobRow,
  ticket: TicketRow | undefined,
  comments: Comment[],
): GivenLesson[] {
  const standing = ctx.db
    .select(candidate)
    .from(lessons)
    .where(and(sql`always = 1 and state = 'accepted'`, or(isNull(lessons.agent), eq(lessons.agent, job.agent ?? ""))))
    .orderBy(desc(lessons.recurrences))
    .limit(limits.lessonsPerRun)
    .all();
  const relevant = bestFor(ctx, job.agent, subjectOf(job, ticket, comments));
  // Each kind is sure of half the budget, and gets what the other leaves.
  const first = thatFit(standing, 1 / 2);
  return thatFit([...first, ...relevant, ...standing], 1).map(({ fingerprint: _, ...lesson }) => lesson);
}

function thatFit(inOrder: Candidate[], share: number): Candidate[] {
  const taken = new Map<string, Candidate>();
  let chars = 0;
  for (const lesson of inOrder) {
    const size = lesson.rule.length + lesson.why.length + lesson.appliesWhen.length;
    if (taken.size >= limits.lessonsPerRun * share) break;
    if (taken.has(lesson.fingerprint) || chars + size > limits.briefLessonChars * share) continue;
    taken.set(lesson.fingerprint, lesson);
    chars += size;
  }
  return [...taken.values()];
}

interface Subject {
  title: string;
  body: string;
}

/** The start and the end of a long text say what it is about; its middle is a log. */
const ends = (text: string, chars: number) =>
  text.length <= chars ? text : `${text.slice(0, chars / 2)}\n${text.slice(-chars / 2)}`;

function subjectOf({ context, cause }: JobRow, ticket: TicketRow | undefined, comments: Comment[]): Subject {
  const others = [ticket?.acceptanceCriteria, context, cause.detail, ...comments.slice(-2).map(({ body }) => body)];
  return {
    title: ticket ? [ticket.title, ...ticket.labels].join(" ") : (cause.automationId ?? ""),
    body: [
      ends(ticket?.description ?? "", READ_CHARS.description),
      ...others.map((text) => ends(text ?? "", READ_CHARS.other)),
    ].join("\n"),
  };
}

function bestFor(ctx: BoardContext, agent: string | null, subject: Subject): Candidate[] {
  if (!ctx.db.select().from(lessonTerms).limit(1).get()) return [];
  const scores = new Map<number, number>();
  for (const { match, most, weight } of queriesFor(ctx, subject)) {
    const found = ctx.db.values<[number, number]>(sql`
      select id, score
      from (
        select rowid as id, bm25(lesson_search) as score from lesson_search
        where lesson_search match ${match} order by rowid desc limit ${most}
      ) cross join ${lessons} using (id)
      where agent is null or agent = ${agent}`);
    for (const [id, score] of found) scores.set(id, (scores.get(id) ?? 0) + weight * score);
  }
  // FTS5 makes the best match the most negative.
  const ranked = [...scores].sort(([, one], [, other]) => one - other);
  const ids = ranked.slice(0, 2 * limits.lessonsPerRun).map(([id]) => id);
  const best = ctx.db.select(candidate).from(lessons).where(inArray(lessons.id, ids)).all();
  return best.sort((one, other) => ids.indexOf(one.id) - ids.indexOf(other.id));
}

function queriesFor(ctx: BoardContext, subject: Subject) {
  const [inTitle, inBody] = [termsIn(subject.title), termsIn(subject.body)];
  const known = weigh(ctx, inTitle, inBody);
  const title = thatTell(
    known.filter(({ term }) => inTitle.has(term)),
    MAX_SCORED.title,
  );
  const body = thatTell(
    known.filter(({ term }) => !inTitle.has(term)),
    MAX_SCORED.body,
  );
  // Words that are each too common still name a subject together, and the newest lessons on it are scored.
  const common = (title.rare.length + title.common.length > 0 ? title : body).common.slice(0, 2);
  return [
    { match: title.rare.join(" OR "), most: MAX_SCORED.title, weight: TITLE_WEIGHT },
    { match: body.rare.join(" OR "), most: MAX_SCORED.body, weight: 1 },
    { match: common.join(" AND "), most: MAX_SCORED.common, weight: TITLE_WEIGHT },
  ].filter(({ match }) => match !== "");
}

interface Term {
  term: string;
  /** How many lessons have it. */
  holders: number;
}

/** The subject's terms that any lesson has, those first that are frequent in it and rare among the lessons. */
function weigh({ db }: BoardContext, inTitle: Map<string, number>, inBody: Map<string, number>): Term[] {
  const wanted = JSON.stringify([...new Set([...inTitle.keys(), ...inBody.keys()])]);
  const known = db.values<[string, number]>(
    sql`select term, lessons from json_each(${wanted}) cross join ${lessonTerms} on term = value`,
  );
  return known
    .map(([term, holders]) => {
      const frequency = Math.sqrt((inTitle.get(term) ?? 0) + (inBody.get(term) ?? 0));
      return { term, holders, weight: frequency * Math.log(1 + limits.lessonsPerBoard / holders) ** 2 };
    })
    .sort((one, other) => other.weight - one.weight);
}

/** Parts the terms, quoted for FTS5, into those that together are in at most so many lessons, and the rest. */
function thatTell(inOrder: Term[], most: number) {
  const [rare, common]: [string[], string[]] = [[], []];
  let room = most;
  for (const { term, holders } of inOrder) {
    const fits = rare.length < MAX_TERMS && holders <= room;
    (fits ? rare : common).push(`"${term}"`);
    if (fits) room -= holders;
  }
  return { rare, common };
}
