import type { Alert } from "../../protocol/alerts.ts";
import { Entry } from "../ui/Group.tsx";
import { Time } from "../ui/Time.tsx";

/** An alert that has been answered, and still goes on. */
export function AlertEntry({ alert, board }: { alert: Alert; board?: string }) {
  const { id, title, severity, count, firstSeenAt } = alert;
  const detail = (
    <>
      <AlertAnswer alert={alert} /> · {severity} · {board && `${board} · `}began <Time at={firstSeenAt} />
      {count > 1 && ` · ${count} reports`}
    </>
  );
  return (
    <Entry aspect={severity === "critical" ? "stop" : "caution"} title={title} href={`/alerts/${id}`} detail={detail} />
  );
}

function AlertAnswer({ alert: { acknowledgedBy, snoozedUntil } }: { alert: Alert }) {
  if (!snoozedUntil) return `Acknowledged by ${acknowledgedBy?.name}`;
  return (
    <>
      Snoozed, wakes <Time at={snoozedUntil} />
    </>
  );
}
