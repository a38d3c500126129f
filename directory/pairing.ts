/**
 * A device that is paired from a session of Cloudflare Access never meets Access itself. It lasts `accessGraceDays` past
 * the end of its person's newest assertion, so it stays signed in for as long as they go on passing Access anywhere.
 */
import { and, eq, gt, lt, sql } from "drizzle-orm";
import { limits } from "../protocol/limits.ts";
import { DAY } from "../protocol/time.ts";
import type { DirectoryContext } from "./context.ts";
import { sessions } from "./schema.ts";

const GRACE_MS = limits.accessGraceDays * DAY;

export const pairingEndsBy = (accessEndsAt: number | null) => (accessEndsAt ?? Infinity) + GRACE_MS;

/** What a device that the actor pairs for `person` inherits. An admin who lets someone else in vouches for them instead. */
export async function accessBehind({ db, actor }: DirectoryContext, person: string): Promise<number | null> {
  const isTheirs = and(eq(sessions.id, actor.credentialId), eq(sessions.person, person));
  return (await db.select().from(sessions).where(isTheirs).get())?.accessEndsAt ?? null;
}

export function prolongPairings({ db, now, stage }: DirectoryContext, person: string, accessEndsAt: number): void {
  // A session that Access began itself ends with its assertion.
  const isPaired = gt(sessions.expiresAt, sessions.accessEndsAt);
  const isBehind = and(gt(sessions.expiresAt, now), lt(sessions.accessEndsAt, accessEndsAt));
  const expiresAt = sql`min(${sessions.createdAt} + ${limits.sessionDays * DAY}, ${pairingEndsBy(accessEndsAt)})`;
  stage(
    db
      .update(sessions)
      .set({ accessEndsAt, expiresAt })
      .where(and(eq(sessions.person, person), isPaired, isBehind)),
  );
}
