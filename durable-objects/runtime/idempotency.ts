import { and, eq, gt, lte, sql } from "drizzle-orm";
import { IDEMPOTENCY_MS, type Idempotency } from "../../protocol/calls.ts";
import type { Context } from "./context.ts";
import { idempotencyRecords as records } from "./schema.ts";

export function findRecord({ db, now }: Context, { key }: Idempotency) {
  return db
    .select()
    .from(records)
    .where(and(eq(records.key, key), gt(records.expiresAt, now)))
    .get();
}

export function keepRecord({ db, now }: Context, { key, digest }: Idempotency, reply: unknown): void {
  // Each new record clears up to two of the oldest, which bounds the table with no index and no alarm.
  const oldest = sql`rowid in (select rowid from ${records} order by rowid limit 2)`;
  db.delete(records)
    .where(and(oldest, lte(records.expiresAt, now)))
    .run();

  const record = { digest, reply: reply ?? sql`'null'`, expiresAt: now + IDEMPOTENCY_MS };
  db.insert(records)
    .values({ key, ...record })
    .onConflictDoUpdate({ target: records.key, set: record })
    .run();
}
