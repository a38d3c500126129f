/** Slack's side: requests as it signs them, and its Web API as a function from a request to a response. */
import { createHmac } from "node:crypto";

export const secrets = { signingSecret: "0123456789abcdef0123456789abcdef", botToken: "xoxb-made-up-for-tests" };
export const BOT = "U0BOT";
const TEAM = "T0HOME";

export function signed(body: string, { secret = secrets.signingSecret, at = Date.now() } = {}): RequestInit {
  const timestamp = String(Math.floor(at / 1000));
  const signature = `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`;
  return { method: "POST", body, headers: { "X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": signature } };
}

export const commandBody = (fields: { text: string; user_id: string; channel_id: string }) =>
  String(new URLSearchParams({ command: "/signalbox", team_id: TEAM, trigger_id: crypto.randomUUID(), ...fields }));

export const mentionBody = (event: object, envelope: object = {}) =>
  JSON.stringify({
    type: "event_callback",
    event_id: `Ev${crypto.randomUUID()}`,
    authorizations: [{ team_id: TEAM, user_id: BOT, is_bot: true }],
    event: { type: "app_mention", team: TEAM, ...event },
    ...envelope,
  });

interface Post {
  method: string;
  ts: string;
  channel: string;
  text: string;
  thread_ts?: string;
}

export function createSlackApi() {
  const api = {
    posts: [] as Post[],
    /** The channels that the app has not been invited to. */
    closed: new Set<string>(),
    /** Answers for the next calls, in place of the usual. */
    failures: [] as (() => Response)[],
    async receive(request: Request): Promise<Response> {
      const method = String(request.url.split("/").at(-1));
      const fields = (await request.json()) as Post;
      const failure = api.failures.shift();
      if (failure) return failure();
      const refuse = (error: string) => Response.json({ ok: false, error });
      if (request.headers.get("Authorization") !== `Bearer ${secrets.botToken}`) return refuse("invalid_auth");
      if (method === "auth.test") return Response.json({ ok: true, team: "Example" });
      if (api.closed.has(fields.channel)) return refuse("not_in_channel");

      const ts = `2000000000.${String(api.posts.length).padStart(6, "0")}`;
      api.posts.push({ ...fields, method, ts });
      return Response.json({ ok: true, ts, channel: fields.channel.replace(/^U/, "D") });
    },
  };
  return api;
}
