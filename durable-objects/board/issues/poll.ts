/**
 * The catch-up: one list of the issues that were updated since the last. It only says which are worth a visit, so it
 * costs the same however many are linked.
 */
import { iso } from "../../../protocol/time.ts";
import { sameName } from "../../../protocol/words.ts";
import type { GitHub } from "../changes/forges/github/client.ts";
import type { Outcome } from "../changes/forges/github/errands.ts";
import type { BoardContext } from "../context.ts";
import { clearProblem } from "../events/problems.ts";
import { noteFailure, problemKeyOf } from "./failures.ts";
import { callForVisit, enabledTracker, findLink } from "./links.ts";
import { namesOf } from "./reading.ts";
import { links, type Tracker, trackers } from "./schema.ts";

const PAGE_ITEMS = 100;

type Listed = Awaited<ReturnType<typeof list>>[number];

async function list(github: GitHub, { since, page }: Tracker) {
  await github.signIn();
  const query = { state: "all", sort: "updated", direction: "asc", since: iso(since), per_page: PAGE_ITEMS } as const;
  return github.read(
    `issues ${since} ${page}`,
    (params) => github.rest.issues.listForRepo({ ...params, ...query, page }),
    (issues) =>
      issues.map(({ number, html_url, pull_request, updated_at, comments, state, labels }) => ({
        ...{ number, url: html_url, isPull: Boolean(pull_request), updatedAt: Date.parse(updated_at) },
        labels: namesOf(labels),
        // The time alone would miss the second of two things that happen within a second.
        stamp: JSON.stringify([updated_at, comments, state, labels.length]),
      })),
  );
}

export async function poll(github: GitHub, then: Tracker): Promise<Outcome> {
  const listed = await list(github, then).catch((error) => github.explain(error));
  return (ctx) => {
    const tracker = enabledTracker(ctx);
    if (tracker?.startedAt !== then.startedAt) return;
    const again = tracker.calls === then.calls ? null : ctx.now;
    if (typeof listed === "string") {
      const failures = tracker.failures + 1;
      const retryAt = noteFailure(ctx, { subject: "list", ticketId: null, failures, why: listed });
      ctx.db
        .update(trackers)
        .set({ failures, dueAt: again ?? retryAt })
        .run();
      return;
    }

    for (const issue of listed) notice(ctx, tracker, issue);
    const since = Math.max(then.since, ...listed.map(({ updatedAt }) => updatedAt));
    const isFull = listed.length === PAGE_ITEMS;
    // A whole page may have been updated within one second.
    const page = isFull && since === then.since ? then.page + 1 : 1;
    clearProblem(ctx, problemKeyOf("list"));
    ctx.db
      .update(trackers)
      .set({ since, page, failures: 0, checkedAt: ctx.now, memory: github.memory, dueAt: isFull ? ctx.now : again })
      .run();
  };
}

function notice(ctx: BoardContext, { label }: Tracker, { number, url, isPull, labels, stamp }: Listed): void {
  const link = findLink(ctx, number);
  const matters = link?.labelledAt || labels.some((each) => sameName(each, label));
  if (isPull || !matters || link?.stamp === stamp) return;
  ctx.db
    .insert(links)
    .values({ number, url, stamp })
    .onConflictDoUpdate({ target: links.number, set: { url, stamp } })
    .run();
  callForVisit(ctx, number);
}
