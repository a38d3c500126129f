import { eq } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { iso } from "../../../protocol/time.ts";
import type { Traffic } from "../../../protocol/traffic.ts";
import { shorten } from "../../../protocol/words.ts";
import type { Context } from "../../runtime/context.ts";
import { messageTraffic } from "./schema.ts";

type Source = typeof messageTraffic.$inferSelect.source;

export function readTraffic({ db }: Context, source: Source): Traffic {
  const row = db.select().from(messageTraffic).where(eq(messageTraffic.source, source)).get();
  return { lastDelivery: row?.lastDelivery ?? null, lastError: row?.lastError ?? null };
}

export function noteTraffic({ db, now }: Context, source: Source, field: keyof Traffic, what: string): null {
  const set = { [field]: { at: iso(now), what: shorten(what, limits.reasonChars) } };
  db.insert(messageTraffic)
    .values({ source, ...set })
    .onConflictDoUpdate({ target: messageTraffic.source, set })
    .run();
  return null;
}
