import { and, eq, gt } from "drizzle-orm";
import type { Me } from "../protocol/access.ts";
import { type Actor, OWNER } from "../protocol/actors.ts";
import { auditEntry } from "../protocol/calls.ts";
import { limits } from "../protocol/limits.ts";
import type { Input } from "../protocol/operations.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";
import { DAY, iso, MINUTE } from "../protocol/time.ts";
import { stageAudit } from "./audit.ts";
import { type Database, type DirectoryContext, newId } from "./context.ts";
import { findPerson } from "./people.ts";
import { people, sessions, signInLinks } from "./schema.ts";
import { deriveSecret, hash } from "./secrets.ts";

export const showMe = ({ kind, name, role, board }: Actor): Me => ({ kind, name, role, board: board ?? null });

const actorOf = (person: typeof people.$inferSelect, credentialId: string): Actor => ({
  kind: "person",
  name: person.name,
  role: person.role,
  credentialId,
});

function findHolder(db: Database, table: typeof sessions | typeof signInLinks, secret: string, now: number) {
  return db
    .select({ id: table.id, person: people })
    .from(table)
    .innerJoin(people, eq(people.name, table.person))
    .where(and(eq(table.hash, hash(secret)), gt(table.expiresAt, now)))
    .get();
}

export async function findSessionActor(db: Database, secret: string, now: number): Promise<Actor | undefined> {
  const session = await findHolder(db, sessions, secret, now);
  return session && actorOf(session.person, session.id);
}

/** The person behind the credential. A token has only a name, which anyone might share, so it stands for no person. */
async function ownPerson({ db, actor }: DirectoryContext): Promise<string | undefined> {
  const session = await db.select().from(sessions).where(eq(sessions.id, actor.credentialId)).get();
  return session?.person ?? (actor.role === "admin" ? OWNER : undefined);
}

export async function createSignInLink(ctx: DirectoryContext, input: Input<"createSignInLink">) {
  const own = await ownPerson(ctx);
  const person = input.person ?? own;
  if (person === undefined || (person !== own && ctx.actor.role !== "admin")) {
    throw refuse("forbidden", "Only an admin can make a sign-in link for someone else.");
  }
  if (!(await findPerson(ctx, person))) throw refuseField("person", `There is no person "${person}"`);

  const id = newId();
  const expiresAt = ctx.now + limits.signInLinkMinutes * MINUTE;
  const link = { id, hash: hash(deriveSecret(ctx.secret, "link", id)), person, createdAt: ctx.now, expiresAt };
  ctx.stage(ctx.db.insert(signInLinks).values(link));
  return { id, expiresAt: iso(expiresAt) };
}

export async function signIn(ctx: DirectoryContext, { code }: Input<"signIn">) {
  const { db, now } = ctx;
  const link = await findHolder(db, signInLinks, code, now);
  if (!link) {
    throw refuse(
      "unauthenticated",
      "This sign-in link has been used or has expired. Run `signalbox sign-in` for a new one.",
    );
  }
  const id = newId();
  const actor = actorOf(link.person, id);
  const session = { id, hash: hash(deriveSecret(ctx.secret, "session", id)), person: actor.name, linkId: link.id };
  ctx.stage(
    db.insert(sessions).values({ ...session, createdAt: now, expiresAt: now + limits.sessionDays * DAY }),
    db.delete(signInLinks).where(eq(signInLinks.id, link.id)),
  );
  stageAudit(ctx, auditEntry(newId(), now, actor, "signIn", { linkId: link.id }));
  return { id, ...showMe(actor) };
}

export async function signOut({ db, actor, stage, revoked }: DirectoryContext) {
  const session = eq(sessions.id, actor.credentialId);
  if (await db.select().from(sessions).where(session).get()) revoked.push(actor.credentialId);
  stage(db.delete(sessions).where(session));
  return null;
}
