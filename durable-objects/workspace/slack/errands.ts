/**
 * Posts go out in order for each channel. Slack has no key by which to know a repeat, and a post whose answer was lost
 * is sent again all the same: a line said twice does no harm, and one never said leaves somebody waiting.
 */
import { and, eq, inArray, min, sql } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { slackKey } from "../../../protocol/slack.ts";
import { HOUR, SECOND } from "../../../protocol/time.ts";
import type { Context } from "../../runtime/context.ts";
import type { Errand } from "../../runtime/errands.ts";
import { fitForSlack } from "../../runtime/fit.ts";
import { keepNewest } from "../../runtime/sql.ts";
import { extendThread } from "../messages/threads.ts";
import { noteTraffic } from "../messages/traffic.ts";
import { callSlack, describeFailure, type Failure, type Success } from "./api.ts";
import { findApp } from "./app.ts";
import { type SlackApp, type SlackPost, slackApp, slackPosts, slackThreads } from "./schema.ts";

/** With delays doubling from five seconds up to an hour, that is about three hours. */
const MAX_ATTEMPTS = 13;

/** With no `ts`, the post starts it. A user's id as the channel means a direct message. */
type Thread = { channel: string; ts: string | undefined };

export function slackErrands(ctx: Context): Errand<Context>[] {
  const app = findApp(ctx);
  if (!app) return [];
  const heads = ctx.db
    .select({ id: min(slackPosts.id) })
    .from(slackPosts)
    .groupBy(sql`${slackPosts.place} ->> 'channel'`);
  const posts = ctx.db.select().from(slackPosts).where(inArray(slackPosts.id, heads)).all();
  return [
    ...(app.test ? [] : [{ key: "slack:test", dueAt: ctx.now, run: () => testToken(app) }]),
    ...posts.map((post) => ({
      key: `slack:${post.place.channel}`,
      dueAt: post.nextAttemptAt,
      run: () => (post.ticketId === null ? whisper(app, post) : announce(ctx, app, post)),
    })),
  ];
}

async function testToken(app: SlackApp) {
  const answer = await callSlack(app, "auth.test", {});
  const what = answer.ok ? `Connected to ${answer.team}` : `The bot token failed its test: ${describeFailure(answer)}`;
  return ({ db }: Context) => {
    db.update(slackApp)
      .set({ test: { passed: answer.ok, what } })
      .where(eq(slackApp.botToken, app.botToken))
      .run();
  };
}

async function whisper(app: SlackApp, post: SlackPost) {
  const { channel, threadTs, user } = post.place;
  const fields = { channel, user, thread_ts: threadTs ?? undefined, text: post.text };
  const answer = await callSlack(app, "chat.postEphemeral", fields);
  return (ctx: Context) => (answer.ok ? remove(ctx, post) : recordFailure(ctx, post, answer));
}

async function announce(ctx: Context, app: SlackApp, post: SlackPost) {
  const { channel, threadTs, user } = post.place;
  const here = { channel, ts: threadTs ?? threadIn(ctx, post, channel) };
  const privately = { channel: user, ts: threadIn(ctx, post, user) };
  const postTo = ({ channel, ts }: Thread) =>
    callSlack(app, "chat.postMessage", { channel, thread_ts: ts, ...contentOf(post) });

  const first = await postTo(here);
  // A slash command also works where the app cannot post: in a private channel, or between two people.
  const isShutOut = !first.ok && ["not_in_channel", "channel_not_found"].includes(first.error);
  const [thread, answer] = isShutOut ? [privately, await postTo(privately)] : [here, first];
  return (ctx: Context) => (answer.ok ? recordPosted(ctx, post, thread, answer) : recordFailure(ctx, post, answer));
}

function contentOf({ text, quotation }: SlackPost) {
  const quoted = { type: "plain_text", text: fitForSlack(quotation), emoji: false };
  const blocks = [{ type: "mrkdwn", text }, ...(quotation ? [quoted] : [])].map((text) => ({ type: "section", text }));
  return { text, blocks, unfurl_links: false, unfurl_media: false };
}

function threadIn({ db }: Context, { board, ticketId }: SlackPost, channel: string): string | undefined {
  const isOfTicket = and(eq(slackThreads.board, board ?? ""), eq(slackThreads.ticketId, ticketId ?? 0));
  return db
    .select()
    .from(slackThreads)
    .where(and(isOfTicket, eq(slackThreads.channel, channel)))
    .get()?.ts;
}

const remove = ({ db }: Context, { id }: SlackPost) =>
  db.delete(slackPosts).where(eq(slackPosts.id, id)).returning().get();

function recordPosted(ctx: Context, post: SlackPost, thread: Thread, answer: Success): void {
  // Its board may have been deleted meanwhile, and the post with it.
  const { board, ticketId } = remove(ctx, post) ?? {};
  const ts = thread.ts ?? answer.ts;
  if (!board || !ticketId || !ts) return;
  ctx.db.insert(slackThreads).values({ board, ticketId, channel: thread.channel, ts }).onConflictDoNothing().run();
  keepNewest(ctx.db, slackThreads, limits.threadKeysKept);
  extendThread(ctx, "slack", slackKey(answer.channel ?? thread.channel, ts), { board, ticketId });
}

function recordFailure(ctx: Context, post: SlackPost, failure: Failure): void {
  const attempts = post.attempts + 1;
  // A whisper is of use only at once.
  const goesOn = failure.retry && attempts < MAX_ATTEMPTS && post.ticketId !== null;
  const delayMs = Math.max(5 * SECOND * 2 ** post.attempts, (failure.retryAfterSeconds ?? 0) * SECOND);
  const nextAttemptAt = ctx.now + Math.min(delayMs, HOUR);
  if (goesOn) ctx.db.update(slackPosts).set({ attempts, nextAttemptAt }).where(eq(slackPosts.id, post.id)).run();
  else remove(ctx, post);

  const what = post.ticketId === null ? "An answer" : `A post about ${post.board} #${post.ticketId}`;
  const fate = goesOn ? "will be tried again" : "was given up";
  noteTraffic(ctx, "slack", "lastError", `${what} in ${post.place.channel} ${fate}: ${describeFailure(failure)}`);
}
