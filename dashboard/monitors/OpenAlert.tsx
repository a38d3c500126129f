import { useQuery } from "@tanstack/react-query";
import { BellOff, Check } from "lucide-react";
import type { Alert } from "../../protocol/alerts.ts";
import { change, read, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { AlertEntry } from "../status/AlertEntry.tsx";
import { ActionButton } from "../ui/Button.tsx";
import { Group } from "../ui/Group.tsx";
import { Pending } from "../ui/Pending.tsx";

/** A notification opens the monitor's screen, so its alert can be answered there. */
export function OpenAlert({ id }: { id: number }) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const alerts = useQuery({
    ...read("listAlerts", { board: slug, key: `monitor:${id}`, open: true }),
    refetchInterval: SLOW_POLL_MS,
    staleTime: 0,
  });
  if (alerts.isError) return <Pending query={alerts} />;
  return (
    <Group title="Open alert">
      {alerts.data?.items.map((alert) => (
        <AlertEntry key={alert.id} alert={alert}>
          {canEdit && alert.state === "firing" && <Answers alert={alert} />}
        </AlertEntry>
      ))}
    </Group>
  );
}

function Answers({ alert: { id, severity } }: { alert: Alert }) {
  const look = severity === "critical" ? "primary" : undefined;
  return (
    <>
      <ActionButton look={look} icon={Check} action={() => change("acknowledgeAlert", { id })}>
        Acknowledge
      </ActionButton>
      <ActionButton icon={BellOff} action={() => change("snoozeAlert", { id, seconds: 3600 })}>
        Snooze 1h
      </ActionButton>
    </>
  );
}
