import { BellOff, Check } from "lucide-react";
import type { Alert } from "../../protocol/alerts.ts";
import { change } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Entry } from "../ui/Group.tsx";
import { Time } from "../ui/Time.tsx";

/** An open alert, with its two answers a tap away. */
export function AlertEntry({ alert, board }: { alert: Alert; board?: string }) {
  const { id, title, severity, state, count, firstSeenAt, triage } = alert;
  const { canEdit } = useMe();
  const detail = (
    <>
      <Standing alert={alert} /> · {severity} · {board && `${board} · `}began <Time at={firstSeenAt} />
      {count > 1 && ` · ${count} reports`}
      {triage?.diagnosis && <p className="one-line">Diagnosis: {triage.diagnosis}</p>}
    </>
  );
  return (
    <Entry aspect={severity === "critical" ? "stop" : "caution"} title={title} href={`/alerts/${id}`} detail={detail}>
      {canEdit && state === "firing" && (
        <>
          <ActionButton
            look={severity === "critical" ? "primary" : undefined}
            icon={Check}
            action={() => change("acknowledgeAlert", { id })}
          >
            Acknowledge
          </ActionButton>
          <ActionButton icon={BellOff} action={() => change("snoozeAlert", { id, seconds: 3600 })}>
            Snooze 1h
          </ActionButton>
        </>
      )}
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
