import type { Input } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { Context } from "../../runtime/context.ts";
import { readTraffic } from "../messages/traffic.ts";
import { manifestFor } from "./manifest.ts";
import { type SlackApp, slackApp, slackPosts } from "./schema.ts";

export const findApp = ({ db }: Context) => db.select().from(slackApp).get();

export function requireApp(ctx: Context): SlackApp {
  const app = findApp(ctx);
  if (!app) throw refuse("not-found", "No Slack app is connected. An admin connects one under Workspace, then Slack.");
  return app;
}

export function getSlack(ctx: Context) {
  const app = findApp(ctx);
  return {
    manifest: manifestFor(ctx.actor.origin ?? ""),
    connection: app ? { test: app.test, summaryChannels: app.summaryChannels } : null,
    traffic: readTraffic(ctx, "slack"),
  };
}

export function connectSlack(ctx: Context, secrets: Input<"connectSlack">) {
  const set = { ...secrets, origin: ctx.actor.origin ?? "", test: null };
  ctx.db
    .insert(slackApp)
    .values({ id: 1, summaryChannels: [], ...set })
    .onConflictDoUpdate({ target: slackApp.id, set })
    .run();
  return getSlack(ctx);
}

export function changeApp(ctx: Context, changes: Partial<SlackApp>) {
  ctx.db
    .update(slackApp)
    .set({ ...requireApp(ctx), ...changes })
    .run();
  return getSlack(ctx);
}

export function disconnectSlack({ db }: Context) {
  db.delete(slackApp).run();
  db.delete(slackPosts).run();
  return null;
}
