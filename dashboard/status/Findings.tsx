import type { InboxItem } from "../../protocol/inbox.ts";
import type { Finding, Status } from "../../protocol/status.ts";
import { plural } from "../../protocol/words.ts";
import { Entry, Group } from "../ui/Group.tsx";
import { AlertEntry } from "./AlertEntry.tsx";
import { healthSignals } from "./health.ts";

/** The headline's reasons, other than those that wait for an answer in the inbox. */
export function Findings({ status, inInbox }: { status: Status; inInbox: InboxItem[] }) {
  const { findings, alerting, boards } = status;
  const unlisted = alerting ? alerting.openAlerts - alerting.alerts.length : 0;

  function entryFor({ health, message, path, alertId }: Finding) {
    const key = `${path} ${message}`;
    const alert = alerting?.alerts.find(({ id }) => id === alertId);
    if (!alert)
      return (
        <Entry key={key} aspect={healthSignals[health].aspect} title={message} href={path === "/" ? undefined : path} />
      );
    if (alert.state === "firing" || inInbox.some((item) => item.path === path)) return null;
    return <AlertEntry key={key} alert={alert} board={boards.find(({ slug }) => slug === alert.board)?.name} />;
  }

  return (
    <Group title="Needs a look">
      {findings.map(entryFor)}
      {unlisted > 0 && <Entry aspect="dark" title={plural(unlisted, "more open alert")} href="/alerts" />}
    </Group>
  );
}
