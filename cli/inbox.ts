import type { Inbox, InboxItem } from "../protocol/inbox.ts";
import { roughDuration } from "../protocol/words.ts";
import { apiAt, type Place } from "./credentials.ts";
import { show, warnIncomplete } from "./output.ts";
import { type Cell, table } from "./table.ts";

export async function inbox(flags: Place): Promise<void> {
  const answer = await apiAt(flags).getInbox({});
  show(answer, describeInbox(answer));
  if (answer.unreachable.length > 0)
    warnIncomplete(`There may be more: no answer from ${answer.unreachable.join(", ")}.`);
}

function describeInbox({ items, unlisted, unreachable }: Inbox): string | undefined {
  const rest = unlisted.map(({ board, count }) => `And ${count} more ${board ? `on ${board}` : "in Alerts"}.`);
  if (items.length + rest.length === 0) return unreachable.length === 0 ? "Nothing needs you." : undefined;
  const listed = table(items, {
    kind: kindOf,
    board: ({ board }) => board,
    id: idOf,
    waiting: ({ since }) => roughDuration(Math.max(0, Date.now() - Date.parse(since))),
    title: (item) => (item.kind === "mention" ? `${item.title} (${item.author}: ${item.detail})` : item.title),
  });
  return [listed, ...rest].join("\n");
}

function kindOf(item: InboxItem): Cell {
  if (item.kind === "alert")
    return { text: `${item.severity} alert`, colour: item.severity === "critical" ? "red" : "yellow" };
  return { text: item.kind, colour: item.kind === "approval" || item.kind === "blocked" ? "yellow" : undefined };
}

/** As the command that answers it takes it. */
function idOf(item: InboxItem): Cell {
  if (item.kind === "alert") return item.alertId;
  if (item.kind === "messages") return null;
  if (item.kind === "publication") return item.publicationId;
  if ("lessonId" in item) return item.lessonId;
  return item.kind === "approval" ? item.approvalId : `#${item.ticketId}`;
}
