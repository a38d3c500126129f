import { lte } from "drizzle-orm";
import type { Database } from "./context.ts";
import { idempotencyRecords, sessions, signInLinks } from "./schema.ts";

/** Only tidies up: each of these is checked against the clock when it is used. */
export async function deleteExpired(db: Database, now: number): Promise<void> {
  await db.batch([
    db.delete(signInLinks).where(lte(signInLinks.expiresAt, now)),
    db.delete(sessions).where(lte(sessions.expiresAt, now)),
    db.delete(idempotencyRecords).where(lte(idempotencyRecords.expiresAt, now)),
  ]);
}
