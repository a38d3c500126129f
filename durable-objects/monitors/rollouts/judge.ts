/** What the canaries make of a deploy, as a pure function. Only one that was up before can speak against it. */
import type { WatchOutcome } from "../../../protocol/changes.ts";
import type { CanaryRow, Rollout } from "../schema.ts";

export type Conclusion = [WatchOutcome, detail: string];

const named = (canaries: CanaryRow[]) => canaries.map(({ name }) => name).join(", ");
const complaints = (canaries: CanaryRow[]) =>
  canaries
    .map(({ name, reason, history }) => `${name}: ${reason ?? history[0]?.detail ?? "it has not answered"}`)
    .join("\n");

/** Null while it is too early to say. */
export function judgeRollout(rollout: Rollout, canaries: CanaryRow[], now: number): Conclusion | null {
  const { of, commit, startedAt, until, arrivals } = rollout;
  if (canaries.length === 0)
    return ["unwatched", of === "merge" ? "No canary was up to watch it." : "There is no canary."];

  const isOver = now >= until;
  const down = canaries.filter(({ state }) => state === "down");
  const unwell = canaries.filter(
    ({ state, history: [last] }) => state !== "up" || last?.result !== "up" || last.at < startedAt,
  );
  const telling = canaries.filter(({ watch }) => watch.showsRevision);
  const missing = telling.filter(({ id }) => arrivals[id] === undefined);
  const neverArrived: Conclusion = ["unknown", `${named(missing)} never showed the revision ${commit.slice(0, 7)}.`];

  if (of === "revert") {
    if (unwell.length === 0 && missing.length === 0) return ["cleared", `${named(canaries)}: up.`];
    if (!isOver) return null;
    return down.length > 0
      ? ["persists", complaints(down)]
      : missing.length > 0
        ? neverArrived
        : ["unknown", complaints(unwell)];
  }

  // Whether or not the revision can be read: the worst deploys cannot show theirs.
  if (down.length > 0)
    return [
      down.every(({ watch }) => watch.lacksAllMarkers)
        ? "suspect-markers"
        : rollout.overlaps
          ? "ambiguous"
          : "regression",
      complaints(down),
    ];

  const settledAt = Math.max(...Object.values(arrivals)) + (until - startedAt) / 4;
  const hasArrived = telling.length > 0 && missing.length === 0;
  if (hasArrived && unwell.length === 0 && (isOver || now >= settledAt))
    return ["healthy", `${named(telling)}: shows the revision, and stayed up.`];
  if (!isOver) return null;
  if (unwell.length > 0) return ["unknown", complaints(unwell)];
  return missing.length > 0
    ? neverArrived
    : ["steady", `${named(canaries)}: stayed up. No canary can tell which revision is live.`];
}
