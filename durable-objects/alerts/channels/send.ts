/** One attempt to hand a notification to a channel. Its error is shown to anyone, so it holds none of the secrets. */

import type { Destination, Notification } from "../../../protocol/channels.ts";
import { readUpTo } from "../../runtime/body.ts";
import { secondsIn, withoutSecrets } from "../../runtime/replies.ts";
import { timeLimit } from "../../runtime/time-limit.ts";
import { discord } from "./discord.ts";
import { ntfy } from "./ntfy.ts";
import type { PushKeys } from "./push-keys.ts";
import type { Sender } from "./sender.ts";
import { slack } from "./slack.ts";
import { telegram } from "./telegram.ts";
import { webPush } from "./web-push.ts";
import { webhook } from "./webhook.ts";

export type Attempt = { ok: true } | { ok: false; error: string; retry: boolean; retryAfterSeconds?: number };

type Remote = Exclude<Destination, { type: "command" }>;

const TIMEOUT_SECONDS = 10;
const senders = { webhook, ntfy, slack, discord, telegram, "web-push": webPush };

export const describeTarget = (destination: Destination) =>
  destination.type === "command" ? `${destination.command} on ${destination.board}` : new URL(destination.url).host;

export async function send(to: Remote, notification: Notification, pushKeys: PushKeys | null): Promise<Attempt> {
  using limit = timeLimit(TIMEOUT_SECONDS);
  const { signal } = limit;
  try {
    const post = await (senders[to.type] as Sender<Remote["type"]>)(to, notification, pushKeys);
    const headers = { "content-type": "application/json", "user-agent": "Signalbox", ...post.headers };
    // Following a redirect would turn the POST into a GET, whose 200 would pass for a delivery.
    const response = await fetch(post.url, { method: "POST", headers, body: post.body, redirect: "manual", signal });
    if (!response.ok) return refusedBy(to, response, (await readUpTo(response.body, 4000)).text);
    await response.body?.cancel();
    return { ok: true };
  } catch (error) {
    const why = signal.aborted
      ? `no answer in ${TIMEOUT_SECONDS} seconds`
      : withoutSecrets(to, (error as Error).message);
    return { ok: false, retry: true, error: `${describeTarget(to)} could not be reached: ${why}` };
  }
}

function refusedBy(to: Remote, { status, headers }: Response, text: string): Attempt {
  const isExpired = to.type === "web-push" && (status === 404 || status === 410);
  const why = isExpired
    ? "the subscription has ended. Turn notifications on again on that device"
    : withoutSecrets(to, text);
  return {
    ok: false,
    error: [`${describeTarget(to)} answered ${status}`, why].filter(Boolean).join(": "),
    retry: status >= 500 || status === 408 || status === 429,
    // Telegram and Discord say it in the body.
    retryAfterSeconds: secondsIn(headers.get("Retry-After") ?? /"retry_after": ?([\d.]+)/.exec(text)?.[1]),
  };
}
