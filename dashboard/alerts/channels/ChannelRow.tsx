import { useQuery } from "@tanstack/react-query";
import { Pencil, Send, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { Channel } from "../../../protocol/channels.ts";
import { change, read, refresh } from "../../api/queries.ts";
import { useMe } from "../../shell/me.ts";
import { ActionButton } from "../../ui/Button.tsx";
import { ConfirmButton, DialogButton } from "../../ui/Dialog.tsx";
import { Lamp } from "../../ui/Lamp.tsx";
import { Notice } from "../../ui/Notice.tsx";
import { Pending } from "../../ui/Pending.tsx";
import { Time } from "../../ui/Time.tsx";
import { channelSignal, deliverySignals } from "../signals.ts";
import { EditChannel } from "./ChannelForm.tsx";
import { channelTypes } from "./types.ts";

const TEST_POLL_MS = 1000;

export function ChannelRow({ channel, channels }: { channel: Channel; channels: Channel[] }) {
  const { id, name, type, target, state, lastError, lastSentAt } = channel;
  const [testId, setTestId] = useState<number | null>(null);
  const test = async () => setTestId((await change("testChannel", { id })).id);
  // A test says nothing about a destination that has been changed since.
  const saved = (close: () => void) => () => {
    setTestId(null);
    close();
  };
  return (
    <li className="channel">
      <div className="grow">
        <div className="row">
          <strong>{name}</strong>
          <Lamp {...channelSignal(channel)} />
        </div>
        <p className="soft small">
          {channelTypes[type].word} · {target} · last sent {lastSentAt ? <Time at={lastSentAt} /> : "never"}
        </p>
        <p className="soft small">{describeOptions(channel, channels)}</p>
        {state === "failing" && testId === null && <p className="field-error small">{lastError}</p>}
      </div>
      {useMe().isAdmin && (
        <span className="row-controls">
          <ActionButton icon={Send} label={`Test ${name}`} action={test}>
            Test
          </ActionButton>
          <DialogButton title={`Edit ${name}`} button={{ look: "quiet", icon: Pencil, label: `Edit ${name}` }}>
            {(close) => <EditChannel channel={channel} channels={channels} close={saved(close)} />}
          </DialogButton>
          <ConfirmButton
            button={{ look: "quiet", icon: Trash2, label: `Remove ${name}` }}
            question={`Remove ${name}?`}
            consequence="Its address is forgotten. What it has yet to send goes to its fallback, if it has one."
            verb="Remove"
            action={() => change("deleteChannel", { id })}
          />
        </span>
      )}
      <div className="channel-test" role="status">
        {testId !== null && <TestResult id={testId} />}
      </div>
    </li>
  );
}

function describeOptions({ standby, fallbackId, quietHours: quiet, ticketUpdates }: Channel, channels: Channel[]) {
  const fallback = channels.find(({ id }) => id === fallbackId);
  return [
    standby && "Standby",
    fallback && `Falls back to ${fallback.name}`,
    quiet && `Quiet ${quiet.from}–${quiet.to} ${quiet.timeZone}${quiet.holdCritical ? ", critical too" : ""}`,
    ticketUpdates && "Ticket updates",
  ]
    .filter(Boolean)
    .join(" · ");
}

function TestResult({ id }: { id: number }) {
  const query = useQuery({
    ...read("getDelivery", { id }),
    refetchInterval: ({ state }) => state.data?.state === "pending" && TEST_POLL_MS,
  });
  const state = query.data?.state ?? "pending";
  useEffect(() => {
    if (state !== "pending") void refresh(undefined, new Set(["listChannels", "listDeliveries"]));
  }, [state]);

  if (query.error) return <Pending query={query} />;
  const [title, detail] = {
    pending: ["Sending a test…"],
    sent: ["The test was sent.", "Check that it has reached you."],
    undelivered: ["The test failed.", query.data?.lastError],
  }[state] as [string, string?];
  return (
    <Notice aspect={deliverySignals[state].aspect} title={title}>
      {detail}
    </Notice>
  );
}
