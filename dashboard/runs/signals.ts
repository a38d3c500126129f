import type { Job, JobState } from "../../protocol/jobs.ts";
import type { Run, RunState } from "../../protocol/runs.ts";
import { verdictSignal } from "../change/signals.ts";
import type { Signal } from "../ui/Lamp.tsx";

const jobSignals: Record<JobState, Signal> = {
  ready: { aspect: "caution", word: "Held" },
  running: { aspect: "moving", word: "Running" },
  succeeded: { aspect: "clear", word: "Finished" },
  failed: { aspect: "stop", word: "Failed" },
  cancelled: { aspect: "dark", word: "Cancelled" },
};

const runSignals: Record<RunState, Signal> = {
  running: { aspect: "moving", word: "Running" },
  succeeded: { aspect: "clear", word: "Succeeded" },
  retryable: { aspect: "stop", word: "Failed" },
  permanent: { aspect: "stop", word: "Failed" },
  deferred: { aspect: "caution", word: "Put off" },
  unknown: { aspect: "caution", word: "Outcome unknown" },
  cancelled: { aspect: "dark", word: "Stopped" },
};

export function jobSignal({ state, waitingFor }: Job): Signal {
  if (state === "ready" && !waitingFor) return { aspect: "moving", word: "Starting" };
  return jobSignals[state] ?? { aspect: "dark", word: state };
}

export function runSignal({ state, report, kind }: Run): Signal {
  // Such a run succeeds when its checks fail or its merge is refused too, so it is not shown green. The change says which.
  if (state === "succeeded" && (kind === "check" || kind === "merge")) return { aspect: "dark", word: "Finished" };
  if (state === "succeeded" && report?.verdict) return verdictSignal(report.verdict);
  if (state === "succeeded" && report?.outcome === "blocked") return { aspect: "caution", word: "Needs your help" };
  return runSignals[state] ?? { aspect: "dark", word: state };
}

/** Of a ticket's jobs, newest first: the one that is running, or else the next in line. */
export const currentJob = (jobs: Job[]) =>
  jobs.find(({ state }) => state === "running") ?? jobs.findLast(({ state }) => state === "ready");

/** Of a ticket's runs, newest first: the one to show open. A check, review or merge shows in the change, unless it failed. */
export const leadingRun = (runs: Run[]) =>
  runs.find(
    ({ kind, cause, reason }) => reason !== null || !(kind === "check" || kind === "merge" || cause.kind === "review"),
  );
