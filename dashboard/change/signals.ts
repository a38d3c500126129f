import type { Change, ChangeState, GateCondition, Review, Watch, WatchOutcome } from "../../protocol/changes.ts";
import type { Cause, Job } from "../../protocol/jobs.ts";
import type { Aspect, Signal } from "../ui/Lamp.tsx";

const stateSignals: Record<Exclude<ChangeState, "open">, Signal> = {
  merging: { aspect: "moving", word: "Merging" },
  merged: { aspect: "clear", word: "Merged" },
  reverting: { aspect: "moving", word: "Reverting" },
  reverted: { aspect: "caution", word: "Reverted" },
  closed: { aspect: "dark", word: "Closed" },
};

const awaited: Partial<Record<Cause["kind"], string>> = { check: "checks", review: "review", repair: "repair" };

const afterMerge: Partial<Record<Aspect, string>> = {
  moving: "being watched",
  caution: "in doubt",
  stop: "a canary went down",
};

const unmetSignals: Record<GateCondition["passedBy"], Signal> = {
  nothing: { aspect: "stop", word: "Stops the merge" },
  reason: { aspect: "caution", word: "Needs a reason" },
  person: { aspect: "caution", word: "Needs a person" },
  time: { aspect: "moving", word: "Waiting" },
};

export const outcomeSignals: Record<WatchOutcome, Signal> = {
  healthy: { aspect: "clear", word: "Live and healthy" },
  steady: { aspect: "clear", word: "Everything stayed up" },
  unwatched: { aspect: "dark", word: "Not watched" },
  unknown: { aspect: "caution", word: "Not known to be live and well" },
  regression: { aspect: "stop", word: "It broke a canary" },
  "suspect-markers": { aspect: "stop", word: "A canary lost all its markers" },
  ambiguous: { aspect: "stop", word: "A canary went down after this merge or the one before" },
  cleared: { aspect: "clear", word: "Up again after the revert" },
  persists: { aspect: "stop", word: "Still down after the revert" },
};

export function verdictSignal(verdict: Review["verdict"]): Signal {
  if (verdict === null) return { aspect: "caution", word: "No verdict" };
  return verdict === "approve"
    ? { aspect: "clear", word: "Approved" }
    : { aspect: "caution", word: "Changes asked for" };
}

export const watchSignal = ({ of, outcome }: Watch): Signal =>
  outcome ? outcomeSignals[outcome] : { aspect: "moving", word: `The canaries are watching the ${of}` };

/** A person's merge stands in for it. */
const isPassed = ({ request }: Change, { kind, passedBy }: GateCondition) =>
  request !== null && (passedBy === "person" || request.passed.includes(kind));

/** What keeps it from merging now. */
export const obstaclesTo = (change: Change) => change.gate.filter((each) => !each.met && !isPassed(change, each));

export function conditionSignal(change: Change, condition: GateCondition): Signal {
  if (condition.met) return { aspect: "clear", word: "Met" };
  if (isPassed(change, condition)) return { aspect: "dark", word: `Passed by ${change.request?.by.name}` };
  return unmetSignals[condition.passedBy];
}

/** `job` is the ticket's current one. */
export function changeSignal(change: Change, job?: Job): Signal {
  const { state, watch, request, pull, head } = change;
  if (state === "merged" && watch) {
    const { aspect } = watchSignal(watch);
    if (afterMerge[aspect]) return { aspect, word: `Merged, and ${afterMerge[aspect]}` };
  }
  if (state !== "open") return stateSignals[state];
  if (request) return { aspect: "moving", word: "In line to merge" };
  if (job) return { aspect: "moving", word: `Waiting for ${awaited[job.cause.kind] ?? job.agent ?? "a command"}` };

  const obstacles = obstaclesTo(change);
  if (obstacles.some(({ passedBy }) => passedBy === "nothing")) return { aspect: "stop", word: "Cannot merge" };
  if (pull?.commit === head && pull.ci === "pending") return { aspect: "moving", word: "Waiting for CI" };
  if (obstacles.some(({ passedBy }) => passedBy === "reason")) return { aspect: "caution", word: "Needs a decision" };
  return { aspect: "clear", word: "Ready to merge" };
}
