import { useQuery } from "@tanstack/react-query";
import { read } from "../../api/queries.ts";
import { Pending } from "../../ui/Pending.tsx";
import { polled } from "../polling.ts";
import { DeadMan } from "./DeadMan.tsx";
import { RouteList } from "./RouteList.tsx";
import { Timings } from "./Timings.tsx";

export function Routes() {
  const settings = useQuery({ ...read("getAlertSettings", {}), ...polled });
  const channels = useQuery(read("listChannels", {}));
  if (!settings.data || !channels.data) return <Pending query={settings.data ? channels : settings} />;
  return (
    <>
      <RouteList routes={settings.data.routes} channels={channels.data.items} />
      <Timings settings={settings.data} />
      <DeadMan deadMan={settings.data.deadMan} />
    </>
  );
}
