import { and, eq } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import type { Context } from "../../runtime/context.ts";
import { keepNewest } from "../../runtime/sql.ts";
import { isListed } from "./route.ts";
import { getMessageRules } from "./rules.ts";
import { askers, type MessageRow } from "./schema.ts";
import { listeners, type News } from "./sources.ts";

/** What an agent writes goes to no stranger, even one whose message was accepted. */
export function rememberAsker(ctx: Context, message: MessageRow, news: Omit<News, "sender" | "replyTo">): void {
  const { trusted, source, sender, replyTo } = message;
  if (!trusted || !replyTo) return;
  ctx.db
    .insert(askers)
    .values({ board: news.board, ticketId: news.ticketId, source, sender, replyTo })
    .onConflictDoUpdate({ target: [askers.board, askers.ticketId, askers.source], set: { sender, replyTo } })
    .run();
  keepNewest(ctx.db, askers, limits.threadKeysKept);
  listeners[source]?.(ctx, { ...news, sender, replyTo });
}

/** Its reply is never null, so that an outcome which arrives twice is known, and told once. */
export function hearOfOutcome(ctx: Context, { slug, outcome }: Input<"hearOfOutcome">) {
  const rules = getMessageRules(ctx, { slug });
  const told = ctx.db
    .select()
    .from(askers)
    .where(and(eq(askers.board, slug), eq(askers.ticketId, outcome.ticketId)))
    .all()
    .filter(({ source, sender }) => isListed(rules, source, sender));
  for (const { source, sender, replyTo } of told)
    listeners[source]?.(ctx, { ...outcome, board: slug, sender, replyTo });
  return { told: told.length };
}
