import "./runs.css";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { nameFailure } from "../../protocol/insight-words.ts";
import type { Request } from "../../protocol/operations.ts";
import type { Run, RunOutcome } from "../../protocol/runs.ts";
import { readPages, SLOW_POLL_MS } from "../api/queries.ts";
import { runPath, runsPath, useBoard } from "../board/context.ts";
import { doerOf } from "../ledger/causes.ts";
import { AgentFilter, FilterSelect, TicketFilter, useFilter } from "../ledger/filtering.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { MorePages } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { RunCost, RunLength } from "./Outcome.tsx";
import { runSignal } from "./signals.ts";

const outcomes: Record<RunOutcome, string> = {
  running: "Running",
  succeeded: "Succeeded",
  failed: "Failed",
  deferred: "Put off",
  unknown: "Unknown",
  cancelled: "Stopped",
};

export default function History() {
  const { slug } = useBoard();
  const filter = useFilter(["agent", "outcome", "ticketId", "reason"]);
  const runs = useInfiniteQuery({
    ...readPages("listRuns", { slug, ...filter } as Request<"listRuns">),
    refetchInterval: SLOW_POLL_MS,
  });
  return (
    <div className="page">
      <h2 className="wide-only">Runs</h2>
      <search className="run-filters">
        <AgentFilter />
        <FilterSelect name="outcome" label="Outcome" choices={outcomes} />
        <TicketFilter title="Show one ticket's runs" />
        {filter.reason && <FilterSelect name="reason" label="Reason" choices={{}} />}
      </search>
      {runs.data?.length === 0 &&
        (Object.keys(filter).length > 0 ? (
          <Empty title="No run matches">
            <Link href={runsPath(slug)}>Clear the filters</Link>
          </Empty>
        ) : (
          <Empty title="No runs yet">
            <p>Assign a ticket to an agent and move it to Todo. Each run is listed here, and can be replayed.</p>
          </Empty>
        ))}
      <ol className="panel rows" aria-label="Runs">
        {runs.data?.map((run) => (
          <RunRow key={run.id} run={run} />
        ))}
      </ol>
      <MorePages query={runs} />
    </div>
  );
}

function RunRow({ run }: { run: Run }) {
  const { id, ticketId, ticketTitle, reason, attempt, runner } = run;
  const facts = [reason && nameFailure(reason), attempt > 1 && `attempt ${attempt}`, `on ${runner}`];
  return (
    <li className="past-run">
      <Lamp {...runSignal(run)} />
      <div>
        <Link href={runPath(useBoard().slug, id)} className="row-link">
          <strong>{doerOf(run)}</strong>
          {ticketId !== null && ` on #${ticketId} ${ticketTitle ?? ""}`}
        </Link>
        <p className="soft small">
          <Time at={run.startedAt} /> · {facts.filter(Boolean).join(" · ")}
        </p>
      </div>
      <p className="past-run-price small">
        <span className="soft">
          <RunLength run={run} />
        </span>
        {run.agent && <RunCost run={run} />}
      </p>
    </li>
  );
}
