/** A proposed lesson's comment: its reactions are polled while the lesson waits, and then it is made to show the outcome. */
import type { LessonWords } from "../../../protocol/lessons.ts";
import { Refusal } from "../../../protocol/refusal.ts";
import { type GitHub, statusOf } from "../changes/forges/github/client.ts";
import type { Outcome } from "../changes/forges/github/errands.ts";
import { pollDelayMs } from "../changes/forges/github/record.ts";
import type { BoardContext } from "../context.ts";
import { decideLesson } from "../lessons/proposals.ts";
import { briefUser, doorFor, type IsAllowed, readWriting } from "./access.ts";
import { readProposal } from "./lesson-text.ts";
import { asPerson, noteTraffic } from "./links.ts";
import { findPost, queueNotice, updatePost } from "./posts.ts";
import type { Post, Tracker } from "./schema.ts";
import { markersFor } from "./wording.ts";

/** Each may cost a request. The others' turn comes at the next poll. */
const THUMBS_PER_POLL = 10;

type Thumb = { login: string; isUp: boolean; at: number };

type Verdict =
  | { kind: "decided"; login: string; decision: "accepted" | "rejected"; words?: LessonWords }
  | { kind: "objection" | "failed" | "abandoned"; why: string }
  | { kind: "undecided" | "over" };

export async function tendProposal(github: GitHub, { allowed }: Tracker, post: Post): Promise<Outcome> {
  const ignored = [...post.ignored];
  const address = { ...github.repo, comment_id: Number(post.commentId) };

  async function tend(): Promise<Verdict> {
    await github.signIn();
    if (post.outcome !== null || !post.lesson) {
      await github.rest.issues.updateComment({ ...address, body: `${markersFor(post.key)}\n${post.outcome}` });
      return { kind: "over" };
    }
    const isAllowed = doorFor(github, allowed);
    const thumbs = await readThumbs(github, isAllowed, address.comment_id, ignored);
    const [up, down] = [thumbs.filter(({ isUp }) => isUp), thumbs.find(({ isUp }) => !isUp)];
    if (up.length > 0 && down) return { kind: "objection", why: "it has both 👍 and 👎. Take one of them back" };
    if (down) return { kind: "decided", login: down.login, decision: "rejected" };
    if (up.length === 0) return { kind: "undecided" };
    const { data } = await github.rest.issues.getComment(address);
    return judgeEdit(isAllowed, await readWriting(github, data.node_id), up, post.lesson);
  }

  const verdict = await tend().catch((error): Verdict => {
    // With its comment deleted, the proposal goes on waiting in the dashboard.
    if (statusOf(error) === 404) return { kind: "over" };
    // Polls end with the proposal, but nothing else would end the attempts at an edit that GitHub refuses.
    const isHopeless = post.outcome !== null && github.isRefusal(error);
    return { kind: isHopeless ? "abandoned" : "failed", why: github.explain(error) };
  });
  return (ctx) => record(ctx, post, verdict, { ignored, memory: github.memory });
}

/** Allowed people's. It adds the others' to `ignored`. */
async function readThumbs(github: GitHub, isAllowed: IsAllowed, comment_id: number, ignored: number[]) {
  const reactions = await github.readAll(
    "reactions",
    (params) => github.rest.reactions.listForIssueComment({ ...params, comment_id }),
    (page) => page.map(({ id, content, user, created_at }) => ({ id, content, by: briefUser(user), created_at })),
  );
  const unjudged = reactions.filter(({ id, content }) => ["+1", "-1"].includes(content) && !ignored.includes(id));
  const thumbs: Thumb[] = [];
  for (const { id, content, by, created_at } of unjudged.slice(0, THUMBS_PER_POLL)) {
    if (by && (await isAllowed(by)))
      thumbs.push({ login: by.login, isUp: content === "+1", at: Date.parse(created_at) });
    else ignored.push(id);
  }
  // One that has not been judged yet may say the opposite.
  return unjudged.length > THUMBS_PER_POLL && thumbs.length < THUMBS_PER_POLL ? [] : thumbs;
}

/** A thumbs-up covers the text that stood when it was given. */
async function judgeEdit(
  isAllowed: IsAllowed,
  { body, edit }: Awaited<ReturnType<typeof readWriting>>,
  thumbs: Thumb[],
  proposed: LessonWords,
): Promise<Verdict> {
  const objection = (why: string): Verdict => ({ kind: "objection", why });
  if (edit && !(await isAllowed(edit.by))) return objection("it was last edited by somebody who may not decide it");
  const thumb = thumbs.find(({ at }) => at > (edit?.at ?? 0));
  if (!thumb) return objection("it was edited after the 👍. Take that back, and give it again");
  const words = readProposal(body, proposed);
  if (typeof words === "string") return objection(`${words}. Edit it, then give the 👍 again`);
  return { kind: "decided", login: thumb.login, decision: "accepted", words };
}

function record(ctx: BoardContext, then: Post, verdict: Verdict, learnt: Pick<Post, "ignored" | "memory">): void {
  const post = findPost(ctx, then.id);
  // If it has been decided on the board meanwhile, it is due again already.
  if (!post?.lesson || post.outcome !== then.outcome) return;
  if (verdict.kind === "failed" || verdict.kind === "abandoned") {
    noteTraffic(ctx, "lastError", `The lesson on issue #${post.number} is out of step. ${verdict.why}`);
  }
  if (verdict.kind === "over" || verdict.kind === "abandoned") {
    updatePost(ctx, post, { lesson: null, dueAt: null });
    return;
  }
  updatePost(ctx, post, { ...learnt, quiet: post.quiet + 1, dueAt: ctx.now + pollDelayMs(post.quiet) });
  if (verdict.kind === "objection") object(ctx, post, verdict.why);
  if (verdict.kind !== "decided") return;

  const { login, decision, words } = verdict;
  const { id } = post.lesson;
  try {
    // A transaction within the trip's own, so that a refusal undoes only this.
    ctx.db.transaction(() => decideLesson(asPerson(ctx, login), { id, decision, ...words }));
    noteTraffic(ctx, "lastDelivery", `${login} ${decision} lesson ${id} on issue #${post.number}`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    object(ctx, post, "the board has a lesson that says the same");
  }
}

/** In a comment of its own, since an edit would void the thumbs. Somebody is there, so the polls speed up again. */
function object(ctx: BoardContext, post: Post, why: string): void {
  if (why === post.objection) return;
  updatePost(ctx, post, { objection: why, quiet: 0, dueAt: ctx.now });
  queueNotice(ctx, post.number, `The proposed lesson is not decided yet: ${why}.`);
}
