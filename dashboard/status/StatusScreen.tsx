import { useQuery } from "@tanstack/react-query";
import { read } from "../api/queries.ts";
import { Pending } from "../ui/Pending.tsx";

export default function StatusScreen() {
  const status = useQuery(read("getStatus", {}));
  return (
    <div className="page">
      <Pending query={status} />
      {status.data && <h1>{status.data.headline}</h1>}
    </div>
  );
}
