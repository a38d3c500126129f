/** One call to Slack's Web API, which answers 200 to most failures and names them in the body. */
import * as z from "zod";
import { readUpTo } from "../../runtime/body.ts";
import { secondsIn } from "../../runtime/replies.ts";
import { timeLimit } from "../../runtime/time-limit.ts";
import type { SlackApp } from "./schema.ts";

const TIMEOUT_SECONDS = 10;
const MAX_REPLY_BYTES = 100_000;
const PASSING = [
  "ratelimited",
  "rate_limited",
  "internal_error",
  "fatal_error",
  "service_unavailable",
  "request_timeout",
];

const Reply = z.discriminatedUnion("ok", [
  z.object({
    ok: z.literal(true),
    channel: z.string().optional(),
    ts: z.string().optional(),
    team: z.string().optional(),
  }),
  z.object({ ok: z.literal(false), error: z.string().regex(/^\w{1,80}$/) }),
]);

export type Failure = { ok: false; error: string; retry: boolean; retryAfterSeconds?: number };
export type Success = Extract<z.infer<typeof Reply>, { ok: true }>;

export async function callSlack(
  { apiUrl, botToken }: SlackApp,
  method: string,
  fields: object,
): Promise<Success | Failure> {
  using limit = timeLimit(TIMEOUT_SECONDS);
  try {
    const response = await fetch(`${apiUrl.replace(/\/$/, "")}/${method}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${botToken}`, "Content-Type": "application/json; charset=utf-8" },
      body: JSON.stringify(fields),
      redirect: "manual",
      signal: limit.signal,
    });
    const { status, headers } = response;
    const { text } = await readUpTo(response.body, MAX_REPLY_BYTES);
    if (!response.ok) {
      const retryAfterSeconds = secondsIn(headers.get("Retry-After") ?? undefined);
      return { ok: false, error: `HTTP ${status}`, retry: status === 429 || status >= 500, retryAfterSeconds };
    }
    const reply = Reply.parse(JSON.parse(text));
    return reply.ok ? reply : { ...reply, retry: PASSING.includes(reply.error) };
  } catch {
    return { ok: false, retry: true, error: "no readable answer" };
  }
}

const REINSTALL = "Install the app again, and replace its secrets";
const remedies: Record<string, string> = {
  invalid_auth: REINSTALL,
  token_revoked: REINSTALL,
  account_inactive: REINSTALL,
  missing_scope: "Give the app the scopes of the manifest, and install it again",
  not_in_channel: "Invite the app to the channel",
  channel_not_found: "Invite the app to the channel",
};

export const describeFailure = ({ error }: Failure) =>
  Object.hasOwn(remedies, error) ? `${error}. ${remedies[error]}.` : `${error}.`;
