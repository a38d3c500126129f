import { count, eq, min } from "drizzle-orm";
import type { BoardInbox, InboxItem } from "../../../protocol/inbox.ts";
import { limits } from "../../../protocol/limits.ts";
import { iso } from "../../../protocol/time.ts";
import { plural } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { tickets } from "../tickets/schema.ts";
import { heldComments, links } from "./schema.ts";

/** Only counts. Agents with tools read the inbox, so it holds neither a stranger's words nor their name. */
export function heldInInbox({ db, now }: BoardContext, board: string): BoardInbox {
  const oldestAt = min(heldComments.createdAt);
  const groups = db
    .select({ ticketId: tickets.id, title: tickets.title, number: links.number, total: count(), oldestAt })
    .from(heldComments)
    // A cross join fixes the order, so that a board with many issues and nothing held reads no row.
    .crossJoin(links)
    .innerJoin(tickets, eq(tickets.id, links.ticketId))
    .where(eq(links.number, heldComments.number))
    .groupBy(heldComments.number)
    .orderBy(oldestAt)
    .all();
  const items = groups.slice(0, limits.inboxItemsPerKind).map(
    ({ ticketId, title, number, total, oldestAt }): InboxItem => ({
      ...{ kind: "held", board, ticketId, title, count: total, since: iso(oldestAt ?? now) },
      detail: `${plural(total, "comment")} on GitHub issue #${number} that no agent has seen, to pass on or dismiss.`,
      path: `/boards/${board}/tickets/${ticketId}`,
    }),
  );
  return { items, unlisted: groups.length - items.length };
}
