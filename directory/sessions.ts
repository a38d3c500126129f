import { and, eq, gt } from "drizzle-orm";
import type { Me } from "../protocol/access.ts";
import { type Actor, boardsOf, OWNER } from "../protocol/actors.ts";
import { auditEntry } from "../protocol/calls.ts";
import { limits } from "../protocol/limits.ts";
import type { Input } from "../protocol/operations.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";
import { DAY, iso, MINUTE } from "../protocol/time.ts";
import { stageAudit } from "./audit.ts";
import { type Database, type DirectoryContext, newId } from "./context.ts";
import { isWorthNoting } from "./last-use.ts";
import { actorOf, findPerson } from "./people.ts";
import { people, sessions, signInLinks } from "./schema.ts";
import { deriveSecret, hash } from "./secrets.ts";

export function showMe(actor: Actor): Me {
  const { kind, name, role, board = null } = actor;
  return { kind, name, role, board, boards: boardsOf(actor)?.slice() ?? null };
}

export async function findSessionActor(db: Database, secret: string, now: number): Promise<Actor | undefined> {
  const session = await db
    .select({ id: sessions.id, lastUsedAt: sessions.lastUsedAt, person: people })
    .from(sessions)
    .innerJoin(people, eq(people.name, sessions.person))
    .where(and(eq(sessions.hash, hash(secret)), gt(sessions.expiresAt, now)))
    .get();
  if (!session) return undefined;

  const { id, lastUsedAt, person } = session;
  if (isWorthNoting(lastUsedAt, now)) await db.update(sessions).set({ lastUsedAt: now }).where(eq(sessions.id, id));
  return actorOf(person, id);
}

/** Returns the session's id, from which the Worker derives its secret. */
export function stageSession(
  ctx: DirectoryContext,
  whose: { person: string; device: string; linkId: string },
  endsBy = Infinity,
): string {
  const { db, now, secret } = ctx;
  const id = newId();
  const times = { createdAt: now, lastUsedAt: now, expiresAt: Math.min(endsBy, now + limits.sessionDays * DAY) };
  ctx.stage(db.insert(sessions).values({ id, hash: hash(deriveSecret(secret, "session", id)), ...whose, ...times }));
  return id;
}

const managesPeople = (actor: Actor) => actor.role === "admin" && boardsOf(actor) === null;

export async function createSignInLink(ctx: DirectoryContext, input: Input<"createSignInLink">) {
  const person = input.person ?? ctx.actor.person ?? OWNER;
  if (person !== ctx.actor.person && !managesPeople(ctx.actor)) {
    throw refuse("forbidden", "Only an admin can make a sign-in link for someone else.");
  }
  if (!(await findPerson(ctx, person))) throw refuseField("person", `There is no person "${person}"`);

  const id = newId();
  const expiresAt = ctx.now + limits.signInLinkMinutes * MINUTE;
  const link = { id, hash: hash(deriveSecret(ctx.secret, "link", id)), person, createdAt: ctx.now, expiresAt };
  ctx.stage(ctx.db.insert(signInLinks).values(link));
  return { id, expiresAt: iso(expiresAt) };
}

export async function signIn(ctx: DirectoryContext, { code, device }: Input<"signIn">) {
  const { db, now } = ctx;
  const link = await db
    .select({ id: signInLinks.id, person: people })
    .from(signInLinks)
    .innerJoin(people, eq(people.name, signInLinks.person))
    .where(and(eq(signInLinks.hash, hash(code)), gt(signInLinks.expiresAt, now)))
    .get();
  if (!link) {
    throw refuse(
      "unauthenticated",
      "This sign-in link has been used or has expired. Run `signalbox sign-in` for a new one.",
    );
  }
  const id = stageSession(ctx, { person: link.person.name, device, linkId: link.id });
  const actor = actorOf(link.person, id);
  ctx.stage(db.delete(signInLinks).where(eq(signInLinks.id, link.id)));
  stageAudit(ctx, auditEntry(newId(), now, actor, "signIn", { device }));
  return { id, ...showMe(actor) };
}

export async function signOut({ db, actor, stage, revoked }: DirectoryContext) {
  const session = eq(sessions.id, actor.credentialId);
  if (await db.select().from(sessions).where(session).get()) revoked.push(actor.credentialId);
  stage(db.delete(sessions).where(session));
  return null;
}
