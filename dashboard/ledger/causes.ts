import type { Cause, Job } from "../../protocol/jobs.ts";
import type { Run } from "../../protocol/runs.ts";

const causes: Record<Cause["kind"], (by: string) => string> = {
  assigned: (by) => `${by} assigned the ticket`,
  moved: (by) => `${by} moved the ticket`,
  edited: (by) => `${by} edited the ticket`,
  comment: (by) => `${by} commented`,
  mention: (by) => `A mention by ${by}`,
  retry: (by) => `${by} asked for a run`,
  "by-hand": (by) => `${by} ran it by hand`,
  alert: () => "An alert came",
  message: () => "A message fitted no board",
  woke: () => "The ticket's time came",
  "sub-tickets": () => "Sub-tickets changed",
  "job-ended": () => "Another job ended",
  schedule: () => "Its schedule was due",
  commit: () => "A commit reached the default branch",
  idle: () => "The board went quiet",
  webhook: () => "A webhook was called",
  check: () => "A change needed its checks",
  review: () => "A change needed a review",
  repair: () => "A change needed repair",
  merge: () => "A change passed the gate",
  revert: () => "A change was to be reverted",
  publication: () => "An approved item was due to go out",
};

export const describeCause = ({ kind, by }: Run["cause"]) => causes[kind]?.(by) ?? kind;

/** Who or what does a job. */
export function doerOf({ agent, command, kind, cause }: Job | Run): string {
  if (kind === "check") return "The check";
  if (kind === "merge") return cause.kind === "revert" ? "The revert" : "The merge";
  return agent ?? (command ? `Command ${command}` : kind);
}
