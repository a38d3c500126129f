import { eq } from "drizzle-orm";
import { auditEntry } from "../protocol/calls.ts";
import type { Input } from "../protocol/operations.ts";
import { refuse } from "../protocol/refusal.ts";
import { stageAudit } from "./audit.ts";
import { type DirectoryContext, newId } from "./context.ts";
import { acceptInvitation } from "./invitations.ts";
import { prolongPairings } from "./pairing.ts";
import { actorOf } from "./people.ts";
import { people, sessions } from "./schema.ts";
import { deriveSecret, hash } from "./secrets.ts";
import { stageSession } from "./sessions.ts";

const DEVICE = "Cloudflare Access";

/** One proof has one session, however often it is shown. */
export async function signInByEmail(ctx: DirectoryContext, { email, proof, expiresAt }: Input<"signInByEmail">) {
  const { db, now } = ctx;
  const known = await db.select().from(people).where(eq(people.email, email)).get();
  const person = known ?? (await acceptInvitation(ctx, { email }))?.person;
  if (!person) throw refuse("forbidden", `Nobody here has the address ${email}. An admin can add it under People.`);

  // Under another admin secret, an earlier session's secret could not be derived again.
  const linkId = hash(deriveSecret(ctx.secret, "link", `${proof}.${person.name}`));
  const earlier = await db.select().from(sessions).where(eq(sessions.linkId, linkId)).get();
  if (earlier) return { id: earlier.id };

  const accessEndsAt = Date.parse(expiresAt);
  prolongPairings(ctx, person.name, accessEndsAt);
  const id = await stageSession(ctx, { person: person.name, device: DEVICE, linkId, accessEndsAt }, accessEndsAt);
  stageAudit(ctx, auditEntry(newId(), now, actorOf(person, id), "signIn", { device: DEVICE, ...ctx.forAudit }));
  return { id };
}
