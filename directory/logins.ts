/**
 * Anyone may start a login, so starting one stores nothing: its id carries the request, and its secret and its code are
 * derived from the id. Only a signed-in person's answer is a row. A stranger can thus neither fill the table nor crowd
 * a real login out of it. A forged id has no code that anybody knows, so it cannot be approved.
 */
import { Buffer } from "node:buffer";
import { eq } from "drizzle-orm";
import { auditEntry } from "../protocol/calls.ts";
import { limits } from "../protocol/limits.ts";
import type { Login } from "../protocol/logins.ts";
import type { Input } from "../protocol/operations.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";
import { iso, MINUTE } from "../protocol/time.ts";
import { stageAudit } from "./audit.ts";
import { type DirectoryContext, newId } from "./context.ts";
import { accessBehind } from "./pairing.ts";
import { actorOf } from "./people.ts";
import { loginAnswers, people } from "./schema.ts";
import { deriveSecret, hash, sameSecret } from "./secrets.ts";
import { stageSession } from "./sessions.ts";

/** With no vowels they spell nothing, and none looks like a digit. */
const CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ";
const LIFE_MS = limits.loginMinutes * MINUTE;
/** Two Workers' clocks may differ a little. */
const SKEW_MS = MINUTE;
const AGAIN = "Run `signalbox login` again.";

function codeOf({ secret }: DirectoryContext, id: string): string {
  const digits = hash(deriveSecret(secret, "login", id)).slice(0, 32);
  return digits.replace(/.{4}/g, (four) => CODE_LETTERS.charAt(Number.parseInt(four, 16) % CODE_LETTERS.length));
}

async function readLogin({ db, now }: DirectoryContext, id: string) {
  const [, expiry = "", device = ""] = /^[0-9a-f]{20}-([0-9a-z]{1,10})-([\w-]+)$/.exec(id) ?? [];
  const expiresAt = Number.parseInt(expiry, 36);
  if (!device || expiresAt > now + LIFE_MS + SKEW_MS) {
    throw refuse("not-found", "There is no such login. Open the whole link that the terminal shows.");
  }
  const answer = await db
    .select({ state: loginAnswers.state, accessEndsAt: loginAnswers.accessEndsAt, person: people })
    .from(loginAnswers)
    .innerJoin(people, eq(people.name, loginAnswers.person))
    .where(eq(loginAnswers.id, id))
    .get();
  const answered = answer?.state === "collected" ? "approved" : answer?.state;
  const login: Login = {
    id,
    device: Buffer.from(device, "base64url").toString(),
    state: expiresAt <= now ? "expired" : (answered ?? "pending"),
    expiresAt: iso(expiresAt),
  };
  return { login, answer };
}

export async function startLogin(ctx: DirectoryContext, { device }: Input<"startLogin">) {
  const expiresAt = ctx.now + LIFE_MS;
  const id = [newId(), expiresAt.toString(36), Buffer.from(device).toString("base64url")].join("-");
  return {
    id,
    device,
    state: "pending" as const,
    expiresAt: iso(expiresAt),
    url: `/login/${id}`,
    code: codeOf(ctx, id).replace(/^.{4}/, "$&-"),
    secret: deriveSecret(ctx.secret, "login", id),
    intervalSeconds: 2,
  };
}

export const getLogin = async (ctx: DirectoryContext, { id }: Input<"getLogin">) => (await readLogin(ctx, id)).login;

export async function decideLogin(ctx: DirectoryContext, { id, decision, code }: Input<"decideLogin">) {
  const { person } = ctx.actor;
  if (!person) throw refuse("forbidden", "A token stands for no person. Answer in a browser that is signed in.");
  const { login } = await readLogin(ctx, id);
  if (login.state !== "pending") throw refuse("conflict", `This login is already ${login.state}. ${AGAIN}`);
  if (decision === "approved" && !sameSecret(code.toUpperCase().replace(/[\s\p{Pd}]/gu, ""), codeOf(ctx, id))) {
    throw refuseField("code", "This is not the code that the terminal shows");
  }
  const times = { expiresAt: Date.parse(login.expiresAt), accessEndsAt: await accessBehind(ctx, person) };
  ctx.stage(ctx.db.insert(loginAnswers).values({ id, person, state: decision, ...times }));
  return { ...login, state: decision };
}

/** A stranger's call leaves no idempotency record, so this reply may hold the token itself. */
export async function collectLogin(ctx: DirectoryContext, { id, secret }: Input<"collectLogin">) {
  if (!sameSecret(secret, deriveSecret(ctx.secret, "login", id))) {
    throw refuse("unauthenticated", `This is not the login's secret. ${AGAIN}`);
  }
  const { login, answer } = await readLogin(ctx, id);
  if (login.state !== "approved" || !answer) return { ...login, token: null };
  if (answer.state === "collected") throw refuse("conflict", `This login has been used. ${AGAIN}`);

  const { device } = login;
  const { person, accessEndsAt } = answer;
  const sessionId = await stageSession(ctx, { person: person.name, device, linkId: id, accessEndsAt });
  ctx.stage(ctx.db.update(loginAnswers).set({ state: "collected" }).where(eq(loginAnswers.id, id)));
  stageAudit(ctx, auditEntry(newId(), ctx.now, actorOf(person, sessionId), "signIn", { device }));
  return { ...login, token: deriveSecret(ctx.secret, "session", sessionId) };
}
