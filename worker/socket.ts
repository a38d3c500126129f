import type { Context } from "hono";
import * as z from "zod";
import { reach } from "../durable-objects/runtime/dispatch.ts";
import { people, runners } from "../protocol/actors.ts";
import { name, onBoard } from "../protocol/fields.ts";
import { refuse } from "../protocol/refusal.ts";
import { validate } from "../protocol/validate.ts";
import type { App } from "./app.ts";
import { authenticate } from "./auth/authenticate.ts";
import { authorize } from "./auth/authorize.ts";
import { requireBoard } from "./perform.ts";

const Address = z.object({ ...onBoard, runner: name.optional() });

export async function openSocket(c: Context<App>): Promise<Response> {
  const actor = await authenticate(c);
  const { slug, runner } = validate(Address, { ...c.req.query(), ...c.req.param() });
  authorize(actor, { roles: runner === undefined ? people : runners }, slug);
  if (c.req.header("Upgrade")?.toLowerCase() !== "websocket") {
    throw refuse("malformed-request", "This route is a WebSocket. Send `Upgrade: websocket`.");
  }
  await requireBoard(c.env, slug);

  const peer = new URLSearchParams({
    credential: actor.credentialId,
    ...(actor.person && { person: actor.person }),
    ...(runner && { runner }),
  });
  return reach(c.env, `board/${slug}`).fetch(`https://board/?${peer}`, { headers: { Upgrade: "websocket" } });
}
