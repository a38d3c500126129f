/** Whether a person is told of an open alert now, as a ladder of reasons why not. */

import type { AlertRoute } from "../../protocol/alert-rules.ts";
import type { Decision } from "../../protocol/alerts.ts";
import { rankOf } from "./queries.ts";
import type { AlertRow, ChannelRow, SilenceRow } from "./schema.ts";

export interface Circumstances {
  route: AlertRoute;
  channels: ChannelRow[];
  silence: SilenceRow | undefined;
  /** An outage that people know of, and that this alert is a symptom of. */
  outage: AlertRow | undefined;
  /** Where its triage would take place, or why it cannot. Asked only when it matters. */
  triagePlace(): { board: string } | { whyNot: string };
}

export interface Verdict extends Decision {
  /** When the answer may change by itself. */
  until?: number;
  /** Set when a triage is to begin there. */
  triageOn?: string;
  /** For the notification: why it comes now. */
  remark?: string;
}

/** A person has asked for quiet. */
export const hushed: Decision["kind"][] = ["acknowledged", "snoozed", "silenced"];

export function decide(alert: AlertRow, around: Circumstances, now: number): Verdict {
  const { route, silence, outage } = around;
  if (route.action === "record")
    return { kind: "recorded", message: `Such ${alert.severity} alerts are only recorded` };
  if (alert.acknowledgedBy)
    return { kind: "acknowledged", message: `${alert.acknowledgedBy.name} has acknowledged it` };
  if (alert.snoozedUntil !== null && now < alert.snoozedUntil) {
    return { kind: "snoozed", message: "It is snoozed", until: alert.snoozedUntil };
  }
  if (silence) return { kind: "silenced", message: `Silenced: ${silence.reason}`, until: silence.endsAt };
  if (outage) return { kind: "inhibited", message: `A symptom of alert ${outage.id}, an outage of ${outage.site}` };

  if (alert.toldSeverity !== null) {
    if (rankOf(alert.severity) <= rankOf(alert.toldSeverity)) return remindOrNot(alert, around, now);
    return notify(around, `It has gone from ${alert.toldSeverity} to ${alert.severity}.`);
  }
  if (alert.settlesAt !== null && now < alert.settlesAt) {
    if (alert.flappingSince === null)
      return { kind: "inhibited", message: "The outage has only just ended", until: alert.settlesAt };
    return {
      kind: "flapping",
      message: "It is back soon after it ended; waiting to see if it stays",
      until: alert.settlesAt,
    };
  }
  if (route.action === "triage") return triageFirst(alert, around, now);
  return notify(around, alert.flappingSince === null ? undefined : "It keeps coming back.");
}

function remindOrNot(alert: AlertRow, around: Circumstances, now: number): Verdict {
  const known: Verdict = { kind: "duplicate", message: "People have been told of it already" };
  if (alert.remindAt !== null && now < alert.remindAt) return { ...known, until: alert.remindAt };

  // Other sources say when a problem ends. A bare report that was never repeated is no sign that it goes on.
  const goesOn = alert.source !== "api" || alert.lastSeenAt > (alert.toldAt ?? 0);
  const isOwed = alert.snoozedUntil !== null || alert.toldChannelIds.length === 0;
  return goesOn || isOwed ? notify(around, "It is still firing.") : known;
}

function triageFirst({ triage, skipTriage }: AlertRow, around: Circumstances, now: number): Verdict {
  const looking: Verdict = { kind: "triage", message: "An agent looks into it before a person is told" };
  if (skipTriage) return notify(around);
  if (triage === null) {
    const place = around.triagePlace();
    return "board" in place ? { ...looking, triageOn: place.board } : notify(around, `No triage: ${place.whyNot}.`);
  }
  if (triage.diagnosis !== null) return notify(around, "Triage has a diagnosis.");
  if (triage.failure !== null) return notify(around, `No triage: ${triage.failure}.`);
  return now < triage.dueAt ? { ...looking, until: triage.dueAt } : notify(around, "Triage is overdue.");
}

function notify({ channels }: Circumstances, remark?: string): Verdict {
  if (channels.length === 0) return { kind: "no-channel", message: "Nobody can be told: no channel would carry it" };
  const through = `Notifying ${channels.map(({ name }) => name).join(", ")}`;
  return { kind: "notified", message: remark ? `${remark} ${through}` : through, remark };
}
