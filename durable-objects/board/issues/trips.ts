/** What issues add to a board's trips to GitHub. They take turns with its pull requests, at the same pace. */
import { isNotNull } from "drizzle-orm";
import { STAGE_PREFIX } from "../../../protocol/intake-words.ts";
import { ISSUE_LABEL_CHARS } from "../../../protocol/issues.ts";
import { shorten } from "../../../protocol/words.ts";
import type { IssueTrips, Trip } from "../changes/forges/github/errands.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { columnWithId } from "../tickets/columns.ts";
import { findTicket } from "../tickets/read.ts";
import { enabledTracker, linkOf } from "./links.ts";
import { poll } from "./poll.ts";
import { postsOn } from "./posts.ts";
import { recordVisit } from "./record.ts";
import { type Link, links, posts, type Tracker } from "./schema.ts";
import { tendProposal } from "./thumbs.ts";
import { type Purpose, visit } from "./visit.ts";

export const issueTrips: IssueTrips = {
  areOn: (ctx) => enabledTracker(ctx) !== undefined,
  numberOf: (ctx, ticketId) => linkOf(ctx, ticketId)?.number,

  next(ctx) {
    const tracker = enabledTracker(ctx);
    if (!tracker) return [];
    const link = ctx.db.select().from(links).where(isNotNull(links.dueAt)).orderBy(links.dueAt).limit(1).get();
    const post = ctx.db.select().from(posts).where(isNotNull(posts.dueAt)).orderBy(posts.dueAt).limit(1).get();

    const trips: Trip[] = [];
    const { dueAt, memory } = tracker;
    if (dueAt) trips.push({ dueAt, memory, make: (github) => poll(github, tracker) });
    if (link?.dueAt) trips.push(tripTo(ctx, tracker, link, link.dueAt));
    if (post?.dueAt) {
      trips.push({ dueAt: post.dueAt, memory: post.memory, make: (github) => tendProposal(github, tracker, post) });
    }
    return trips;
  },
};

function tripTo(ctx: LedgerContext, tracker: Tracker, link: Link, dueAt: number): Trip {
  return {
    dueAt,
    memory: link.memory,
    async make(github) {
      const purpose = purposeOf(ctx, tracker, link);
      const news = await visit(github, purpose);
      return (ctx) => recordVisit(ctx, purpose, news, github.memory);
    },
  };
}

function purposeOf(ctx: LedgerContext, tracker: Tracker, link: Link): Purpose {
  const ticket = link.labelledAt === null ? undefined : findTicket(ctx, link.ticketId);
  const column = ticket && columnWithId(ctx, ticket.columnId);
  return {
    ...{ tracker, link, posts: postsOn(ctx, link.number) },
    stageLabel: column ? shorten(STAGE_PREFIX + column.name, ISSUE_LABEL_CHARS) : null,
    isDone: column ? column.role === "done" : null,
  };
}
