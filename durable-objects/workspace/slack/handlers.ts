import type { Input } from "../../../protocol/operations.ts";
import type { Context } from "../../runtime/context.ts";
import { changeApp, connectSlack, disconnectSlack, getSlack, requireApp } from "./app.ts";
import { queuePost } from "./news.ts";

export const slackHandlers = {
  getSlack,
  connectSlack,
  disconnectSlack,
  updateSlack: (ctx: Context, changes: Input<"updateSlack">) => changeApp(ctx, changes),
  testSlack: (ctx: Context) => changeApp(ctx, { test: null }),
  getSlackSecret: (ctx: Context) => ({ signingSecret: requireApp(ctx).signingSecret }),

  /** Its reply is not null, so that a repeat is known. */
  whisperOnSlack(ctx: Context, { text, ...place }: Input<"whisperOnSlack">) {
    queuePost(ctx, { place, text });
    return {};
  },
};
