import "./ledger.css";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { Job } from "../../protocol/jobs.ts";
import type { Request } from "../../protocol/operations.ts";
import { plural } from "../../protocol/words.ts";
import { readPages, SLOW_POLL_MS } from "../api/queries.ts";
import { jobPath, useBoard } from "../board/context.ts";
import { jobSignal } from "../runs/signals.ts";
import { Empty } from "../ui/Empty.tsx";
import { sentence } from "../ui/format.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { MorePages } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { describeCause, doerOf } from "./causes.ts";
import { Filters } from "./Filters.tsx";
import { useFilter } from "./filtering.tsx";
import { Remedy, StopButton, WaitReason } from "./Waiting.tsx";

export default function Ledger() {
  const { slug } = useBoard();
  const filter = useFilter(["state", "agent", "kind", "automationId", "ticketId"]);
  const jobs = useInfiniteQuery({
    ...readPages("listJobs", { slug, ...filter } as Request<"listJobs">),
    refetchInterval: SLOW_POLL_MS,
  });
  return (
    <div className="page">
      <h2 className="wide-only">Ledger</h2>
      <Filters />
      {jobs.data?.length === 0 &&
        (Object.keys(filter).length > 0 ? (
          <Empty title="No job matches">
            <Link href={`/boards/${slug}/ledger`}>Clear the filters</Link>
          </Empty>
        ) : (
          <Empty title="No jobs yet">
            <p>Every run of an agent or a command is listed here, with what caused it and what it waits for.</p>
          </Empty>
        ))}
      <ol className="panel rows" aria-label="Jobs">
        {jobs.data?.map((job) => (
          <JobRow key={job.id} job={job} />
        ))}
      </ol>
      <MorePages query={jobs} />
    </div>
  );
}

function JobRow({ job }: { job: Job }) {
  const { id, ticketId, cause, attempts, waitingFor, endReason, createdAt } = job;
  const facts = [
    `Job ${id}`,
    describeCause(cause),
    cause.automationId && `automation ${cause.automationId}`,
    attempts > 0 && plural(attempts, "attempt"),
  ];
  return (
    <li className="job">
      <Lamp {...jobSignal(job)} />
      <div className="job-main">
        <Link href={jobPath(useBoard().slug, id)} className="row-link">
          <strong>{doerOf(job)}</strong>
          {ticketId !== null && ` on #${ticketId}`}
        </Link>
        {waitingFor && (
          <p>
            <WaitReason wait={waitingFor} />
          </p>
        )}
        {endReason && <p className="one-line">{sentence(endReason)}</p>}
        <p className="soft small">
          {facts.filter(Boolean).join(" · ")} · <Time at={createdAt} />
        </p>
      </div>
      <div className="job-actions">
        {waitingFor && <Remedy wait={waitingFor} />}
        <StopButton job={job} label={`Stop job ${id}`} />
      </div>
    </li>
  );
}
