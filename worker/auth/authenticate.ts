import type { Context } from "hono";
import { openDatabase } from "../../directory/context.ts";
import { deriveSecret, idInSecret, sameSecret } from "../../directory/secrets.ts";
import { findSessionActor } from "../../directory/sessions.ts";
import { findTokenActor } from "../../directory/tokens.ts";
import { adminSecret } from "../../durable-objects/runtime/bindings.ts";
import { type Actor, ADMIN_SECRET_ID, OWNER } from "../../protocol/actors.ts";
import { refuse } from "../../protocol/refusal.ts";
import type { App } from "../app.ts";
import { readSession } from "./cookie.ts";
import { publicOrigin, requireSameOrigin } from "./origin.ts";
import { findRecentToken } from "./recent-tokens.ts";

const owner: Actor = { kind: "person", name: OWNER, person: OWNER, role: "admin", credentialId: ADMIN_SECRET_ID };

export async function authenticate(c: Context<App>): Promise<Actor> {
  return { ...(await findActor(c)), origin: publicOrigin(c) };
}

async function findActor(c: Context<App>): Promise<Actor> {
  const header = c.req.header("Authorization");
  if (header !== undefined) {
    const actor = await findBearer(c, /^Bearer +(\S+)$/i.exec(header)?.[1] ?? "");
    if (!actor) throw refuse("unauthenticated", "The bearer token is unknown or has been revoked.");
    return actor;
  }

  const cookie = readSession(c);
  const actor = cookie && (await findSessionActor(openDatabase(c.env.DB), cookie, Date.now()));
  if (!actor) throw refuse("unauthenticated", "Sign in, or send a token as `Authorization: Bearer <token>`.");
  requireSameOrigin(c);
  return actor;
}

async function findBearer(c: Context<App>, token: string): Promise<Actor | undefined> {
  const secret = adminSecret(c.env);
  if (sameSecret(token, secret)) return owner;
  if (idInSecret("token", token)) {
    // A revocation closes the sockets that are open then, so none may open after it.
    const isSocket = c.req.header("Upgrade") !== undefined;
    return isSocket ? findTokenActor(openDatabase(c.env.DB), token, Date.now()) : findRecentToken(c.env.DB, token);
  }
  if (idInSecret("session", token)) return findSessionActor(openDatabase(c.env.DB), token, Date.now());
  return findAgent(secret, token);
}

export const runToken = (secret: string, board: string, run: { id: string; fence: number }) =>
  deriveSecret(secret, "run", `${board}.${run.id}.${run.fence}`);

/** A run token is stored nowhere. Its signature is checked here, and its lease by the board on every use. */
function findAgent(secret: string, token: string): Actor | undefined {
  const [board, id, fence] = idInSecret("run", token)?.split(".") ?? [];
  if (!board || !id) return undefined;
  const run = { id, fence: Number(fence) };
  if (!sameSecret(token, runToken(secret, board, run))) return undefined;
  return { kind: "agent", name: "agent", role: "agent", credentialId: `run-${id}`, board, run };
}
