/** What an admin decides about issues, and what the board shows of how they are going. */
import { and, eq, isNotNull } from "drizzle-orm";
import type { GitHubIssues } from "../../../protocol/issues.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { isoOrNull, SECOND } from "../../../protocol/time.ts";
import { testGitHub } from "../changes/forges/github/connection.ts";
import { findConnection } from "../changes/forges/github/forge.ts";
import type { Connection } from "../changes/forges/github/schema.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { clearProblem, problemKeys } from "../events/problems.ts";
import { allColumns, columnNamed, columnWithRole } from "../tickets/columns.ts";
import { allMembers, findMember, noSuchMember } from "../tickets/members.ts";
import { PROBLEMS } from "./failures.ts";
import { callForPoll, callForVisit, enabledTracker, findLink, findTracker, isFailing } from "./links.ts";
import { dropUnsent } from "./posts.ts";
import { heldComments, links, posts, type Tracker, trackers } from "./schema.ts";

type Choices = Pick<Tracker, "enabled" | "label" | "assignee" | "columnId" | "allowed" | "approval">;

const defaults = (ctx: BoardContext): Choices => ({
  enabled: false,
  label: "claude:work",
  assignee: "programmer",
  columnId: columnWithRole(ctx, "todo").id,
  allowed: [],
  approval: "public",
});

/** Where a labelled issue's ticket goes. With its column or its assignee gone, it waits for a person. */
export function destinationOf(ctx: BoardContext, { columnId, assignee }: Choices) {
  const column = allColumns(ctx).find(({ id }) => id === columnId) ?? columnWithRole(ctx, "backlog");
  return { status: column.name, assignee: findMember(ctx, assignee ?? "")?.name ?? null };
}

export function getGitHubIssues(ctx: BoardContext): GitHubIssues {
  const tracker = findTracker(ctx);
  const choices = tracker ?? defaults(ctx);
  const { enabled, label, allowed, approval } = choices;
  const failing = ctx.db.select().from(links).where(isFailing).orderBy(links.number).limit(limits.pageItems).all();
  return {
    settings: { enabled, label, ...destinationOf(ctx, choices), allowed, approval },
    traffic: { lastDelivery: tracker?.lastDelivery ?? null, lastError: tracker?.lastError ?? null },
    checkedAt: isoOrNull(tracker?.checkedAt ?? null),
    failing: failing.map(({ number, url, ticketId, error }) => ({ number, url, ticketId, error })),
  };
}

export function updateGitHubIssues(ctx: BoardContext, input: Input<"updateGitHubIssues">): GitHubIssues {
  const { slug: _, status, enabled, ...choices } = input;
  if (choices.assignee && !findMember(ctx, choices.assignee)) {
    throw refuseField("assignee", noSuchMember(allMembers(ctx), choices.assignee));
  }
  const column = status === undefined ? undefined : columnNamed(ctx, status);
  if (column?.role === "done") throw refuseField("status", `A ticket in ${column.name} would close its issue at once`);

  const before = findTracker(ctx) ?? ctx.db.insert(trackers).values(defaults(ctx)).returning().get();
  ctx.db
    .update(trackers)
    .set({ ...choices, columnId: column?.id ?? before.columnId })
    .run();
  if (enabled === true && !before.enabled) switchOn(ctx);
  if (enabled === false && before.enabled) switchOff(ctx);
  appendEvent(ctx, "board.changed", null, { what: "issues" });
  return getGitHubIssues(ctx);
}

const addressOf = ({ apiUrl, repository }: Connection) => `${apiUrl}/repos/${repository}`.toLowerCase();

function switchOn(ctx: BoardContext): void {
  const connection = findConnection(ctx);
  if (!connection) throw refuse("conflict", "Connect this board to GitHub first, in its settings.");
  // GitHub tells time in whole seconds.
  const startedAt = ctx.now - (ctx.now % SECOND);
  const start = { enabled: true, address: addressOf(connection), startedAt, since: startedAt, page: 1, failures: 0 };
  ctx.db.update(trackers).set(start).run();
  testGitHub(ctx);
  callForPoll(ctx);
}

function switchOff(ctx: BoardContext): void {
  ctx.db.update(trackers).set({ enabled: false, dueAt: null }).run();
  dropUnsent(ctx, undefined);
  // Thumbs that are given from now on must decide nothing, even once it is on again.
  const isWatched = and(isNotNull(posts.lesson), eq(posts.state, "sent"));
  ctx.db.update(posts).set({ lesson: null, dueAt: null }).where(isWatched).run();
  for (const key of problemKeys(ctx, PROBLEMS)) clearProblem(ctx, key);
}

/** A new credential changes nothing. In another repository, the same numbers are other issues. */
export function followConnection(ctx: BoardContext, { data }: FreshEvent<"board.changed">): void {
  const tracker = data.what === "forge" && findTracker(ctx);
  if (!tracker) return;
  const connection = findConnection(ctx);
  if (connection && addressOf(connection) === tracker.address) {
    if (tracker.enabled) checkGitHubIssues(ctx);
    return;
  }
  switchOff(ctx);
  if (connection) for (const table of [posts, heldComments, links]) ctx.db.delete(table).run();
}

export function checkGitHubIssues(ctx: BoardContext): null {
  if (!enabledTracker(ctx)) throw refuse("conflict", "GitHub issues are switched off on this board.");
  callForPoll(ctx);
  ctx.db.update(links).set({ dueAt: ctx.now }).where(isFailing).run();
  return null;
}

/** A webhook says only where to look. */
export function hearOfIssue(ctx: BoardContext, number: number): void {
  if (enabledTracker(ctx) && findLink(ctx, number)) callForVisit(ctx, number);
  else callForPoll(ctx);
}
