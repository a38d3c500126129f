/** What the board has to say on an issue, from the event that prompts it to a person's yes. */
import { and, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { DAY } from "../../../protocol/time.ts";
import { randomId } from "../../runtime/context.ts";
import { ask, withdraw } from "../approvals/approvals.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { getDocument } from "../documents/documents.ts";
import { findLesson, requireLesson } from "../lessons/queries.ts";
import { findComment } from "../tickets/comments.ts";
import { allStages } from "../workflow/stages.ts";
import { describeOutcome, describeProposal } from "./lesson-text.ts";
import { activeLinkOf, callForVisit, FROM_GITHUB, findTracker, linkOf, noteTraffic, updateLink } from "./links.ts";
import { heldComments, type Link, type Post, posts } from "./schema.ts";
import { composePost } from "./wording.ts";

const subjectOf = ({ id }: Post) => ({ kind: "post" as const, key: String(id) });

export const findPost = ({ db }: BoardContext, id: number) => db.select().from(posts).where(eq(posts.id, id)).get();

export const postsOn = ({ db }: BoardContext, number: number) =>
  db.select().from(posts).where(eq(posts.number, number)).orderBy(posts.id).all();

export const updatePost = ({ db }: BoardContext, { id }: Post, fields: Partial<Post>) =>
  db.update(posts).set(fields).where(eq(posts.id, id)).run();

function queuePost(
  ctx: BoardContext,
  post: Pick<Post, "number" | "topic" | "body" | "state"> & Partial<Pick<Post, "lesson">>,
): void {
  ctx.db
    .insert(posts)
    .values({ ...post, key: randomId(ctx) })
    .run();
  callForVisit(ctx, post.number);
}

/** Signalbox's own fixed words, which need nobody's approval. */
export const queueNotice = (ctx: BoardContext, number: number, body: string) =>
  queuePost(ctx, { number, topic: "a notice", body, state: "cleared" });

/** The rows stay for one more reading, since one of them may be on its way. */
export function dropUnsent(ctx: BoardContext, which: SQL | undefined): void {
  const isUnsent = and(which, inArray(posts.state, ["unvetted", "asked", "cleared"]));
  for (const post of ctx.db.update(posts).set({ state: "dropped" }).where(isUnsent).returning().all()) {
    withdraw(ctx, subjectOf(post));
  }
}

export function postComment(ctx: BoardContext, { ticketId, actor, data }: FreshEvent<"comment.added">): void {
  const link = !data.note && actor.credentialId !== FROM_GITHUB && activeLinkOf(ctx, ticketId);
  const comment = link && findComment(ctx, data.commentId);
  if (!link || !comment) return;
  const isPersons = actor.kind === "person";
  // An automation or a script may be passing on an agent's words, and whoever sends a message has not seen where it goes.
  const isMeant = isPersons && !actor.byMessage;
  queuePost(ctx, {
    number: link.number,
    topic: `a comment by ${actor.name}`,
    body: composePost(`**${actor.name}**${isPersons ? "" : ` (${actor.kind})`} wrote in Signalbox:`, comment.body),
    state: isMeant ? "cleared" : "unvetted",
  });
}

const isPosted = (ctx: BoardContext, name: string) =>
  name === "spec" || name === "plan" || allStages(ctx).some(({ document }) => document === name);

export function postDocument(ctx: BoardContext, event: FreshEvent<"document.written" | "document.deleted">): void {
  const { name } = event.data;
  const link = activeLinkOf(ctx, event.ticketId);
  if (!link?.ticketId || !isPosted(ctx, name)) return;
  const [number, topic] = [link.number, `the ${name}`];
  dropUnsent(ctx, and(eq(posts.number, number), eq(posts.topic, topic)));
  if (event.type === "document.deleted") return;

  const { revision, author, body } = getDocument(ctx, { id: link.ticketId, ...event.data });
  const heading = `**${author.name}** wrote revision ${revision} of the ${name}.`;
  queuePost(ctx, { number, topic, body: composePost(heading, body), state: "unvetted" });
}

export function postLesson(ctx: BoardContext, { ticketId, data }: FreshEvent<"lesson.proposed">): void {
  const link = activeLinkOf(ctx, ticketId);
  if (!link) return;
  const lesson = requireLesson(ctx, data.lessonId);
  const { id, rule, why, appliesWhen } = lesson;
  queuePost(ctx, {
    ...{ number: link.number, topic: "a proposed lesson", body: describeProposal(lesson), state: "unvetted" },
    lesson: { id, rule, why, appliesWhen },
  });
}

/** Wherever the decision was made. */
export function postOutcome(ctx: BoardContext, { data }: FreshEvent<"lesson.decided" | "lesson.changed">): void {
  const lesson = findTracker(ctx) && data.lessonId !== null ? findLesson(ctx, data.lessonId) : null;
  if (lesson === null || lesson?.state === "proposed") return;
  const isAbout = and(isNotNull(posts.lesson), sql`${posts.lesson} ->> 'id' = ${data.lessonId}`);
  for (const post of ctx.db.select().from(posts).where(isAbout).all()) {
    if (!post.lesson || post.outcome !== null) continue;
    const dueAt = post.state === "sent" ? ctx.now : null;
    updatePost(ctx, post, { outcome: describeOutcome(lesson, post.lesson), dueAt, quiet: 0 });
  }
  dropUnsent(ctx, isAbout);
}

export function askAboutPost(ctx: BoardContext, { number, ticketId }: Link, post: Post, isPublic: boolean): void {
  updatePost(ctx, post, { state: "asked" });
  ask(ctx, {
    subject: subjectOf(post),
    ticketId,
    title: `Post ${post.topic} on ${isPublic ? "the public " : ""}GitHub issue #${number}`,
    content: post.body,
    patienceMs: limits.issuePostApprovalDays * DAY,
  });
}

export function followAnswer(ctx: BoardContext, { data }: FreshEvent<"approval.ended">): void {
  const post = data.subject.kind === "post" ? findPost(ctx, Number(data.subject.key)) : undefined;
  if (post?.state !== "asked") return;
  updatePost(ctx, post, { state: data.state === "approved" ? "cleared" : "dropped" });
  if (data.state === "approved") callForVisit(ctx, post.number);
}

export function markSent(ctx: BoardContext, id: number, commentId: number): void {
  const post = findPost(ctx, id);
  if (!post || post.commentId !== null) return;
  updatePost(ctx, post, { state: "sent", commentId, dueAt: post.lesson && ctx.now });
  withdraw(ctx, subjectOf(post));
  noteTraffic(ctx, "lastDelivery", `Posted ${post.topic} on issue #${post.number}`);
}

export function followStage(ctx: BoardContext, { ticketId, data }: FreshEvent<"ticket.changed">): void {
  const link = data.status && activeLinkOf(ctx, ticketId);
  if (link) callForVisit(ctx, link.number);
}

/** The issue stays as it is, but for its stage. The label, applied again, makes a new ticket. */
export function unlinkDeleted(ctx: BoardContext, { ticketId }: FreshEvent<"ticket.deleted">): void {
  const link = linkOf(ctx, ticketId);
  if (!link) return;
  updateLink(ctx, link.number, { ticketId: null, labelledAt: null, textDigest: null, isFinished: false });
  dropUnsent(ctx, eq(posts.number, link.number));
  ctx.db.delete(heldComments).where(eq(heldComments.number, link.number)).run();
  callForVisit(ctx, link.number);
}
