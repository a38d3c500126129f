import type { Alert } from "../../protocol/alerts.ts";
import type { BoardInbox, Inbox, InboxItem } from "../../protocol/inbox.ts";
import type { AlertingStatus } from "../../protocol/status.ts";
import { excerpt } from "../../protocol/words.ts";

/** What holds up work, or runs out, comes before what can wait. */
const urgency = [
  "critical",
  "approval",
  "publication",
  "blocked",
  "warning",
  "review",
  "mention",
  "held",
  "messages",
  "lesson",
  "promotion",
];
const rankOf = (item: InboxItem) => urgency.indexOf(item.kind === "alert" ? item.severity : item.kind);

/** One list from what each store said, if it answered. */
export function mergeInbox(
  alerting: AlertingStatus | null,
  boards: { slug: string; inbox?: BoardInbox }[],
  shared: InboxItem[] | undefined,
): Inbox {
  const waiting = [...boards.flatMap(({ inbox }) => inbox?.items ?? []), ...(shared ?? [])];
  const unanswered = alerting?.alerts.filter(({ state, severity }) => state === "firing" && severity !== "info") ?? [];
  const items = [...unanswered.filter((alert) => !isListed(alert, waiting)).map(ofAlert), ...waiting].sort(
    (one, other) => rankOf(one) - rankOf(other) || one.since.localeCompare(other.since),
  );

  const unlisted = [
    { board: null, count: (alerting?.unansweredAlerts ?? 0) - unanswered.length },
    ...boards.map(({ slug, inbox }) => ({ board: slug, count: inbox?.unlisted ?? 0 })),
  ].filter(({ count }) => count > 0);
  const silentBoards = boards.flatMap(({ slug, inbox }) => (inbox ? [] : `board/${slug}`));
  return {
    items,
    unlisted,
    total: unlisted.reduce((sum, { count }) => sum + count, items.length),
    unreachable: [...(alerting ? [] : ["alerts"]), ...(shared ? [] : ["workspace"]), ...silentBoards],
  };
}

/** A failed job or release both waits for a person and raises an alert. That is one thing, and an answer ends both. */
const isListed = ({ source, key, url }: Alert, items: InboxItem[]) =>
  items.some(
    ({ kind, path }) =>
      path === url &&
      (kind === "blocked" ? source === "board" : kind === "publication" && key.startsWith("publication-")),
  );

export const detailOf = ({ triage, body }: Alert) =>
  excerpt(triage?.diagnosis ? `Diagnosis: ${triage.diagnosis}` : body);

function ofAlert(alert: Alert): InboxItem {
  const { id, board, title, severity, firstSeenAt } = alert;
  const detail = detailOf(alert);
  return { kind: "alert", alertId: id, severity, board, title, detail, since: firstSeenAt, path: `/alerts/${id}` };
}
