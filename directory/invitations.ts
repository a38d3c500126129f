import { eq, gt } from "drizzle-orm";
import { limits } from "../protocol/limits.ts";
import type { Input } from "../protocol/operations.ts";
import { toPage } from "../protocol/paging.ts";
import type { Invitation } from "../protocol/people.ts";
import { refuse } from "../protocol/refusal.ts";
import { DAY, iso } from "../protocol/time.ts";
import { type DirectoryContext, newId } from "./context.ts";
import { newcomer, showPerson } from "./people.ts";
import { invitations, people } from "./schema.ts";
import { deriveSecret, hash } from "./secrets.ts";
import { personBehind } from "./tokens.ts";

function show(
  { id, hash: _, invitedBy, expiresAt, ...person }: typeof invitations.$inferSelect,
  now: number,
): Invitation {
  const state = expiresAt > now ? "pending" : "expired";
  return { ...showPerson(person), id, state, invitedBy, expiresAt: iso(expiresAt) };
}

async function newLink(ctx: DirectoryContext) {
  const id = newId();
  const expiresAt = ctx.now + limits.invitationDays * DAY;
  return { id, hash: hash(deriveSecret(ctx.secret, "invitation", id)), invitedBy: await personBehind(ctx), expiresAt };
}

async function requireInvitation({ db }: DirectoryContext, name: string) {
  const invitation = await db.select().from(invitations).where(eq(invitations.name, name)).get();
  if (!invitation) throw refuse("not-found", `There is no invitation for "${name}". It may have been accepted.`);
  return invitation;
}

export async function listInvitations({ db, now }: DirectoryContext, input: Input<"listInvitations">) {
  const rows = await db
    .select()
    .from(invitations)
    .where(gt(invitations.name, input.cursor ?? ""))
    .orderBy(invitations.name)
    .limit(input.limit + 1);
  return toPage(
    rows,
    input,
    (row) => row.name,
    (row) => show(row, now),
  );
}

export async function createInvitation(ctx: DirectoryContext, input: Input<"createInvitation">) {
  const invitation = { ...(await newcomer(ctx, input)), ...(await newLink(ctx)) };
  ctx.stage(ctx.db.insert(invitations).values(invitation));
  return show(invitation, ctx.now);
}

export async function renewInvitation(ctx: DirectoryContext, { name }: Input<"renewInvitation">) {
  const invitation = await requireInvitation(ctx, name);
  const link = await newLink(ctx);
  ctx.stage(ctx.db.update(invitations).set(link).where(eq(invitations.name, name)));
  return show({ ...invitation, ...link }, ctx.now);
}

export async function revokeInvitation(ctx: DirectoryContext, { name }: Input<"revokeInvitation">) {
  await requireInvitation(ctx, name);
  ctx.stage(ctx.db.delete(invitations).where(eq(invitations.name, name)));
  return null;
}

/** Uses an invitation up, if there is one, and adds its person. Its link's code proves whose it is, as does its address. */
export async function acceptInvitation(ctx: DirectoryContext, proof: { code: string } | { email: string }) {
  const { db, now } = ctx;
  const match = "code" in proof ? eq(invitations.hash, hash(proof.code)) : eq(invitations.email, proof.email);
  const invitation = await db.select().from(invitations).where(match).get();
  if (!invitation) return undefined;
  const { id, hash: _, invitedBy, expiresAt, ...details } = invitation;
  if (expiresAt <= now) throw refuse("unauthenticated", `This invitation has expired. Ask ${invitedBy} to resend it.`);

  const person = { ...details, createdAt: now };
  ctx.stage(db.insert(people).values(person), db.delete(invitations).where(eq(invitations.name, person.name)));
  ctx.forAudit.invitedBy = invitedBy;
  return { id, person };
}
