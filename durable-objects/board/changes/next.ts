/** What an open change needs next, as a pure function. */

import { codeBlock } from "../../../protocol/words.ts";
import { type Circumstances, ciOf, evidenceOf, gate, isExcused, ofHead, reviewOf } from "./gate.ts";
import { whyOutOfScope } from "./proposal.ts";
import type { ChangeRow } from "./schema.ts";

export interface Objection {
  /** What the executor is asked to do. */
  task: string;
  /** In the words of a check or a reviewer. */
  detail: string;
}

export type Next =
  { step: "check" | "review" | "merge" } | { step: "repair"; objection: Objection } | { step: "wait"; what: string };

export function nextFor(change: ChangeRow, circumstances: Circumstances): Next {
  const { policy, noReviewer } = circumstances;
  const passed = gate(change, circumstances).flatMap((condition) =>
    isExcused(change, condition) ? [condition.kind] : [],
  );
  // After a check that came to nothing, another would too.
  if (!evidenceOf(change) && !passed.includes("checks")) return { step: change.setback ? "merge" : "check" };

  const [, objection] = objectionsTo(change).find(([kind]) => !passed.some((each) => each === kind)) ?? [];
  if (objection) return { step: "repair", objection };

  // A verdict given without CI's logs or the preview would have to be given again.
  if (ciOf(change, policy) === "pending" && !passed.includes("ci")) return { step: "wait", what: "CI" };
  if (policy.requireReview && !noReviewer && !reviewOf(change) && !passed.includes("verdict")) {
    return change.preview && !ofHead(change, change.preview)?.isReady
      ? { step: "wait", what: "its preview" }
      : { step: "review" };
  }
  const isUnknown =
    change.pull && (change.pull.error !== null || (ofHead(change, change.pull)?.mergeable ?? null) === null);
  return isUnknown ? { step: "wait", what: "the forge" } : { step: "merge" };
}

/** By the condition of the gate that each fails, the most basic first. */
function objectionsTo(change: ChangeRow): [kind: string, Objection][] {
  const { conflicts = [], checks = [] } = evidenceOf(change) ?? {};
  const [pull, review] = [ofHead(change, change.pull), reviewOf(change)];
  const failed = checks.filter(({ exitCode }) => exitCode !== 0);
  const asked = [...change.remarks, ...(review?.verdict === "request_changes" ? [review.summary] : [])];
  const overreach = whyOutOfScope(change, evidenceOf(change));

  const found: Record<string, Objection | false> = {
    mergeable: (conflicts.length > 0 || pull?.mergeable === false) && {
      task: "Your change conflicts with the default branch. Merge that into your branch, and settle the conflicts.",
      detail: conflicts.join("\n"),
    },
    scope: overreach !== null && {
      task: "Your change may hold only instructions. Take the rest out, and put it in `followUps` for a person.",
      detail: overreach,
    },
    checks: failed.length > 0 && {
      task: "The runner ran the checks on your change, merged with the default branch, and they failed. Mend the cause.",
      detail: failed
        .map(({ command, exitCode, output }) => `${command} (exit code ${exitCode})\n${codeBlock(output)}`)
        .join("\n\n"),
    },
    ci: pull?.ci === "failed" && { task: "CI failed on your change. Mend the cause.", detail: pull.ciReport },
    verdict: asked.length > 0 && {
      task: "The reviewer asked for changes. Make them or, where you disagree, give your reasons in your report.",
      detail: asked.join("\n\n"),
    },
  };
  return Object.entries(found).filter((entry): entry is [string, Objection] => entry[1] !== false);
}
