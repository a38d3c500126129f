import "./monitors.css";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { read, SLOW_POLL_MS } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Empty } from "../ui/Empty.tsx";
import { Pending } from "../ui/Pending.tsx";
import { MonitorButton } from "./MonitorForm.tsx";
import { MonitorGroups } from "./MonitorGroups.tsx";
import { PingKey } from "./Pinging.tsx";
import { SelfTest } from "./SelfTest.tsx";

export default function Monitors() {
  const { slug } = useBoard();
  const { canEdit, isAdmin } = useMe();
  const monitors = useQuery({ ...read("listMonitors", { slug }), refetchInterval: SLOW_POLL_MS });
  const rows = monitors.data?.items.map((monitor) => ({ slug, monitor }));
  return (
    <div className="page" data-stale={monitors.isError}>
      <div className="row">
        <h2 className="grow wide-only">Monitors</h2>
        {isAdmin && <MonitorButton kind="canary" button={{ icon: Plus, children: "New canary" }} />}
        {canEdit && <MonitorButton kind="heartbeat" button={{ icon: Plus, children: "New heartbeat" }} />}
      </div>
      <Pending query={monitors} />
      {rows?.length === 0 && (
        <div className="panel">
          <Empty title="No monitors yet">
            <p>
              A <strong>canary</strong> fetches a URL on an interval, and alerts when the answer is wrong. Only an admin
              can add one.
            </p>
            <p>
              A <strong>heartbeat</strong> waits for a ping from a scheduled job, and alerts when none comes.
            </p>
          </Empty>
        </div>
      )}
      {rows && <MonitorGroups rows={rows} />}
      {canEdit && <SelfTest />}
      {canEdit && <PingKey />}
    </div>
  );
}
