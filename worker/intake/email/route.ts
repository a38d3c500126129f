/** Mail that a server of one's own hands over. */
import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { callerFor } from "../../../durable-objects/runtime/dispatch.ts";
import { signalbox } from "../../../protocol/actors.ts";
import { emailOperations } from "../../../protocol/email.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { validate } from "../../../protocol/validate.ts";
import type { App } from "../../app.ts";
import { authenticate } from "../../auth/authenticate.ts";
import { authorize } from "../../auth/authorize.ts";
import { receiveEmail, refuseOversized } from "./receive.ts";

const { deliverEmail } = emailOperations;

export async function receiveRawEmail(c: Context<App>): Promise<Response> {
  const actor = await authenticate(c);
  authorize(actor, deliverEmail);
  const call = callerFor(c.env, signalbox);
  // Not as middleware, so that only a sender with a token can leave an error on the setup screen.
  await bodyLimit({ maxSize: deliverEmail.route.maxBytes, onError: () => refuseOversized(call) })(c, async () => {});
  if (/^multipart\/form-data/i.test(c.req.header("Content-Type") ?? "")) {
    throw refuse(
      "malformed-request",
      "Send the message itself as the body, as curl --data-binary does, and not a form.",
    );
  }

  const fields = { to: c.req.query("to"), content: new Uint8Array(await c.req.arrayBuffer()) };
  const { to, content } = validate(deliverEmail.input, fields);
  const { receipt } = await receiveEmail(call, { raw: content, to, way: { tokenId: actor.credentialId } });
  const { id, state, reason, isRepeat } = receipt;
  return c.json({ id, state, reason, isRepeat });
}
