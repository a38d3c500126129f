/**
 * The conditions for a merge, as one pure function. It fails closed: what is missing, stale or unknown is unmet. It reads
 * exit codes and the verdict's field, never anybody's prose.
 */

import type { GateCondition } from "../../../protocol/changes.ts";
import type { Halt, Policy } from "../../../protocol/policy.ts";
import { plural } from "../../../protocol/words.ts";
import { isProposal, whyOutOfScope } from "./proposal.ts";
import type { ChangeRow } from "./schema.ts";

export interface Circumstances {
  policy: Policy;
  /** One that this change may not pass. */
  halt: Halt | undefined;
  mergesToday: number;
  /** A job that may yet add to the change. */
  busyWithJob: number | undefined;
  watchedTicketId: number | undefined;
  /** Its ticket writes a lesson into the instructions. */
  isPromotion: boolean;
  /** Why no agent can review it, if none can. */
  noReviewer: string | null;
}

/** Whatever was said of another commit is as good as never said. */
export const ofHead = <Said extends { commit: string }>({ head }: ChangeRow, said: Said | null) =>
  said?.commit === head ? said : null;

export const evidenceOf = (change: ChangeRow) => (change.needsRecheck ? null : ofHead(change, change.evidence));
export const reviewOf = (change: ChangeRow) => (change.needsReview ? null : ofHead(change, change.review));

/** A merge goes ahead only while the default branch is still here. Null takes it as it is. */
export const baseToMergeOn = (change: ChangeRow) =>
  change.request?.passed.includes("checks") ? null : (evidenceOf(change)?.base ?? null);

export function ciOf(change: ChangeRow, { requireCi }: Policy) {
  if (!change.pull) return requireCi ? "pending" : "none";
  const ci = ofHead(change, change.pull)?.ci ?? "pending";
  return ci === "none" && requireCi ? "pending" : ci;
}

type Finding = [met: boolean, message: string];

export function gate(change: ChangeRow, circumstances: Circumstances): GateCondition[] {
  const { policy, halt, mergesToday, busyWithJob, watchedTicketId, isPromotion } = circumstances;
  const { protectedPaths = [], sandboxed = true } = ofHead(change, change.evidence) ?? {};
  const isCapped = policy.dailyMerges !== null && mergesToday >= policy.dailyMerges;

  const condition = (kind: GateCondition["kind"], passedBy: GateCondition["passedBy"], [met, message]: Finding) => [
    { kind, met, message, passedBy },
  ];
  const obstacle = (
    kind: GateCondition["kind"],
    passedBy: GateCondition["passedBy"],
    message: string | false | null | undefined,
  ) => (message ? condition(kind, passedBy, [false, message]) : []);

  return [
    ...condition("checks", "reason", judgeChecks(change, policy)),
    ...condition("verdict", "reason", judgeVerdict(change, circumstances)),
    ...(change.pull || policy.requireCi ? condition("ci", "reason", judgeCi(change, policy)) : []),
    ...condition("mergeable", "nothing", judgeMergeable(change)),
    ...obstacle(
      "protected-paths",
      "person",
      !isProposal(change) &&
        protectedPaths.length > 0 &&
        `Only a person may merge a change to ${protectedPaths.join(", ")}`,
    ),
    ...obstacle(
      "proposal",
      "person",
      isProposal(change)
        ? "Only a person may merge what the improver proposes"
        : isPromotion && "Only a person may merge a promoted lesson",
    ),
    ...obstacle("scope", "reason", whyOutOfScope(change, ofHead(change, change.evidence))),
    ...obstacle(
      "sandbox",
      "person",
      !sandboxed && !policy.autoMergeUnsandboxed && "It was checked on a runner without a sandbox",
    ),
    ...obstacle("setback", "person", change.setback),
    ...obstacle("halt", "nothing", halt && `The board is halted: ${halt.reason}`),
    ...obstacle("merges-per-day", "nothing", isCapped && `Today's limit of ${plural(mergesToday, "merge")} is used up`),
    ...obstacle("busy", "time", busyWithJob !== undefined && `Job ${busyWithJob} is still on the ticket`),
    ...obstacle(
      "watch",
      "time",
      watchedTicketId !== undefined && `The canaries are still watching #${watchedTicketId}`,
    ),
  ];
}

function judgeChecks(change: ChangeRow, policy: Policy): Finding {
  const evidence = evidenceOf(change);
  if (!evidence) return [false, "The checks have not run on this commit, with the default branch as it is"];
  if (evidence.conflicts.length > 0) return [false, "The checks cannot run until the conflict is mended"];
  const failed = evidence.checks.find(({ exitCode }) => exitCode !== 0);
  if (failed) return [false, `${failed.command} failed`];
  if (evidence.checks.length > 0) return [true, `${plural(evidence.checks.length, "check")} passed`];
  if (ciOf(change, policy) === "passed") return [true, "The repository leaves checking to CI"];
  return [false, 'Nothing checks this change. Add "checks" to .agents/signalbox.json'];
}

function judgeVerdict(change: ChangeRow, { policy, noReviewer }: Circumstances): Finding {
  const review = reviewOf(change);
  if (change.remarks.length > 0)
    return [false, `No answer has come to ${plural(change.remarks.length, "comment")} on the pull request`];
  if (review?.verdict === "approve") return [true, `${review.reviewer} approved this commit`];
  if (review?.verdict === "request_changes") return [false, `${review.reviewer} asked for changes`];
  if (!policy.requireReview) return [true, "This board asks for no review"];
  return [false, review ? "The review ended without a verdict" : (noReviewer ?? "This commit has not been reviewed")];
}

function judgeCi(change: ChangeRow, policy: Policy): Finding {
  const ci = ciOf(change, policy);
  const messages = {
    none: "The repository has no CI",
    pending: "CI has not reported",
    passed: "CI passed",
    failed: "CI failed",
  };
  return [ci === "none" || ci === "passed", messages[ci]];
}

function judgeMergeable(change: ChangeRow): Finding {
  const { conflicts = [] } = evidenceOf(change) ?? {};
  if (conflicts.length > 0) return [false, `It conflicts with the default branch in ${conflicts.join(", ")}`];
  if (change.pull?.error) return [false, change.pull.error];
  const mergeable = change.pull ? (ofHead(change, change.pull)?.mergeable ?? null) : true;
  if (mergeable === null) return [false, "The forge has not said whether it can be merged"];
  return [mergeable, mergeable ? "No conflict is known" : "It conflicts with the default branch"];
}

/** A reason stands in for a condition as the person found it: "CI has not reported" does not cover "CI failed". */
export const isExcused = ({ request }: ChangeRow, { message }: GateCondition) =>
  request?.accepted.includes(message) ?? false;

/** The unmet conditions that still count once a person has asked for the merge, or with none, all of them. */
export function obstaclesTo(change: ChangeRow, conditions: GateCondition[]): GateCondition[] {
  const isPassed = (condition: GateCondition) =>
    (change.request && condition.passedBy === "person") || isExcused(change, condition);
  return conditions.filter((condition) => !condition.met && !isPassed(condition));
}
