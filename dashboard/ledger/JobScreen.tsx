import { BackLink } from "../ui/BackLink.tsx";
import { Facts } from "../ui/Facts.tsx";
import "./ledger.css";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Job } from "../../protocol/jobs.ts";
import { isRefusal } from "../api/errors.ts";
import { read, readAll, SLOW_POLL_MS } from "../api/queries.ts";
import { automationPath, ticketPath, useBoard } from "../board/context.ts";
import { RunCard } from "../runs/RunCard.tsx";
import { jobSignal } from "../runs/signals.ts";
import { Empty } from "../ui/Empty.tsx";
import { sentence } from "../ui/format.ts";
import { Lamp } from "../ui/Lamp.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { describeCause, doerOf } from "./causes.ts";
import { StopButton, Waiting } from "./Waiting.tsx";

export default function JobScreen({ id }: { id: number }) {
  const { slug, policy } = useBoard();
  const query = useQuery({ ...read("getJob", { slug, id }), refetchInterval: SLOW_POLL_MS });
  const gone = isRefusal(query.error, "not-found") || isRefusal(query.error, "invalid-input");
  return (
    <div className="page job-page">
      <BackLink href={`/boards/${slug}/ledger`}>All jobs</BackLink>
      {gone ? (
        <Empty title="There is no such job">
          Check the address. An old job is removed after the policy's {policy.historyDays} days.
        </Empty>
      ) : (
        <Pending query={query} />
      )}
      {query.data && !gone && <JobBody job={query.data} />}
    </div>
  );
}

function JobBody({ job }: { job: Job }) {
  const { slug } = useBoard();
  const { id, ticketId, cause, attempts, createdAt, endReason } = job;
  const { automationId, detail } = cause;
  const runs = useQuery(readAll("listRuns", { slug, jobId: id }));
  const facts: Record<string, ReactNode> = {
    Ticket: ticketId === null ? "None" : <Link href={ticketPath(slug, ticketId)}>#{ticketId}</Link>,
    Cause: describeCause(cause),
    Automation: automationId === null ? "None" : <Link href={automationPath(slug, automationId)}>{automationId}</Link>,
    Attempts: attempts,
    Made: <Time at={createdAt} />,
  };
  return (
    <>
      <div className="row">
        <h2>
          Job {id}: {doerOf(job)}
        </h2>
        <span className="grow row">
          <Lamp {...jobSignal(job)} />
        </span>
        <StopButton job={job} />
      </div>
      {job.state === "ready" && <Waiting job={job} />}
      {endReason && <Notice aspect={jobSignal(job).aspect} title={sentence(endReason)} />}
      <div className="panel padded stack">
        <Facts className="job-facts" facts={facts} />
        {detail && <pre className="soft">{detail}</pre>}
      </div>
      <section className="panel padded stack" aria-label="Runs">
        <h3>Runs</h3>
        <Pending query={runs} />
        {runs.data?.length === 0 && <p className="soft">None has started.</p>}
        {runs.data?.map((run, index) => (
          <RunCard key={`${run.id}/${index === 0}`} run={run} startOpen={index === 0} />
        ))}
      </section>
    </>
  );
}
