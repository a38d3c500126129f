/** GitHub's webhook. It only says where to look, so a delivery that is lost, late or repeated changes no outcome. */
import type { Context } from "hono";
import * as z from "zod";
import { sameSecret } from "../../directory/secrets.ts";
import { callerFor } from "../../durable-objects/runtime/dispatch.ts";
import { signAsGitHub } from "../../durable-objects/runtime/webhooks.ts";
import { signalbox } from "../../protocol/actors.ts";
import { commit, id } from "../../protocol/fields.ts";
import { refuse } from "../../protocol/refusal.ts";
import { validate } from "../../protocol/validate.ts";
import type { App } from "../app.ts";
import { requireBoard } from "../perform.ts";

const Delivery = z.object({
  pull_request: z.object({ number: id }).optional(),
  issue: z.object({ number: id, pull_request: z.unknown().optional() }).optional(),
  check_run: z.object({ head_sha: commit }).optional(),
  deployment: z.object({ sha: commit }).optional(),
  sha: commit.optional(),
});

export async function receiveFromGitHub(c: Context<App, "/:slug">): Promise<Response> {
  const slug = c.req.param("slug");
  await requireBoard(c.env, slug);
  const call = callerFor(c.env, signalbox);
  const { secret } = await call("getGitHubWebhook", { slug });
  const body = Buffer.from(await c.req.arrayBuffer());
  if (!sameSecret(c.req.header("X-Hub-Signature-256") ?? "", signAsGitHub(secret, body))) {
    throw refuse("unauthenticated", "X-Hub-Signature-256 does not match. The board's GitHub settings have the secret.");
  }

  const { pull_request, issue, check_run, deployment, sha } = validate(Delivery, payloadOf(body.toString()));
  await call("hearFromGitHub", {
    slug,
    number: pull_request?.number,
    issue: issue?.pull_request ? undefined : issue?.number,
    commit: check_run?.head_sha ?? deployment?.sha ?? sha,
  });
  return c.body(null, 204);
}

/** Unless told otherwise, GitHub wraps the JSON in a form. */
function payloadOf(body: string): object {
  try {
    return JSON.parse(body.startsWith("payload=") ? String(new URLSearchParams(body).get("payload")) : body);
  } catch {
    throw refuse("malformed-request", "The delivery is not JSON.");
  }
}
