import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Monitor, Observation } from "../../protocol/monitors.ts";
import { api } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Button } from "../ui/Button.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { Deploys } from "./Deploys.tsx";
import { latency, resultSignals } from "./describe.ts";
import { Sparkline } from "./Sparkline.tsx";

const LISTED = 10;
const CHARTED = 90;

export function History({ monitor: { id, kind, lastSeenAt } }: { monitor: Monitor }) {
  const [all, setAll] = useState(false);
  const input = { slug: useBoard().slug, id };
  const query = useQuery({
    // Read again only when the monitor has something new.
    queryKey: ["getMonitorHistory", input, lastSeenAt],
    queryFn: () => api.getMonitorHistory(input),
    placeholderData: keepPreviousData,
  });
  const items = query.data?.items;
  if (!items?.length) return <Pending query={query} />;
  const chart = <Sparkline points={items.toReversed()} slots={CHARTED} />;
  return (
    <section className="group history" aria-label="History">
      <h2>History</h2>
      <div className="panel">
        <div className="history-chart">
          {kind === "canary" ? (
            <Deploys probes={items.slice(0, CHARTED)} slots={CHARTED}>
              {chart}
            </Deploys>
          ) : (
            chart
          )}
        </div>
        <ul className="rows">
          {items.slice(0, all ? undefined : LISTED).map((observation, index) => (
            <Row key={index} {...observation} kind={kind} />
          ))}
        </ul>
      </div>
      {!all && items.length > LISTED && (
        <Button look="quiet" onClick={() => setAll(true)}>
          Show all {items.length}
        </Button>
      )}
    </section>
  );
}

function Row({ at, result, status, durationMs, detail, kind }: Observation & Pick<Monitor, "kind">) {
  const isProbe = kind === "canary";
  // A probe's detail is a sentence, which may name the status itself. A ping's is the job's own output.
  const sentence = isProbe ? detail : null;
  const showsStatus = status !== null && !sentence?.includes(`answered ${status}`);
  const measures = [
    durationMs !== null && latency(durationMs),
    showsStatus && `${isProbe ? "HTTP" : "exit"} ${status}`,
    sentence,
  ];
  return (
    <li>
      <Lamp {...resultSignals[result]} />
      <span className="soft">{measures.filter(Boolean).join(" · ")}</span>
      <Time at={at} />
      {!isProbe && detail && <pre>{detail}</pre>}
    </li>
  );
}
