import type { Alert } from "../../protocol/alerts.ts";
import { sentence } from "../ui/format.ts";
import { Time } from "../ui/Time.tsx";

/** Where an alert stands, and the latest reason why a person was or was not told. */
export function Standing({ alert }: { alert: Alert }) {
  const { state, acknowledgedBy, snoozedUntil, resolvedAt, decision, flapping } = alert;
  if (resolvedAt) {
    return (
      <>
        Ended <Time at={resolvedAt} />. {sentence(decision.message)}
      </>
    );
  }
  if (state === "acknowledged") return `Acknowledged by ${acknowledgedBy?.name}.`;
  if (snoozedUntil) {
    return (
      <>
        Snoozed. It wakes <Time at={snoozedUntil} />.
      </>
    );
  }
  return `${flapping ? "Flapping" : "Firing"}. ${sentence(decision.message)}`;
}

export function Sightings({ alert: { board, count, firstSeenAt, lastSeenAt } }: { alert: Alert }) {
  const where = board && `${board} · `;
  if (count === 1) {
    return (
      <>
        {where}1 report, <Time at={lastSeenAt} />
      </>
    );
  }
  return (
    <>
      {where}
      {count.toLocaleString("en")} reports · first <Time at={firstSeenAt} /> · last <Time at={lastSeenAt} />
    </>
  );
}
