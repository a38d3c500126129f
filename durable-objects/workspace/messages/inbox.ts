import { and, count, inArray, min } from "drizzle-orm";
import type { InboxItem } from "../../../protocol/inbox.ts";
import { iso } from "../../../protocol/time.ts";
import { plural } from "../../../protocol/words.ts";
import type { Context } from "../../runtime/context.ts";
import { messages } from "./schema.ts";
import { isVisible } from "./views.ts";

/** Only counts. The inbox is read by agents with tools, and by the briefing, so it holds no word of a stranger's. */
export function messagesInInbox(ctx: Context): InboxItem[] {
  const groups = ctx.db
    .select({ board: messages.board, state: messages.state, total: count(), oldestAt: min(messages.receivedAt) })
    .from(messages)
    .where(and(inArray(messages.state, ["waiting", "dead"]), isVisible(ctx)))
    .groupBy(messages.state, messages.board)
    .all();
  return groups.map(({ board, state, total, oldestAt }) => {
    const isDead = state === "dead";
    return {
      ...{ kind: "messages", board, state: isDead ? "dead" : "waiting", count: total, since: iso(oldestAt ?? ctx.now) },
      title: `${plural(total, "message")} ${isDead ? "could not be filed" : "to accept or dismiss"}`,
      detail: isDead ? "Each is kept, with the reason." : "Nothing starts until a person accepts one.",
      path: `/messages?state=${state}${board ? `&board=${board}` : ""}`,
    };
  });
}
