import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { read } from "../../api/queries.ts";
import { useMe } from "../../shell/me.ts";
import { NotifyThisDevice } from "../../status/NotifyThisDevice.tsx";
import { DialogButton } from "../../ui/Dialog.tsx";
import { Empty } from "../../ui/Empty.tsx";
import { Pending } from "../../ui/Pending.tsx";
import { SectionHead } from "../../ui/Sections.tsx";
import { polled } from "../polling.ts";
import { NewChannel } from "./ChannelForm.tsx";
import { ChannelRow } from "./ChannelRow.tsx";
import { RecentDeliveries, Undelivered } from "./Deliveries.tsx";

export function Channels() {
  const query = useQuery({ ...read("listChannels", {}), ...polled });
  const channels = query.data?.items ?? [];
  const { isAdmin } = useMe();
  const add = (
    <DialogButton title="New channel" button={{ icon: Plus, children: "New channel" }}>
      {(close) => <NewChannel channels={channels} close={close} />}
    </DialogButton>
  );
  return (
    <>
      <SectionHead title="Channels" action={isAdmin && add}>
        The ways to reach a person. Their addresses and tokens are never shown again.
      </SectionHead>
      <Pending query={query} />
      <Undelivered />
      {query.data && channels.length === 0 && (
        <Empty title="Nobody would be told">
          <p>
            {isAdmin ? "Add a channel and test it" : "Ask an admin to add a channel"}: Web Push, ntfy, Slack, Discord,
            Telegram, a webhook, or a command on a runner.
          </p>
          {isAdmin && <NotifyThisDevice />}
        </Empty>
      )}
      <ul className="panel rows" aria-label="Channels">
        {channels.map((channel) => (
          <ChannelRow key={channel.id} channel={channel} channels={channels} />
        ))}
      </ul>
      <RecentDeliveries />
    </>
  );
}
