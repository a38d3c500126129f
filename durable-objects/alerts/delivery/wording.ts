/** What a notification says, in plain text. Each channel escapes it and cuts it to size in its own way. */
import type { Notification } from "../../../protocol/channels.ts";
import { plural, roughDuration, shorten } from "../../../protocol/words.ts";
import type { AlertsContext } from "../context.ts";
import { rankOf } from "../queries.ts";
import type { AlertRow, ChannelRow, NoticeRow } from "../schema.ts";

export interface Item {
  alert: AlertRow;
  notice: NoticeRow;
}

const NAMED_IN_TEXT = 10;
const NAMED_IN_DATA = 100;

export function word(id: string, items: [Item, ...Item[]]): Notification {
  // The last word on each alert, and the one that matters most first, since every channel cuts from the end.
  const latest = [...new Map(items.map((item) => [item.alert.id, item])).values()];
  const [first = items[0], ...others] = latest.sort((one, other) => weight(other) - weight(one));
  const alerts = latest.slice(0, NAMED_IN_DATA).map(({ alert: { id, title, severity, board, count }, notice }) => {
    return { id, title, severity, state: notice.kind, board, count };
  });

  const words = others.length === 0 ? aboutOne(first) : aboutMany(first, latest);
  return { id, severity: first.alert.severity, ...words, alerts };
}

const weight = ({ alert, notice }: Item) => (notice.kind === "firing" ? 10 : 0) + rankOf(alert.severity);

const headline = ({ alert, notice }: Item) =>
  notice.kind === "resolved" ? `${notice.remark ?? "Resolved"}: ${alert.title}` : alert.title;

function aboutOne(item: Item) {
  const { alert, notice } = item;
  const facts = [
    alert.source !== "ticket" && (notice.kind === "resolved" ? `was ${alert.severity}` : alert.severity),
    alert.board,
    notice.kind === "resolved" && alert.resolvedAt && `lasted ${roughDuration(alert.resolvedAt - alert.firstSeenAt)}`,
    alert.count > 1 && alert.source !== "ticket" && `reported ${alert.count} times`,
  ];
  const diagnosis = alert.triage?.diagnosis && `Diagnosis: ${shorten(alert.triage.diagnosis, 2000)}`;
  const details = notice.kind === "firing" ? [diagnosis || notice.remark, shorten(alert.body, 2000)] : [];
  return {
    kind: notice.kind,
    title: headline(item),
    body: [facts.filter(Boolean).join(" · "), ...details].filter(Boolean).join("\n\n"),
    // An address from outside is only shown, on the alert's page.
    url: alert.url?.startsWith("/") ? alert.url : `/alerts/${alert.id}`,
  };
}

function aboutMany(first: Item, all: Item[]) {
  const lines = all.slice(0, NAMED_IN_TEXT).map((item) => {
    const { alert, notice } = item;
    const diagnosis =
      notice.kind === "firing" && alert.triage?.diagnosis && `\n  ${shorten(alert.triage.diagnosis, 200)}`;
    return `• ${shorten(headline(item), 120)} (${[alert.severity, alert.board].filter(Boolean).join(", ")})${diagnosis || ""}`;
  });
  if (all.length > lines.length) lines.push(`… and ${all.length - lines.length} more`);
  const title = `${shorten(headline(first), 200)}, and ${plural(all.length - 1, "other alert")}`;
  // Good news sorts last, so when it is first there is no other, and no channel should sound an alarm for it.
  const kind: Notification["kind"] = first.notice.kind === "resolved" ? "resolved" : "digest";
  return { kind, title, body: lines.join("\n"), url: "/alerts" };
}

export function wordTest(id: string, channelName: string): Notification {
  const body = `Alerts will reach you like this through ${channelName}.`;
  return { id, kind: "test", severity: "info", title: "A test from Signalbox", body, url: "/", alerts: [] };
}

/** Until it is sent, a notification holds only the path of its link: a tunnel's address can change at any restart. */
export function withWholeLink({ publicUrl }: AlertsContext, channel: ChannelRow, notification: Notification) {
  return { ...notification, url: new URL(notification.url, publicUrl || channel.origin).href };
}
