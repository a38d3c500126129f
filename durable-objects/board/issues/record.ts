/** What a visit's news means for the board, which may have moved on meanwhile, and when the next visit is. */
import { eq } from "drizzle-orm";
import { isAmong } from "../../runtime/sql.ts";
import type { Memory } from "../changes/forges/github/schema.ts";
import { appendEvent } from "../events/events.ts";
import { clearProblem } from "../events/problems.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { noteFailure, problemKeyOf } from "./failures.ts";
import { takeReading } from "./intake.ts";
import { enabledTracker, findLink, noteTraffic, updateLink } from "./links.ts";
import { askAboutPost, dropUnsent, findPost, markSent, updatePost } from "./posts.ts";
import { type Link, posts } from "./schema.ts";
import type { News, Purpose } from "./visit.ts";

/** What the issue shows as its stage after a write, which the next visit checks. */
const UNKNOWN = "";

export function recordVisit(ctx: LedgerContext, purpose: Purpose, news: News, memory: Memory): void {
  const link = findLink(ctx, purpose.link.number);
  if (!link) return;
  const { number, ticketId } = link;
  const isCalledAgain = link.calls !== purpose.link.calls;
  const error = news.kind === "failed" ? news.why : null;
  if (error !== link.error && ticketId !== null) appendEvent(ctx, "issue.updated", ticketId, { number });

  if (news.kind === "failed") {
    const failures = link.failures + 1;
    const retryAt = noteFailure(ctx, { subject: number, ticketId, failures, why: news.why });
    const isFinished = purpose.isDone && !link.isFinished ? null : link.isFinished;
    updateLink(ctx, number, {
      failures,
      error,
      isFinished,
      stageLabel: UNKNOWN,
      dueAt: isCalledAgain ? ctx.now : retryAt,
    });
    return;
  }
  clearProblem(ctx, problemKeyOf(number));
  const isOver = news.kind === "gone" || (news.kind === "in-step" && !isCalledAgain);
  updateLink(ctx, number, { failures: 0, error, memory, dueAt: isOver ? null : ctx.now });
  take(ctx, link, purpose, news);
}

function take(ctx: LedgerContext, link: Link, purpose: Purpose, news: News): void {
  const { number } = link;
  const tracker = enabledTracker(ctx);
  if (news.kind === "read" && tracker) takeReading(ctx, tracker, link, news);
  if (news.kind === "posted") markSent(ctx, news.post.id, news.commentId);
  if (news.kind === "relabelled") updateLink(ctx, number, { stageLabel: UNKNOWN });
  if (news.kind === "needs-approval" && findPost(ctx, news.post.id)?.state === "unvetted") {
    askAboutPost(ctx, link, news.post, news.isPublic);
  }
  if (news.kind === "unpostable") {
    updatePost(ctx, news.post, { state: "dropped" });
    noteTraffic(ctx, "lastError", `Issue #${number} did not take ${news.post.topic}. ${news.why}`);
  }
  if (news.kind === "gone") {
    dropUnsent(ctx, eq(posts.number, number));
    updateLink(ctx, number, { labelledAt: null });
    noteTraffic(ctx, "lastError", `Issue #${number} has been deleted, or the repository's issues are switched off`);
  }
  if (news.kind === "in-step") {
    const { stageLabel, isDone } = purpose;
    updateLink(ctx, number, { heardEventId: news.heardEventId, stageLabel, isFinished: isDone ?? link.isFinished });
    const spent = purpose.posts.filter(({ state, lesson }) => state === "dropped" || (state === "sent" && !lesson));
    const ids = spent.map(({ id }) => id);
    ctx.db.delete(posts).where(isAmong(posts.id, ids)).run();
  }
}
