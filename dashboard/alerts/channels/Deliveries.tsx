import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { DAY } from "../../../protocol/time.ts";
import { read, readPages } from "../../api/queries.ts";
import { Notice } from "../../ui/Notice.tsx";
import { MorePages } from "../../ui/Pending.tsx";
import { DeliveryList } from "../DeliveryList.tsx";
import { polled } from "../polling.ts";

const UNDELIVERED_SHOWN = 3;

/** Those that the status counts: real notifications of the last day. */
export function Undelivered() {
  const query = useQuery({ ...read("listDeliveries", { state: "undelivered" }), ...polled });
  const missed = (query.data?.items ?? []).filter(
    ({ kind, endedAt }) => kind !== "test" && endedAt !== null && Date.parse(endedAt) > Date.now() - DAY,
  );
  if (missed.length === 0) return null;
  return (
    <section className="stack tight" aria-label="Undelivered">
      <Notice aspect="stop" title="Some notifications did not arrive in the last day.">
        An alert that nobody heard of is told again once a channel works.
        {missed.length > UNDELIVERED_SHOWN && ` These are the latest ${UNDELIVERED_SHOWN}.`}
      </Notice>
      <DeliveryList deliveries={missed.slice(0, UNDELIVERED_SHOWN)} />
    </section>
  );
}

export function RecentDeliveries() {
  const query = useInfiniteQuery({ ...readPages("listDeliveries", { limit: 20 }), ...polled });
  if (query.data?.length === 0) return null;
  return (
    <section className="stack tight" aria-label="Recent deliveries">
      <h2>Recent deliveries</h2>
      <DeliveryList deliveries={query.data ?? []} />
      <MorePages query={query} />
    </section>
  );
}
