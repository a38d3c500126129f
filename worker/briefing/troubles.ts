/** What is down, halted or out of sight. The status has judged it; these rules only place it. */

import type { Alert } from "../../protocol/alerts.ts";
import { dayOf } from "../../protocol/time.ts";
import { excerpt } from "../../protocol/words.ts";
import { detailOf } from "../status/inbox.ts";
import { findTroubles, NO_RUNNER, stranded, type Trouble } from "../status/judge.ts";
import { type Draft, distance, type Known } from "./draft.ts";

export function* troubles(known: Known): Generator<Draft> {
  yield* known.unreachable.map((store) => unreachable(known, store));
  for (const trouble of findTroubles(known.status)) {
    const alert = known.status.alerting?.alerts.find(({ id }) => id === trouble.alertId);
    if (!alert) yield ofTrouble(known, trouble);
    else if (!isToldOtherwise(known, alert)) yield ofAlert(known, trouble, alert);
  }
  yield* automaticHalts(known);
}

/** Nothing records when it began, so each day's is a new one, and no mark can hide a board for good. */
function unreachable({ status, now }: Known, store: string): Draft {
  const [part, slug] = store.split("/");
  const board = status.boards.find((each) => each.slug === slug);
  const subject = board ? `${part === "monitors" ? "The monitors of " : ""}${board.name}` : `The ${store} store`;
  return {
    ...{ kind: "unreachable", board: board?.slug ?? null, occurrence: [store, dayOf(now)], section: "urgent" },
    title: `${subject} could not be asked`,
    reason: "Whatever is wrong there is missing from this briefing",
    path: board ? `/boards/${board.slug}` : "/",
  };
}

function ofTrouble(known: Known, { kind, board, occurrence, since, health, message, path }: Trouble): Draft {
  const about = { kind, board, occurrence, since, title: message, path };
  const lasting = since ? `, for ${distance(known, since)}` : "";
  if (health === "down") return { ...about, section: "urgent", reason: `Down${lasting}` };
  if (health === "unknown") return { ...about, section: "urgent", reason: `Signalbox cannot tell${lasting}` };
  if (kind === "halt" || kind === "no-runner")
    return { ...about, section: "urgent", reason: `No run starts${lasting}` };
  return { ...about, section: "today", reason: `Needs attention${lasting}` };
}

/** As a halt, or as the ticket that it blocked, for which the inbox leaves it out. */
function isToldOtherwise({ inbox, status }: Known, alert: Alert): boolean {
  const halts = status.boards.find(({ slug }) => slug === alert.board)?.work?.halts;
  if (alert.source === "board" && halts?.some(({ source }) => alert.key === `halt:${source}`)) return true;
  const isInInbox = inbox.items.some((item) => item.kind === "alert" && item.alertId === alert.id);
  return alert.severity !== "critical" && alert.state === "firing" && !isInInbox;
}

function ofAlert(known: Known, trouble: Trouble, alert: Alert): Draft {
  const board = known.status.boards.find(({ slug }) => slug === alert.board);
  // Work that has waited long enough for a runner raises an alert, and is still the same trouble.
  if (alert.key === NO_RUNNER && board?.work) return ofTrouble(known, stranded(board, board.work));

  const { severity, state, firstSeenAt } = alert;
  const standing = state === "firing" ? "unanswered" : state;
  return {
    ...ofTrouble(known, trouble),
    section: severity === "critical" ? "urgent" : state === "firing" ? "today" : "week",
    reason: `${severity === "critical" ? "Critical alert" : "Warning"}, open for ${distance(known, firstSeenAt)}, ${standing}`,
    detail: detailOf(alert),
  };
}

function* automaticHalts(known: Known): Generator<Draft> {
  for (const { slug, name, work } of known.status.boards) {
    for (const { source, reason, since, until } of work?.halts ?? []) {
      if (source === "person" || source === "workspace") continue;
      yield {
        ...{ kind: "halt", board: slug, occurrence: [source, since], since, dueAt: until, path: `/boards/${slug}` },
        title: `${name} is halted: ${excerpt(reason)}`,
        ...(until
          ? { section: "today", reason: `Lifts by itself in ${distance(known, until)}` }
          : { section: "urgent", reason: `No run starts but a repair, for ${distance(known, since)}` }),
      };
    }
  }
}
