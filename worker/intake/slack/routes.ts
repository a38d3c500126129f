/** Slack's two ways in. It waits three seconds for an answer, and repeats an event that got none, but not a command. */
import { type Context, Hono } from "hono";
import * as z from "zod";
import { callerFor, dispatch } from "../../../durable-objects/runtime/dispatch.ts";
import { signalbox } from "../../../protocol/actors.ts";
import type { Sender } from "../../../protocol/messages.ts";
import { Refusal, unwrap } from "../../../protocol/refusal.ts";
import { slackKey, slackPaths } from "../../../protocol/slack.ts";
import { validate } from "../../../protocol/validate.ts";
import type { App } from "../../app.ts";
import { readJson } from "../../input.ts";
import { takeRequest } from "./request.ts";
import { readSigned } from "./signature.ts";

const slackId = z.string().regex(/^[A-Z\d]{2,40}$/);

const Command = z.object({
  command: z.string().regex(/^\/[^\s`<>&]+$/),
  text: z.string().default(""),
  trigger_id: z.string().min(1),
  channel_id: slackId,
  user_id: slackId,
  user_name: z.string().optional(),
});

const Envelope = z.object({
  challenge: z.string().optional(),
  event: z.object({ type: z.string(), user: z.unknown().optional(), bot_id: z.string().nullish() }).optional(),
});

const Mention = z.object({
  authorizations: z.array(z.object({ team_id: z.string().nullable(), user_id: slackId })).default([]),
  is_ext_shared_channel: z.boolean().optional(),
  event: z.object({
    user: slackId,
    user_team: z.string().optional(),
    team: z.string().optional(),
    user_profile: z.object({ real_name: z.string().optional() }).optional(),
    channel: slackId,
    ts: z.string(),
    thread_ts: z.string().optional(),
    text: z.string(),
    files: z.array(z.object({ name: z.string().nullish(), permalink: z.string().nullish() })).default([]),
  }),
});
type Mention = z.infer<typeof Mention>;

export const slack = new Hono<App>();

slack.post(slackPaths.commands, async (c) => {
  const fields = Object.fromEntries(new URLSearchParams(await readSigned(c)));
  if (fields.ssl_check) return c.body(null, 200);
  const { command, text, trigger_id, channel_id, user_id, user_name = null } = await understand(c, Command, fields);

  // Slack offers an app's command only to the members of its own workspace.
  const sender = { address: user_id, name: user_name, verified: true, whyUnverified: null };
  const place = { channel: channel_id, threadTs: null, user: user_id };
  const request = { deliveryId: trigger_id, threadKeys: [], sender, place, text };
  const answer = await takeRequest(callerFor(c.env, signalbox), command, request).catch((error: unknown) => {
    if (error instanceof Refusal) return { text: `This was not kept. ${error.message}` };
    throw error;
  });
  return c.json({ response_type: "ephemeral", text: answer.text });
});

slack.post(slackPaths.events, async (c) => {
  await readSigned(c);
  const body = await readJson(c);
  const { challenge, event } = await understand(c, Envelope, body);
  if (challenge !== undefined) return c.json({ challenge });
  if (event?.type === "app_mention" && event.user && !event.bot_id)
    await takeMention(c, await understand(c, Mention, body));
  return c.body(null, 200);
});

/** Slack shows nobody why a request of its own was refused, so the setup screen does. */
async function understand<Shape extends z.ZodObject>(c: Context<App>, shape: Shape, fields: unknown) {
  try {
    return validate(shape, fields);
  } catch (error) {
    const what = `A signed request was not understood. ${(error as Error).message}`;
    await callerFor(c.env, signalbox)("noteMessageError", { source: "slack", what });
    throw error;
  }
}

async function takeMention(c: Context<App>, mention: Mention): Promise<void> {
  const { user, channel, ts, thread_ts, text, files } = mention.event;
  const bot = mention.authorizations[0]?.user_id;
  if (user === bot) return;

  const links = files.flatMap(({ name, permalink }) => (permalink ? `<${permalink}|${name ?? "A file"}>` : []));
  const key = slackKey(channel, ts);
  const place = { channel, user, threadTs: thread_ts ?? ts };
  const answer = await takeRequest(callerFor(c.env, signalbox), "@Signalbox", {
    // Not the event's id: an edit of the message comes as a new event.
    deliveryId: key,
    threadKeys: [slackKey(channel, place.threadTs)],
    sender: senderOf(mention),
    place,
    text: [text.replace(new RegExp(`<@${bot}(\\|[^<>]*)?>[,:]? ?`), ""), ...links].join("\n\n"),
  });
  if (answer.isTaken) return;

  // In a thread that has no replies yet, nobody would find it.
  const whisper = { ...place, threadTs: thread_ts ?? null, text: answer.text };
  const once = { key: `slack:${key}`, digest: key };
  c.executionCtx.waitUntil(dispatch(c.env, "whisperOnSlack", whisper, signalbox, once).then(unwrap));
}

function senderOf({ authorizations, is_ext_shared_channel, event }: Mention): Sender {
  // Slack leaves the team out of some messages, such as those with a file.
  const team = event.user_team ?? event.team;
  const verified = team === undefined ? !is_ext_shared_channel : team === authorizations[0]?.team_id;
  const whyUnverified = verified ? null : "Slack does not show them as a member of the app's own workspace.";
  return { address: event.user, name: event.user_profile?.real_name ?? null, verified, whyUnverified };
}
