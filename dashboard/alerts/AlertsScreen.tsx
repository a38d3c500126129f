import { useInfiniteQuery } from "@tanstack/react-query";
import { readPages } from "../api/queries.ts";
import { MorePages } from "../ui/Pending.tsx";

export function AlertsScreen() {
  const alerts = useInfiniteQuery(readPages("listAlerts", {}));
  return (
    <div className="page">
      <h1>Alerts</h1>
      <ul className="panel rows">
        {alerts.data?.map(({ id, title }) => (
          <li key={id}>{title}</li>
        ))}
      </ul>
      <MorePages query={alerts} />
    </div>
  );
}
