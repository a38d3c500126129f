import { and, lte, sql } from "drizzle-orm";
import { IDEMPOTENCY_MS, type Idempotency } from "../../protocol/calls.ts";
import type { Context } from "./context.ts";
import { given, prepared, rowsBy } from "./prepared.ts";
import { idempotencyRecords as records } from "./schema.ts";

const byKey = rowsBy(records, records.key);

export const findRecord = (ctx: Context, { key }: Idempotency) =>
  byKey(ctx, key).find(({ expiresAt }) => expiresAt > ctx.now);

/** Each new record clears up to two of the oldest, which bounds the table with no index and no alarm. */
const clearing = prepared((db) => {
  const oldest = sql`rowid in (select rowid from ${records} order by rowid limit 2)`;
  return db.delete(records).where(and(oldest, lte(records.expiresAt, given("now"))));
});

const keeping = prepared((db) =>
  db
    .insert(records)
    .values({ key: given("key"), digest: given("digest"), reply: given("reply"), expiresAt: given("expiresAt") })
    .onConflictDoUpdate({
      target: records.key,
      set: { digest: sql`excluded.digest`, reply: sql`excluded.reply`, expiresAt: sql`excluded.expires_at` },
    }),
);

export function keepRecord(ctx: Context, { key, digest }: Idempotency, reply: unknown): void {
  clearing(ctx).run({ now: ctx.now });
  keeping(ctx).run({ key, digest, reply: reply ?? null, expiresAt: ctx.now + IDEMPOTENCY_MS });
}
