/** What runners say of the default branch, and which tickets' changes it still lacks. */
import { desc, isNotNull } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { tickets } from "../tickets/schema.ts";
import { noteMerged } from "./lifecycle.ts";
import { unmergedOn } from "./queries.ts";
import { base } from "./schema.ts";

const headOf = ({ db }: BoardContext) => db.select().from(base).get()?.head ?? null;

export function getBase(ctx: BoardContext): Reply<"getBase"> {
  const newest = ctx.db
    .select({ ticketId: tickets.id, commit: tickets.unmergedCommit })
    .from(tickets)
    .where(isNotNull(tickets.unmergedCommit))
    .orderBy(desc(tickets.id))
    .limit(limits.pageItems);
  return { head: headOf(ctx), unmerged: newest.all() as Reply<"getBase">["unmerged"] };
}

/** A compare-and-swap, so that each commit is news once, however many runners see it. */
export function reportBase(ctx: LedgerContext, { previous, head, commits, merged }: Input<"reportBase">): null {
  for (const { ticketId, commit } of merged) {
    const change = unmergedOn(ctx, ticketId);
    // One that is being merged is told of by whoever merges it.
    if (change?.state === "open" && change.head === commit) noteMerged(ctx, change, head);
  }

  const known = headOf(ctx);
  if (known !== previous || known === head) return null;
  ctx.db.insert(base).values({ id: 1, head }).onConflictDoUpdate({ target: base.id, set: { head } }).run();
  // The history from before the board is not news.
  if (known !== null) appendEvent(ctx, "base.moved", null, { head, commits });
  return null;
}
