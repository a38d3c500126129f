/** What a person does to a lesson. */
import { eq } from "drizzle-orm";
import { requireAccess } from "../../../protocol/actors.ts";
import { authorOf } from "../../../protocol/calls.ts";
import type { ImportedLesson } from "../../../protocol/lessons.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { randomId } from "../../runtime/context.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { allMembers, isAgent } from "../tickets/members.ts";
import { lessonsSaying, reaches, requireLesson, scopeOf } from "./queries.ts";
import { type LessonRow, lessons } from "./schema.ts";
import { share, unshare } from "./sharing.ts";
import { addLesson, removeLessons, requireRoom, reviseLesson } from "./store.ts";

type Edits = Partial<ImportedLesson> & Partial<Pick<LessonRow, "isOfferAnswered">>;
export type Owner = Pick<LessonRow, "agent" | "sharedKey">;

/** Whose a lesson becomes, once it is sure that the actor may give it to them. */
export function ownerFor(
  ctx: BoardContext,
  { scope, agent }: Edits,
  now: Owner = { agent: null, sharedKey: null },
): Owner {
  const wanted = scope ?? (agent ? "agent" : scopeOf(now));
  if (wanted === "workspace" || now.sharedKey) requireAccess(ctx.actor, null);
  if (wanted !== "agent") {
    if (agent) throw refuseField("agent", `Leave it out: a ${wanted}'s lesson is for every agent`);
    return { agent: null, sharedKey: wanted === "workspace" ? (now.sharedKey ?? randomId(ctx)) : null };
  }
  const name = agent ?? now.agent;
  if (name !== null && (name === now.agent || isAgent(ctx, name))) return { agent: name, sharedKey: null };
  const agents = allMembers(ctx).flatMap((member) => (member.kind === "agent" ? [member.name] : []));
  const problem = name === null ? "Say whose lesson it is" : `There is no agent "${name}"`;
  throw refuseField("agent", `${problem}. Use one of ${agents.join(", ")}`);
}

/** Whether a lesson already goes to everyone that one with this owner would. */
export const covers = (lesson: LessonRow, { agent, sharedKey }: Owner) =>
  sharedKey ? lesson.sharedKey !== null : reaches(lesson, agent);

export function requireAsShown({ id, revision }: LessonRow, ifRevision: number | undefined): void {
  if (ifRevision === undefined || ifRevision === revision) return;
  throw refuse("stale-revision", `Lesson ${id} is now at revision ${revision}. Read it again first.`);
}

function refuseRepeat(ctx: BoardContext, lesson: LessonRow): void {
  const repeats = (other: LessonRow) =>
    other.id !== lesson.id && other.state === "accepted" && other.fingerprint === lesson.fingerprint;
  const twin = lessonsSaying(ctx, lesson.rule).find((other) => repeats(other) && covers(other, lesson));
  if (twin) throw refuse("conflict", `Lesson ${twin.id} says this already. Edit that one instead.`);
}

export function announceDecision(ctx: BoardContext, { id, ticketId, rule, runId, state }: LessonRow): void {
  appendEvent(ctx, "lesson.decided", ticketId, { lessonId: id, rule, runId, state });
}

export function editLesson(ctx: BoardContext, before: LessonRow, { scope, agent, ...edits }: Edits): LessonRow {
  const owner = ownerFor(ctx, { scope, agent }, before);
  const isDecision = edits.state !== undefined && edits.state !== before.state;
  const lesson = reviseLesson(ctx, before, {
    ...edits,
    ...owner,
    ...(isDecision && { decidedBy: authorOf(ctx.actor) }),
  });

  if (owner.sharedKey !== before.sharedKey) {
    if (owner.sharedKey && lesson.state !== "accepted") throw refuseField("scope", "Accept the lesson first");
    requireRoom(ctx, owner.sharedKey !== null);
    unshare(ctx, before);
  }
  // A proposal that a wider lesson has overtaken can still be accepted. Recall gives the rule once.
  if (lesson.fingerprint !== before.fingerprint) refuseRepeat(ctx, lesson);
  share(ctx, [lesson]);
  if (isDecision && before.state === "proposed") announceDecision(ctx, lesson);
  else appendEvent(ctx, "lesson.changed", null, { lessonId: lesson.id });
  return lesson;
}

/** Writing a rule that was proposed, rejected or retired for the same agents accepts that lesson, with its count. */
export function createLesson(ctx: BoardContext, { slug: _, scope, agent, ...words }: Input<"createLesson">): LessonRow {
  const owner = ownerFor(ctx, { scope, agent });
  const dormant = lessonsSaying(ctx, words.rule).find(
    (other) => other.state !== "accepted" && other.agent === owner.agent && scopeOf(other) === scopeOf(owner),
  );
  const lesson = dormant
    ? editLesson(ctx, dormant, { ...words, state: "accepted" })
    : addLesson(ctx, { ...words, ...owner, state: "accepted", decidedBy: authorOf(ctx.actor) });
  refuseRepeat(ctx, lesson);
  if (dormant) return lesson;

  requireRoom(ctx, owner.sharedKey !== null);
  share(ctx, [lesson]);
  appendEvent(ctx, "lesson.changed", null, { lessonId: lesson.id });
  return lesson;
}

export function updateLesson(ctx: BoardContext, input: Input<"updateLesson">): LessonRow {
  const { slug: _, id, ifRevision, offered, ...edits } = input;
  const lesson = requireLesson(ctx, id);
  requireAsShown(lesson, ifRevision);
  if (edits.state === "retired" && lesson.state !== "accepted" && lesson.state !== "retired") {
    throw refuse("conflict", `Lesson ${id} is ${lesson.state}, and only an accepted one can be retired.`);
  }
  return editLesson(ctx, lesson, { ...edits, ...(offered === false && { isOfferAnswered: true }) });
}

export function deleteLesson(ctx: BoardContext, { id }: Input<"deleteLesson">): null {
  const lesson = requireLesson(ctx, id);
  if (lesson.sharedKey) requireAccess(ctx.actor, null);
  removeLessons(ctx, eq(lessons.id, id));
  unshare(ctx, lesson);
  appendEvent(ctx, "lesson.changed", null, { lessonId: id });
  return null;
}
