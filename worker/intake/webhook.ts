/** An automation's webhook. It takes a Standard Webhooks signature or GitHub's, and nothing unsigned. */
import type { Context } from "hono";
import { hash, sameSecret } from "../../directory/secrets.ts";
import { callerFor, dispatch } from "../../durable-objects/runtime/dispatch.ts";
import { signAsGitHub, signWebhook } from "../../durable-objects/runtime/webhooks.ts";
import { type Actor, signalbox } from "../../protocol/actors.ts";
import { refuse, unwrap } from "../../protocol/refusal.ts";
import { MINUTE, SECOND } from "../../protocol/time.ts";
import type { App } from "../app.ts";
import { requireBoard } from "../perform.ts";

const TOLERANCE_MS = 5 * MINUTE;
const sender: Actor = { ...signalbox, kind: "integration", name: "webhook" };

export async function receiveHook(c: Context<App, "/:slug/:id">): Promise<Response> {
  const { slug, id } = c.req.param();
  await requireBoard(c.env, slug);
  const { secret } = await callerFor(c.env, signalbox)("getWebhook", { slug, id });
  const body = Buffer.from(await c.req.arrayBuffer());
  const key = hash(JSON.stringify([id, deliveryOf(c, secret, body)]));

  const payload = body.toString().replaceAll("\0", "");
  const result = await dispatch(c.env, "hearOfWebhook", { slug, id, payload }, sender, { key, digest: key });
  return c.json(unwrap(result) as object, 202);
}

/** Checks the signature, and returns what a repeat of this delivery would have in common with it. */
function deliveryOf(c: Context, secret: string, body: Buffer): string {
  const unsigned = (why: string) => refuse("unauthenticated", `${why} The automation's page has its secret.`);

  // GitHub signs neither a time nor its delivery's id, so only the body tells a replay from news.
  const fromGitHub = c.req.header("X-Hub-Signature-256");
  if (fromGitHub !== undefined) {
    if (sameSecret(fromGitHub, signAsGitHub(secret, body))) return fromGitHub;
    throw unsigned("X-Hub-Signature-256 does not match.");
  }

  const [id, timestamp, signatures] = ["id", "timestamp", "signature"].map((name) => c.req.header(`webhook-${name}`));
  if (!id || !timestamp || !signatures) {
    throw unsigned(
      "Sign the request with webhook-id, webhook-timestamp and webhook-signature, or X-Hub-Signature-256.",
    );
  }
  const expected = signWebhook(secret, id, timestamp, body);
  if (!signatures.split(" ").some((each) => sameSecret(each, expected)))
    throw unsigned("webhook-signature does not match.");
  if (Math.abs(Date.now() - Number(timestamp) * SECOND) <= TOLERANCE_MS) return id;
  throw refuse("unauthenticated", "webhook-timestamp must be in seconds, and within five minutes of now.");
}
