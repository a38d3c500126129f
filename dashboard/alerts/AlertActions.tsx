import type { Alert } from "../../protocol/alerts.ts";
import { change } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton, type ButtonProps } from "../ui/Button.tsx";

/** A button that has been used stays where it is, so that a second tap cannot land on its neighbour. */
export function AlertActions({ alert: { id, state }, look }: { alert: Alert; look?: ButtonProps["look"] }) {
  if (!useMe().canEdit || state === "resolved") return null;
  return (
    <div className="alert-actions">
      <ActionButton look={look} disabled={state === "acknowledged"} action={() => change("acknowledgeAlert", { id })}>
        Acknowledge
      </ActionButton>
      <ActionButton action={() => change("snoozeAlert", { id, seconds: 3600 })}>Snooze 1h</ActionButton>
      <ActionButton action={() => change("resolveAlert", { id })}>Resolve</ActionButton>
    </div>
  );
}
