import { useQuery } from "@tanstack/react-query";
import { BellRing } from "lucide-react";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { Pending } from "../ui/Pending.tsx";
import { prepareDevice, subscribe, whyNoPush } from "./push.ts";

/** Makes this browser a Web Push channel, or says what stands in the way. Only an admin may add a channel. */
export function NotifyThisDevice() {
  const { isAdmin, name } = useMe();
  const obstacle = whyNoPush();
  const device = useQuery({ queryKey: ["device"], queryFn: prepareDevice, enabled: isAdmin && !obstacle });
  if (!isAdmin) return null;
  if (obstacle) return <p className="soft">{obstacle}</p>;
  if (!device.data) return <Pending query={device} />;
  return (
    <ActionButton icon={BellRing} action={() => subscribe(device.data, `${name}'s device`)}>
      Notify this device
    </ActionButton>
  );
}
