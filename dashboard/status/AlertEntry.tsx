import type { ReactNode } from "react";
import type { Alert } from "../../protocol/alerts.ts";
import { Entry } from "../ui/Group.tsx";
import { Time } from "../ui/Time.tsx";

/** An open alert, and how it stands. */
export function AlertEntry({ alert, board, children }: { alert: Alert; board?: string; children?: ReactNode }) {
  const { id, title, severity, count, firstSeenAt } = alert;
  const detail = (
    <>
      <Standing alert={alert} /> · {severity} · {board && `${board} · `}began <Time at={firstSeenAt} />
      {count > 1 && ` · ${count} reports`}
    </>
  );
  return (
    <Entry aspect={severity === "critical" ? "stop" : "caution"} title={title} href={`/alerts/${id}`} detail={detail}>
      {children}
    </Entry>
  );
}

function Standing({ alert: { state, acknowledgedBy, snoozedUntil } }: { alert: Alert }) {
  if (state === "acknowledged") return `Acknowledged by ${acknowledgedBy?.name}`;
  if (!snoozedUntil) return "Firing";
  return (
    <>
      Snoozed, wakes <Time at={snoozedUntil} />
    </>
  );
}
