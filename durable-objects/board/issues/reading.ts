/** What has happened on one issue since the last visit, and who was entitled to it. It touches no storage. */
import { iso, MINUTE } from "../../../protocol/time.ts";
import { sameName } from "../../../protocol/words.ts";
import type { GitHub } from "../changes/forges/github/client.ts";
import { briefUser, type IsAllowed, readWriting, type User } from "./access.ts";
import type { Link, Post, Tracker } from "./schema.ts";
import { markersFor } from "./wording.ts";

/** Each may cost a request about its author. The others' turn comes at the next visit. */
const COMMENTS_PER_VISIT = 10;
const PAGE_ITEMS = 100;
const MAX_PAGES = 10;
/** The labeller's page may be this much older than the label. */
const READING_TIME_MS = MINUTE;

export type Issue = Awaited<ReturnType<typeof readIssue>>;
type IssueEvent = Awaited<ReturnType<typeof readEvents>>[number];

export type Act = { login: string } & (
  | { kind: "labelled"; at: number; title: string; body: string }
  | { kind: "unlabelled" | "closed" | "not-allowed" | "edited-since" }
);

export interface Said {
  id: number;
  login: string;
  body: string;
  url: string;
  createdAt: number;
  isAllowed: boolean;
  /** Set when it is one of ours. */
  postId: number | undefined;
}

export function readIssue(github: GitHub, issue_number: number) {
  return github.read(
    "issue",
    (params) => github.rest.issues.get({ ...params, issue_number }),
    ({ node_id, title, state, user, labels }) => ({
      ...{ nodeId: node_id, title, isOpen: state === "open", author: briefUser(user) },
      labels: namesOf(labels),
    }),
  );
}

export const namesOf = (labels: (string | { name?: string })[]) =>
  labels.map((label) => (typeof label === "string" ? label : (label.name ?? "")));

function readEvents(github: GitHub, issue_number: number) {
  return github.readAll(
    "events",
    (params) => github.rest.issues.listEvents({ ...params, issue_number }),
    (page) =>
      page.map((each) => ({
        id: Number(each.id),
        event: each.event,
        at: Date.parse(each.created_at),
        by: briefUser(each.actor),
        label: "label" in each ? each.label.name : null,
      })),
  );
}

/** What allowed people did, from the last time that one of them applied the label. */
export async function readActs(github: GitHub, isAllowed: IsAllowed, tracker: Tracker, link: Link, issue: Issue) {
  const events = await readEvents(github, link.number);
  const fresh = events.filter(({ id, at }) => id > link.heardEventId && at >= tracker.startedAt);
  const acts: Act[] = [];
  for (const { event, label, by, at } of fresh.sort((one, other) => other.id - one.id)) {
    // Under a person's own token, Signalbox's closing looks like theirs.
    const isClosing = event === "closed" && link.isFinished === false;
    if (!isClosing && !sameName(label ?? "", tracker.label)) continue;
    const login = by?.login ?? "ghost";
    if (!(await isAllowed(by))) {
      if (event === "labeled") acts.unshift({ kind: "not-allowed", login });
    } else if (event === "labeled") {
      const text = await readVouched(github, isAllowed, issue, events, at);
      acts.unshift(text ? { kind: "labelled", login, at, ...text } : { kind: "edited-since", login });
      break;
    } else acts.unshift({ kind: isClosing ? "closed" : "unlabelled", login });
  }
  return { acts, heardEventId: Math.max(link.heardEventId, ...events.map(({ id }) => id)) };
}

/** Null if the text may not be what the labeller read. The title was read before the events that would show its change. */
async function readVouched(
  github: GitHub,
  isAllowed: IsAllowed,
  issue: Issue,
  events: IssueEvent[],
  labelledAt: number,
) {
  const { body, edit } = await readWriting(github, issue.nodeId);
  const edits: { at: number; by: User }[] = events.filter(({ event }) => event === "renamed");
  for (const { at, by } of edit ? [...edits, edit] : edits) {
    if (at < labelledAt - READING_TIME_MS) continue;
    if (!(await isAllowed(by))) return null;
    // Only the last edit of the body is known, and one by its author may lie under it.
    if (at > labelledAt && !(await isAllowed(issue.author))) return null;
  }
  return { title: issue.title, body };
}

export async function readComments(github: GitHub, isAllowed: IsAllowed, link: Link, posts: Post[]): Promise<Said[]> {
  const said: Said[] = [];
  // The first comment with a post's key is that post. A later one is somebody's copy.
  const awaited = new Set(posts.filter(({ commentId }) => commentId === null));
  for (const { id: givenId, user, body = "", html_url: url, created_at } of await listUnheard(github, link)) {
    const id = Number(givenId);
    const post =
      posts.find(({ commentId }) => commentId === id) ??
      [...awaited].find(({ key }) => body.startsWith(markersFor(key)));
    if (post) awaited.delete(post);
    said.push({
      ...{ id, body, url, login: user?.login ?? "ghost", createdAt: Date.parse(created_at), postId: post?.id },
      isAllowed: !post && (await isAllowed(user)),
    });
  }
  return said;
}

/** `since` also lets through older comments that have been edited. */
async function listUnheard(github: GitHub, { number, heardCommentId, heardCommentAt }: Link) {
  const asked = { ...github.repo, issue_number: number, per_page: PAGE_ITEMS };
  const since = heardCommentAt > 0 ? iso(heardCommentAt - MINUTE) : undefined;
  for (let page = 1; page <= MAX_PAGES; page++) {
    const { data } = await github.rest.issues.listComments({ ...asked, page, ...(since && { since }) });
    const unheard = data.filter(({ id }) => id > heardCommentId);
    if (unheard.length > 0 || data.length < PAGE_ITEMS) return unheard.slice(0, COMMENTS_PER_VISIT);
  }
  throw new Error("It has too many comments to read");
}
