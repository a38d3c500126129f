/** What is said on Slack. An agent can change a ticket's title too, so that is repeated only as its sender wrote it. */
import { isNotNull, isNull } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { SlackPlace } from "../../../protocol/slack.ts";
import type { Context } from "../../runtime/context.ts";
import { countRows } from "../../runtime/sql.ts";
import type { News } from "../messages/sources.ts";
import { noteTraffic } from "../messages/traffic.ts";
import { findApp } from "./app.ts";
import { slackPosts } from "./schema.ts";

const wording: Record<News["kind"], (ticket: string, asker: string) => string> = {
  filed: (ticket, asker) => `${asker} filed ${ticket}.`,
  commented: (ticket, asker) => `${asker} commented on ${ticket}.`,
  review: (ticket) => `${ticket} is ready for review.`,
  blocked: (ticket) => `${ticket} is blocked, and needs a person.`,
  done: (ticket) => `${ticket} is done.`,
  answer: (ticket) => `An agent answered on ${ticket}.`,
};

export function tellSlack(ctx: Context, { kind, board, ticketId, title, text, replyTo }: News): void {
  const app = findApp(ctx);
  if (!app) return;
  const place = SlackPlace.parse(replyTo);
  const link = `<${app.origin}/boards/${board}/tickets/${ticketId}|${board} #${ticketId}>`;
  const summary = app.summaryChannels.includes(place.channel) ? text : "";
  const quotation = kind === "filed" && place.threadTs === null ? title : summary;
  queuePost(ctx, { place, board, ticketId, text: wording[kind](link, `<@${place.user}>`), quotation });
}

/** Whispers are counted apart, since any stranger can cause one. */
export function queuePost(ctx: Context, post: Omit<typeof slackPosts.$inferInsert, "nextAttemptAt">): void {
  const isOfItsKind = (post.board ? isNotNull : isNull)(slackPosts.board);
  if (countRows(ctx.db, slackPosts, isOfItsKind) >= limits.slackPostsWaiting) {
    noteTraffic(ctx, "slack", "lastError", `A post was dropped: ${limits.slackPostsWaiting} are waiting for Slack.`);
    return;
  }
  ctx.db
    .insert(slackPosts)
    .values({ ...post, nextAttemptAt: ctx.now })
    .run();
}
