import "./runs.css";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Run } from "../../protocol/runs.ts";
import { isRefusal } from "../api/errors.ts";
import { read, SLOW_POLL_MS } from "../api/queries.ts";
import { jobPath, runsPath, ticketPath, useBoard } from "../board/context.ts";
import { describeCause, doerOf } from "../ledger/causes.ts";
import { StopButton } from "../ledger/Waiting.tsx";
import { BackLink } from "../ui/BackLink.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Facts } from "../ui/Facts.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { Outcome, RunCost, RunLength } from "./Outcome.tsx";
import { Player } from "./Player.tsx";
import { runSignal } from "./signals.ts";

export default function RunScreen({ id }: { id: string }) {
  const { slug, policy } = useBoard();
  const query = useQuery({ ...read("getRun", { slug, id }), refetchInterval: SLOW_POLL_MS });
  const gone = isRefusal(query.error, "not-found") || isRefusal(query.error, "invalid-input");
  return (
    <div className="page run-page">
      <BackLink href={runsPath(slug)}>All runs</BackLink>
      {gone ? (
        <Empty title="There is no such run">
          Check the address. An old run is removed after the policy's {policy.historyDays} days.
        </Empty>
      ) : (
        <Pending query={query} />
      )}
      {query.data && !gone && <RunBody run={query.data} />}
    </div>
  );
}

function RunBody({ run }: { run: Run }) {
  const { slug } = useBoard();
  const { ticketId, ticketTitle, jobId, attempt } = run;
  const live = run.state === "running";
  const job = useQuery({ ...read("getJob", { slug, id: jobId }), enabled: live }).data;
  const facts: Record<string, ReactNode> = {
    Started: <Time at={run.startedAt} />,
    Took: <RunLength run={run} />,
    Cost: run.agent ? <RunCost run={run} /> : "No model",
    Runner: run.runner,
    Job: <Link href={jobPath(slug, jobId)}>{`${jobId}, attempt ${attempt}`}</Link>,
    Cause: describeCause(run.cause),
  };
  return (
    <>
      <div className="row">
        <h2>
          {doerOf(run)}
          {ticketId !== null && (
            <>
              {" on "}
              <Link href={ticketPath(slug, ticketId)}>#{ticketId}</Link> {ticketTitle}
            </>
          )}
        </h2>
        <Lamp {...runSignal(run)} />
        <span className="grow" />
        {live && job && <StopButton job={job} />}
      </div>
      <div className="run-columns">
        <div className="panel padded stack">
          <Facts className="run-facts" facts={facts} />
          <Outcome run={run} />
        </div>
        <Player run={run} />
      </div>
    </>
  );
}
