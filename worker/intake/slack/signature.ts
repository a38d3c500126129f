import { createHmac } from "node:crypto";
import type { Context } from "hono";
import { sameSecret } from "../../../directory/secrets.ts";
import { callerFor } from "../../../durable-objects/runtime/dispatch.ts";
import { signalbox } from "../../../protocol/actors.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { MINUTE, SECOND } from "../../../protocol/time.ts";
import type { App } from "../../app.ts";

const TOLERANCE_MS = 5 * MINUTE;

/** The request's body, if Slack signed it just now. */
export async function readSigned(c: Context<App>): Promise<string> {
  const timestamp = c.req.header("X-Slack-Request-Timestamp");
  const isRecent = Math.abs(Date.now() - Number(timestamp) * SECOND) <= TOLERANCE_MS;
  if (!isRecent) throw refuse("unauthenticated", "X-Slack-Request-Timestamp must be within five minutes of now.");

  const { signingSecret } = await callerFor(c.env, signalbox)("getSlackSecret", {});
  const body = Buffer.from(await c.req.arrayBuffer());
  const expected = `v0=${createHmac("sha256", signingSecret).update(`v0:${timestamp}:`).update(body).digest("hex")}`;
  if (sameSecret(c.req.header("X-Slack-Signature") ?? "", expected)) return body.toString();
  throw refuse(
    "unauthenticated",
    "X-Slack-Signature does not match. Replace the app's secrets under Workspace, Slack.",
  );
}
