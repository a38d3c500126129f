import { useState } from "react";
import type { AlertingStatus, Status } from "../../protocol/status.ts";
import { plural } from "../../protocol/words.ts";
import { change } from "../api/queries.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton, Button } from "../ui/Button.tsx";
import { Entry, Group } from "../ui/Group.tsx";
import { Time } from "../ui/Time.tsx";

/** Whether no news can be trusted to be good news. */
export function SelfCheck({ status: { alerting, backlogs } }: { status: Status }) {
  return (
    <Group title="Signalbox itself">
      {alerting ? <Channels {...alerting} /> : <Entry aspect="dark" title="Alerts did not answer" />}
      {alerting && <Sweep {...alerting} />}
      {backlogs.map(
        ({ store, pending, oldestAt }) =>
          oldestAt && (
            <Entry
              key={store}
              aspect="moving"
              title={`${plural(pending, "message")} on the way`}
              detail={
                <>
                  From {store}; the first was sent <Time at={oldestAt} />
                </>
              }
            />
          ),
      )}
      <DeadLetters backlogs={backlogs.filter(({ deadLetters }) => deadLetters > 0)} />
    </Group>
  );
}

function Channels({ workingChannels, pendingNotifications, undeliveredNotifications }: AlertingStatus) {
  const notes = [
    workingChannels === 0
      ? "Add or repair a channel, or check the routes"
      : `Critical alerts go to ${plural(workingChannels, "channel")}`,
    pendingNotifications > 0 && `${pendingNotifications} on the way`,
    undeliveredNotifications > 0 && `${undeliveredNotifications} undelivered in the last day`,
  ];
  return (
    <Entry
      aspect={workingChannels === 0 || undeliveredNotifications > 0 ? "caution" : "clear"}
      title={workingChannels === 0 ? "Nobody would be told" : "Someone would be told"}
      href="/alerts/channels"
      detail={notes.filter(Boolean).join(" · ")}
    />
  );
}

function Sweep({ lastSweepAt, sweepOverdue }: AlertingStatus) {
  const detail = lastSweepAt && (
    <>
      It last checked Signalbox's own deadlines <Time at={lastSweepAt} />
    </>
  );
  if (sweepOverdue) return <Entry aspect="stop" title="The sweep has stopped" detail={detail} />;
  if (!lastSweepAt) return <Entry aspect="dark" title="The sweep has not run yet" detail="It runs every 15 minutes" />;
  return <Entry aspect="clear" title="The sweep is running" detail={detail} />;
}

function DeadLetters({ backlogs }: Pick<Status, "backlogs">) {
  const { isAdmin } = useMe();
  if (backlogs.length === 0) return null;
  const count = backlogs.reduce((sum, { deadLetters }) => sum + deadLetters, 0);
  const causes = backlogs.map(({ store, lastError }) => (
    <p key={store}>
      {store}: {lastError}
    </p>
  ));
  return (
    <Entry aspect="caution" title={`Gave up on ${plural(count, "internal message")}`} detail={causes}>
      {isAdmin && <Settle />}
    </Entry>
  );
}

function Settle() {
  const [discarding, setDiscarding] = useState(false);
  const action = discarding ? "discard" : "retry";
  return (
    <>
      <ActionButton look={discarding ? "danger" : undefined} action={() => change("settleDeadLetters", { action })}>
        {discarding ? "Discard for good" : "Retry"}
      </ActionButton>
      <Button onClick={() => setDiscarding(!discarding)}>{discarding ? "Keep" : "Discard…"}</Button>
    </>
  );
}
