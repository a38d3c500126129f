import { and, eq, gt } from "drizzle-orm";
import type { Me } from "../protocol/access.ts";
import { type Actor, boardsOf } from "../protocol/actors.ts";
import { auditEntry } from "../protocol/calls.ts";
import { limits } from "../protocol/limits.ts";
import type { Input } from "../protocol/operations.ts";
import { refuse } from "../protocol/refusal.ts";
import { DAY, iso, MINUTE } from "../protocol/time.ts";
import { stageAudit } from "./audit.ts";
import { type Database, type DirectoryContext, newId } from "./context.ts";
import { endSession, sessionsOf } from "./devices.ts";
import { acceptInvitation } from "./invitations.ts";
import { isWorthNoting } from "./last-use.ts";
import { accessBehind, pairingEndsBy } from "./pairing.ts";
import { actorOf, personInQuestion } from "./people.ts";
import { people, sessions, signInLinks } from "./schema.ts";
import { deriveSecret, hash, idInSecret } from "./secrets.ts";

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
export async function stageSession(
  ctx: DirectoryContext,
  whose: { person: string; device: string; linkId: string; accessEndsAt: number | null },
  endsBy = pairingEndsBy(whose.accessEndsAt),
): Promise<string> {
  const { db, now, secret } = ctx;
  for (const { id } of (await sessionsOf(ctx, whose.person)).slice(limits.devicesPerPerson - 1)) endSession(ctx, id);

  const id = newId();
  const times = { createdAt: now, lastUsedAt: now, expiresAt: Math.min(endsBy, now + limits.sessionDays * DAY) };
  ctx.stage(db.insert(sessions).values({ id, hash: hash(deriveSecret(secret, "session", id)), ...whose, ...times }));
  return id;
}

export async function createSignInLink(ctx: DirectoryContext, input: Input<"createSignInLink">) {
  const person = await personInQuestion(ctx, input.person);
  const id = newId();
  const expiresAt = ctx.now + limits.signInLinkMinutes * MINUTE;
  const link = { id, hash: hash(deriveSecret(ctx.secret, "link", id)), person, createdAt: ctx.now, expiresAt };
  ctx.stage(ctx.db.insert(signInLinks).values({ ...link, accessEndsAt: await accessBehind(ctx, person) }));
  return { id, expiresAt: iso(expiresAt) };
}

async function redeemLink(ctx: DirectoryContext, code: string) {
  const { db, now } = ctx;
  const link = await db
    .select({ id: signInLinks.id, accessEndsAt: signInLinks.accessEndsAt, person: people })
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
  ctx.stage(db.delete(signInLinks).where(eq(signInLinks.id, link.id)));
  return link;
}

async function redeemInvitation(ctx: DirectoryContext, code: string) {
  const accepted = await acceptInvitation(ctx, { code });
  if (accepted) return { ...accepted, accessEndsAt: null };
  throw refuse("unauthenticated", "This invitation has been used, replaced or revoked. Ask an admin for a new link.");
}

export async function signIn(ctx: DirectoryContext, { code, device }: Input<"signIn">) {
  const {
    id: linkId,
    person,
    accessEndsAt,
  } = await (idInSecret("invitation", code) ? redeemInvitation : redeemLink)(ctx, code);
  const id = await stageSession(ctx, { person: person.name, device, linkId, accessEndsAt });
  const actor = actorOf(person, id);
  stageAudit(ctx, auditEntry(newId(), ctx.now, actor, "signIn", { device, ...ctx.forAudit }));
  return { id, ...showMe(actor) };
}

export async function signOut(ctx: DirectoryContext) {
  const { credentialId } = ctx.actor;
  if (await ctx.db.$count(sessions, eq(sessions.id, credentialId))) endSession(ctx, credentialId);
  return null;
}
