import { and, eq, isNotNull, or, type SQL, sql } from "drizzle-orm";
import { type LessonScope, RECURRENCES_TO_OFFER } from "../../../protocol/lessons.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { BoardContext } from "../context.ts";
import { type LessonRow, lessons } from "./schema.ts";
import { fingerprintOf } from "./terms.ts";

/** Spelled as in the partial indexes, so that SQLite uses them. */
export const lessonWaits = isNotNull(lessons.expiresAt);
export const lessonIsShared = isNotNull(lessons.sharedKey);
export const lessonIsOffered = sql.raw(
  `(recurrences >= ${RECURRENCES_TO_OFFER} and state = 'accepted' and is_offer_answered = 0 and shared_key is null)`,
);

export const isOffered = ({ recurrences, state, isOfferAnswered, sharedKey }: LessonRow) =>
  recurrences >= RECURRENCES_TO_OFFER && state === "accepted" && !isOfferAnswered && sharedKey === null;

export const scopeOf = ({ agent, sharedKey }: Pick<LessonRow, "agent" | "sharedKey">): LessonScope =>
  sharedKey ? "workspace" : agent ? "agent" : "board";

export const lessonsWhere = ({ db }: BoardContext, where: SQL | undefined) =>
  db.select().from(lessons).where(where).all();

export const findLesson = (ctx: BoardContext, id: number | null) =>
  id === null ? undefined : lessonsWhere(ctx, eq(lessons.id, id))[0];

export const lessonsPromotedBy = (ctx: BoardContext, ticketId: number | null) =>
  lessonsWhere(ctx, and(isNotNull(lessons.promotionTicketId), eq(lessons.promotionTicketId, ticketId ?? 0)));

export function requireLesson(ctx: BoardContext, id: number): LessonRow {
  const lesson = findLesson(ctx, id);
  if (!lesson) throw refuse("not-found", `This board has no lesson ${id}.`);
  return lesson;
}

/** The lessons, in any state and of any scope, that say this rule or first did. */
export function lessonsSaying(ctx: BoardContext, rule: string): LessonRow[] {
  const fingerprint = fingerprintOf(rule);
  const saidFirst = and(isNotNull(lessons.firstFingerprint), eq(lessons.firstFingerprint, fingerprint));
  return lessonsWhere(ctx, or(eq(lessons.fingerprint, fingerprint), saidFirst));
}

/** Whether a lesson is for that agent. With no agent, whether it is for all of them. */
export const reaches = (lesson: Pick<LessonRow, "agent">, agent: string | null) =>
  lesson.agent === null || lesson.agent === agent;

export const isDecided = ({ state }: LessonRow) => state !== "proposed" && state !== "expired";
