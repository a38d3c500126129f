/** What runners say of the default branch, and which tickets' changes it still lacks. */
import { desc, eq, isNotNull } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { requireRun } from "../ledger/queries.ts";
import { findTicket } from "../tickets/read.ts";
import { tickets } from "../tickets/schema.ts";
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
export function reportBase(ctx: BoardContext, { previous, head, commits, merged }: Input<"reportBase">): null {
  for (const { ticketId, commit } of merged) {
    if (findTicket(ctx, ticketId)?.unmergedCommit !== commit) continue;
    setUnmerged(ctx, ticketId, null);
    appendEvent(ctx, "change.merged", ticketId, { commit });
  }

  const known = headOf(ctx);
  if (known !== previous || known === head) return null;
  ctx.db.insert(base).values({ id: 1, head }).onConflictDoUpdate({ target: base.id, set: { head } }).run();
  // The history from before the board is not news.
  if (known !== null) appendEvent(ctx, "base.moved", null, { head, commits });
  return null;
}

export function noteChange(ctx: BoardContext, { data }: FreshEvent<"run.ended">): void {
  const { ticketId, change } = requireRun(ctx, data.runId);
  if (ticketId !== null && change) setUnmerged(ctx, ticketId, change.commits > 0 ? change.commit : null);
}

function setUnmerged({ db }: BoardContext, ticketId: number, unmergedCommit: string | null): void {
  db.update(tickets).set({ unmergedCommit }).where(eq(tickets.id, ticketId)).run();
}
