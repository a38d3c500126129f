import { BellOff, Check, GitMerge, type LucideIcon, RotateCw, X } from "lucide-react";
import type { InboxItem } from "../../protocol/inbox.ts";
import { change } from "../api/queries.ts";

export interface Answer {
  verb: string;
  /** What the row says afterwards. */
  outcome: string;
  icon: LucideIcon;
  send: () => Promise<unknown>;
}

/** What one tap can do about an item. Whatever needs reading first is left to the screen that the item links to. */
export function answersTo(item: Exclude<InboxItem, { kind: "approval" }>, canEdit: boolean): Answer[] {
  if (item.kind === "mention") {
    const send = () => change("markRead", { slug: item.board, id: item.ticketId });
    return [{ verb: "Mark read", outcome: "Read", icon: Check, send }];
  }
  if (!canEdit || item.kind === "held" || item.kind === "messages" || item.kind === "publication") return [];

  if (item.kind === "alert") {
    const id = item.alertId;
    return [
      { verb: "Acknowledge", outcome: "Acknowledged", icon: Check, send: () => change("acknowledgeAlert", { id }) },
      {
        verb: "Snooze 1h",
        outcome: "Snoozed",
        icon: BellOff,
        send: () => change("snoozeAlert", { id, seconds: 3600 }),
      },
    ];
  }

  if (item.kind === "lesson") {
    const lesson = { slug: item.board, id: item.lessonId, ifRevision: item.revision };
    const decide = (decision: "accepted" | "rejected") => () => change("decideLesson", { ...lesson, decision });
    return [
      { verb: "Reject", outcome: "Rejected", icon: X, send: decide("rejected") },
      { verb: "Accept", outcome: "Accepted", icon: Check, send: decide("accepted") },
    ];
  }
  if (item.kind === "promotion") {
    const send = () => change("updateLesson", { slug: item.board, id: item.lessonId, offered: false });
    return [{ verb: "Dismiss", outcome: "Dismissed", icon: X, send }];
  }

  const ticket = { slug: item.board, id: item.ticketId };
  if (item.kind === "blocked") {
    const send = () => change("retryTicket", ticket);
    return item.canRetry ? [{ verb: "Retry", outcome: "Queued", icon: RotateCw, send }] : [];
  }

  const { merge, finish } = item;
  if (merge) {
    const send = () => change("mergeChange", { slug: item.board, ...merge });
    return [{ verb: "Merge", outcome: "Merging", icon: GitMerge, send }];
  }
  if (!finish) return [];
  return [
    { verb: "Mark done", outcome: "Done", icon: Check, send: () => change("moveTicket", { ...ticket, ...finish }) },
  ];
}
