/** What the simulation counts. A set of runs in which one of these never came about has not shown what it claims. */

export const faults = [
  ...["runner that dies", "runner that dies before it reports", "runner that stalls", "zombie"],
  ...["write under an old fence", "run that fails", "agent that is stuck"],
  ...["lost request", "slow request", "repeated request", "request that arrives after later ones"],
  "write that commits and times out",
  ...["late alarm", "repeated alarm", "alarm that never rings", "eviction", "eviction in the middle of work"],
  ...["outage of an object", "outage of D1", "outage of GitHub", "GitHub's rate limit", "hours with everything off"],
  ...["outage of a channel", "outage of every channel", "channel that answers 503"],
  ...["failing check", "failing CI", "conflict", "review that asks for changes", "merge that breaks the site"],
  ...["heartbeat that fails", "push by a person", "halt by a person", "edit of the automations"],
] as const;

export const states = [
  ...["run succeeded", "run retryable", "run permanent", "run deferred", "run unknown", "run cancelled"],
  ...["job run again", "job failed", "job cancelled", "result that came too late"],
  ...["stale write by a runner refused", "stale write by an agent refused", "repeat answered from its record"],
  ...["run on the last of a budget", "halt for a usage limit", "halt of the workspace", "halt for a regression"],
  ...["approval asked", "triage", "brake", "waiting work reported", "day with nobody there"],
  ...["merge by a runner", "merge on GitHub", "merge on a person's reason", "revert by a runner", "revert on GitHub"],
  ...["notification", "notification by the fallback"],
] as const;

export type Sighting = (typeof faults)[number] | (typeof states)[number];
export type Counts = Partial<Record<Sighting, number>>;

/** A few seeds meet these or not by luck, which any change to the product deals anew. Only the full run demands them. */
export const rare: Sighting[] = [
  ...["alarm that never rings", "hours with everything off", "outage of every channel", "GitHub's rate limit"],
  ...["conflict", "failing CI", "agent that is stuck", "run on the last of a budget", "brake"],
  ...["halt for a regression", "revert by a runner", "revert on GitHub", "merge on a person's reason"],
  ...["channel that answers 503", "halt for a usage limit", "merge that breaks the site"],
];

const halts: Record<string, Sighting> = {
  "usage-limit": "halt for a usage limit",
  workspace: "halt of the workspace",
  regression: "halt for a regression",
};

export function sightingIn(forge: string, type: string, data: Record<string, string>): Sighting | undefined {
  if (type === "run.ended") return `run ${data.state}` as Sighting;
  if (type === "job.ended" && data.state !== "succeeded") return `job ${data.state}` as Sighting;
  if (type === "run.reported-late") return "result that came too late";
  if (type === "board.halted") return halts[data.source];
  if (type === "approval.asked") return "approval asked";
  if (type === "alert.received" && data.about === "triage") return "triage";
  if (type === "problem.raised" && data.key.startsWith("brake:")) return "brake";
  if (type === "problem.raised" && data.key.startsWith("waiting:")) return "waiting work reported";
  if (type === "change.reverted") return forge === "github" ? "revert on GitHub" : "revert by a runner";
}

export const totalOf = (runs: { counts: Counts }[], what: Sighting) =>
  runs.reduce((sum, { counts }) => sum + (counts[what] ?? 0), 0);

export const neverSeen = (runs: { counts: Counts }[]) =>
  [...faults, ...states].filter((what) => totalOf(runs, what) === 0);
