import { lte, sql } from "drizzle-orm";
import { limits } from "../protocol/limits.ts";
import { DAY } from "../protocol/time.ts";
import type { Database } from "./context.ts";
import { auditLog, idempotencyRecords, invitations, loginAnswers, sessions, signInLinks } from "./schema.ts";

/** An invitation stays listed this long after it has expired, to be sent again. */
const EXPIRED_INVITATION_MS = 30 * DAY;

/** Whatever expires is checked against the clock when it is used. An open socket is not, so the ended sessions are returned. */
export async function deleteExpired(db: Database, now: number): Promise<string[]> {
  const [ended] = await db.batch([
    db.delete(sessions).where(lte(sessions.expiresAt, now)).returning({ id: sessions.id }),
    db.delete(signInLinks).where(lte(signInLinks.expiresAt, now)),
    db.delete(loginAnswers).where(lte(loginAnswers.expiresAt, now)),
    db.delete(idempotencyRecords).where(lte(idempotencyRecords.expiresAt, now)),
    db.delete(invitations).where(lte(invitations.expiresAt, now - EXPIRED_INVITATION_MS)),
    db.delete(auditLog).where(lte(auditLog.seq, sql`(select max(seq) from ${auditLog}) - ${limits.auditEntriesKept}`)),
  ]);
  return ended.map(({ id }) => id);
}
