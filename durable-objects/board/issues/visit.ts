/**
 * One visit to one issue. It writes only when it has read everything and found nothing new, and then at most once, so a
 * visit whose answer was lost can be made again. It touches no storage: what it learns goes to `record.ts`.
 */
import { isStageLabel } from "../../../protocol/issues.ts";
import { sameName } from "../../../protocol/words.ts";
import { type GitHub, statusOf } from "../changes/forges/github/client.ts";
import { doorFor } from "./access.ts";
import { type Act, type Issue, readActs, readComments, readIssue, type Said } from "./reading.ts";
import type { Link, Post, Tracker } from "./schema.ts";
import { markersFor } from "./wording.ts";

/** The board as the visit set out. */
export interface Purpose {
  tracker: Tracker;
  link: Link;
  posts: Post[];
  stageLabel: string | null;
  /** Null while the issue is not Signalbox's to close or reopen. */
  isDone: boolean | null;
}

export interface Reading {
  kind: "read";
  acts: Act[];
  heardEventId: number;
  comments: Said[];
  isOpen: boolean;
}

export type News =
  | Reading
  | { kind: "posted"; post: Post; commentId: number }
  | { kind: "needs-approval"; post: Post; isPublic: boolean }
  | { kind: "unpostable"; post: Post; why: string }
  | { kind: "relabelled" }
  | { kind: "in-step"; heardEventId: number }
  | { kind: "gone" }
  | { kind: "failed"; why: string };

export async function visit(github: GitHub, purpose: Purpose): Promise<News> {
  const { tracker, link, posts } = purpose;
  try {
    await github.signIn();
    const isAllowed = doorFor(github, tracker.allowed);
    const issue = await readIssue(github, link.number);
    const { acts, heardEventId } = await readActs(github, isAllowed, tracker, link, issue);
    const comments = await readComments(github, isAllowed, link, posts);
    if (acts.length + comments.length > 0) return { kind: "read", acts, heardEventId, comments, isOpen: issue.isOpen };

    const post = posts.find(({ state }) => state === "unvetted" || state === "cleared");
    if (post) return await send(github, tracker, post);
    if (await relabel(github, purpose, issue)) return { kind: "relabelled" };
    await closeOrReopen(github, purpose, issue);
    return { kind: "in-step", heardEventId };
  } catch (error) {
    return statusOf(error) === 410 ? { kind: "gone" } : { kind: "failed", why: github.explain(error) };
  }
}

async function send(github: GitHub, { approval }: Tracker, post: Post): Promise<News> {
  if (post.state === "unvetted" && approval !== "never") {
    // Asked each time, since a repository can be made public at any moment.
    const isPublic = !(await github.rest.repos.get(github.repo)).data.private;
    if (isPublic || approval === "always") return { kind: "needs-approval", post, isPublic };
  }
  try {
    const body = `${markersFor(post.key)}\n${post.body}`;
    const { data } = await github.rest.issues.createComment({ ...github.repo, issue_number: post.number, body });
    return { kind: "posted", post, commentId: Number(data.id) };
  } catch (error) {
    if (statusOf(error) === 422) return { kind: "unpostable", post, why: github.explain(error) };
    throw error;
  }
}

/** Only after the stage has changed, so that it fights neither a person nor another board. Says whether it wrote. */
async function relabel(github: GitHub, { link, stageLabel }: Purpose, { labels }: Issue): Promise<boolean> {
  if (stageLabel === link.stageLabel) return false;
  const address = { ...github.repo, issue_number: link.number };
  const isWanted = (label: string) => sameName(label, stageLabel ?? "");
  const name = labels.find((label) => isStageLabel(label) && !isWanted(label));
  if (stageLabel && !labels.some(isWanted)) await github.rest.issues.addLabels({ ...address, labels: [stageLabel] });
  else if (name) await github.rest.issues.removeLabel({ ...address, name });
  else return false;
  return true;
}

async function closeOrReopen(github: GitHub, { link, isDone }: Purpose, { isOpen }: Issue): Promise<void> {
  if (isDone === null || isDone === link.isFinished || isDone !== isOpen) return;
  const change = isDone ? ({ state: "closed", state_reason: "completed" } as const) : ({ state: "open" } as const);
  await github.rest.issues.update({ ...github.repo, issue_number: link.number, ...change });
}
