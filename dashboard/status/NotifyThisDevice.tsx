import { skipToken, useQuery } from "@tanstack/react-query";
import { BellRing } from "lucide-react";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { findOwnChannel, prepareDevice, subscribe, whyNoPush } from "./push.ts";

/** Makes this browser a Web Push channel, or says what stands in the way. Only an admin may add a channel. */
export function NotifyThisDevice() {
  if (!useMe().isAdmin) return null;
  const obstacle = whyNoPush();
  return obstacle ? <p className="soft small">{obstacle}</p> : <Subscription />;
}

function Subscription() {
  const { name } = useMe();
  const preparation = useQuery({ queryKey: ["device"], queryFn: prepareDevice, staleTime: "static", retry: false });
  const device = preparation.data;
  const { data: channel } = useQuery({
    queryKey: ["device", "channel"],
    queryFn: device ? () => findOwnChannel(device) : skipToken,
  });

  if (!device) return preparation.isError && <Pending query={preparation} />;
  if (channel && !channel.enabled) return <Lamp aspect="dark" word="This device's channel is switched off" />;
  if (channel && channel.state !== "failing") return <Lamp aspect="clear" word="This device is notified" />;
  return (
    <ActionButton icon={BellRing} action={() => subscribe(device, name)}>
      Notify this device
    </ActionButton>
  );
}
