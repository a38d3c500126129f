/**
 * Whoever made a token or an invitation has seen its secret, so it ends when they stop being an admin. A runner's token
 * and an ingest token are spared and marked instead: ending those would stop the work, or the alerts, and tell nobody.
 */
import { and, eq, inArray, isNull, not } from "drizzle-orm";
import { PersonRole } from "../protocol/actors.ts";
import type { Departure } from "../protocol/people.ts";
import type { DirectoryContext } from "./context.ts";
import { invitations, tokens } from "./schema.ts";
import { showToken } from "./tokens.ts";

export const noDeparture: Departure = { revokedTokens: [], orphanedTokens: [], revokedInvitations: [] };

export async function stageDeparture(ctx: DirectoryContext, name: string): Promise<Departure> {
  const { db, now } = ctx;
  const actsAsPerson = inArray(tokens.role, PersonRole.options);
  const toRevoke = and(eq(tokens.createdBy, name), actsAsPerson);
  const toOrphan = and(eq(tokens.createdBy, name), not(actsAsPerson), isNull(tokens.orphanedAt));
  const invitedByThem = eq(invitations.invitedBy, name);
  const [revoked, orphaned, invited] = await Promise.all([
    db.select().from(tokens).where(toRevoke).orderBy(tokens.name),
    db.select().from(tokens).where(toOrphan).orderBy(tokens.name),
    db.select().from(invitations).where(invitedByThem).orderBy(invitations.name),
  ]);

  ctx.stage(
    db.delete(tokens).where(toRevoke),
    db.update(tokens).set({ orphanedAt: now }).where(toOrphan),
    db.delete(invitations).where(invitedByThem),
  );
  ctx.revoked.push(...revoked.map(({ id }) => id));
  const revokedInvitations = invited.map((invitation) => invitation.name);
  Object.assign(ctx.forAudit, { revokedTokens: revoked.map((token) => token.name), revokedInvitations });
  return {
    revokedTokens: revoked.map(showToken),
    orphanedTokens: orphaned.map((token) => showToken({ ...token, orphanedAt: now })),
    revokedInvitations,
  };
}
