import { type Context, Hono } from "hono";
import { deriveSecret, type SecretKind } from "../directory/secrets.ts";
import { adminSecret } from "../durable-objects/runtime/bindings.ts";
import type { Actor } from "../protocol/actors.ts";
import type { Route } from "../protocol/operation.ts";
import { operations, type Reply, type RoutedName, routes, type StoredReply } from "../protocol/operations.ts";
import { refuse } from "../protocol/refusal.ts";
import type { App } from "./app.ts";
import { authenticate, runToken } from "./auth/authenticate.ts";
import { endSession, startSession } from "./auth/cookie.ts";
import { deviceName } from "./auth/device-name.ts";
import { publicOrigin, refuseCrossOrigin } from "./auth/origin.ts";
import { type Download, serveFile } from "./download.ts";
import { gatherInput, limitBody } from "./input.ts";
import { receiveRawEmail } from "./intake/email/route.ts";
import { perform } from "./perform.ts";

const stranger: Actor = { kind: "person", name: "stranger", role: "viewer", credentialId: "none" };

/** In the fragment, the code reaches no server log, and a chat app's preview cannot use it up. */
const withLink = <Link extends { id: string }>(c: Context<App>, kind: SecretKind, link: Link) => ({
  ...link,
  url: new URL(`/sign-in#${deriveSecret(adminSecret(c.env), kind, link.id)}`, publicOrigin(c)).href,
});

/** Adds the secrets that no store may hold. */
const finishers: { [Name in RoutedName]?: (c: Context<App>, reply: StoredReply<Name>) => Reply<Name> } = {
  claim: (c, lease) =>
    lease && { ...lease, token: runToken(adminSecret(c.env), c.req.param("slug")?.toLowerCase() ?? "", lease) },

  createToken: (c, token) => ({ ...token, token: deriveSecret(adminSecret(c.env), "token", token.id) }),

  createSignInLink: (c, link) => withLink(c, "link", link),
  createInvitation: (c, invitation) => withLink(c, "invitation", invitation),
  renewInvitation: (c, invitation) => withLink(c, "invitation", invitation),

  startLogin: (c, login) => ({ ...login, url: new URL(login.url, publicOrigin(c)).href }),

  signIn(c, session) {
    startSession(c, deriveSecret(adminSecret(c.env), "session", session.id));
    return session;
  },

  signOut(c) {
    endSession(c);
    return null;
  },
};

async function answer(c: Context<App>, name: RoutedName): Promise<Response> {
  const operation = operations[name];
  if (operation.roles === "anyone") refuseCrossOrigin(c);
  const actor = operation.roles === "anyone" ? stranger : await authenticate(c);

  // A replayed sign-in would be a link that works twice.
  const key = c.req.method === "POST" && actor !== stranger ? c.req.header("Idempotency-Key") : undefined;
  const defaults = name === "signIn" && { device: deviceName(c.req.header("User-Agent")) };
  const stored = await perform(c.env, actor, name, { ...defaults, ...(await gatherInput(c, operation)) }, key);
  const finish = finishers[name] as ((c: Context<App>, reply: unknown) => unknown) | undefined;
  const reply = finish ? finish(c, stored) : stored;

  if (reply === null) return c.body(null, 204);
  if (routes[name].raw === "reply") return serveFile(c, reply as Download);
  if (operation.versioned) c.header("ETag", `"${(reply as { revision: number }).revision}"`);
  return c.json(reply as object, routes[name].status ?? 200);
}

const patternOf = ({ path }: Route) => path.replace(/\{(\w+)\}/g, ":$1");

export const api = new Hono<App>();

const byPath = Map.groupBy(Object.keys(routes) as RoutedName[], (name) => patternOf(routes[name]));
for (const [path, names] of byPath) {
  for (const name of names) {
    const { method, maxBytes } = routes[name];
    if (name === "deliverEmail") api.on(method, path, receiveRawEmail);
    else api.on(method, path, limitBody(maxBytes), (c) => answer(c, name));
  }
}
for (const [path, names] of byPath) {
  const allowed = names.map((name) => routes[name].method).join(", ");
  api.all(path, limitBody(), (c) => {
    c.header("Allow", allowed);
    throw refuse("method-not-allowed", `This route takes ${allowed}.`);
  });
}
