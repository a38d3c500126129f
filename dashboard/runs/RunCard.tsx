import "./runs.css";
import { Play } from "lucide-react";
import { Link } from "wouter";
import type { Run } from "../../protocol/runs.ts";
import { runPath, useBoard } from "../board/context.ts";
import { doerOf } from "../ledger/causes.ts";
import { Fold } from "../ui/Fold.tsx";
import { Lamp } from "../ui/Lamp.tsx";
import { Time } from "../ui/Time.tsx";
import { Outcome, RunCost, RunLength } from "./Outcome.tsx";
import { runSignal } from "./signals.ts";
import { Transcript } from "./Transcript.tsx";

export function RunCard({ run, startOpen }: { run: Run; startOpen: boolean }) {
  const { slug } = useBoard();
  const doer = doerOf(run);
  const signal = runSignal(run);
  const live = run.state === "running";
  const head = (
    <span className="row grow">
      <Lamp {...signal} />
      <span className="soft grow run-who">
        {doer} on {run.runner}
        {run.attempt > 1 && `, attempt ${run.attempt}`}
      </span>
      <span className="soft small">
        {run.endedAt && (
          <>
            <Time at={run.endedAt} /> ·{" "}
          </>
        )}
        <RunLength run={run} />
        {run.agent && (
          <>
            {" · "}
            <strong>
              <RunCost run={run} />
            </strong>
          </>
        )}
      </span>
    </span>
  );
  return (
    <article className="run" data-aspect={signal.aspect} aria-label={`Run of ${doer}`}>
      <Fold summary={head} startOpen={startOpen}>
        <div className="run-body stack">
          <Outcome run={run} />
          <div className="run-transcript">
            <Link href={runPath(slug, run.id)} className="button" data-look="quiet">
              <Play />
              Replay
            </Link>
            <Fold summary={<span className="soft">{live ? "Live transcript" : "Transcript"}</span>} startOpen={live}>
              <Transcript run={run} />
            </Fold>
          </div>
        </div>
      </Fold>
    </article>
  );
}
