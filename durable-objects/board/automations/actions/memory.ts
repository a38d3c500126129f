/** KittyClaw's memory actions. What they stand for has been done by the time that they are reached. */
import type { LedgerContext } from "../../ledger/context.ts";
import { findRun, requireJob } from "../../ledger/queries.ts";
import { findLesson } from "../../lessons/queries.ts";
import { type Result, type Scene, skipped, succeeded } from "./scene.ts";

/** The run before it proposes its own lesson, so this step pays for no second run, and records what came of it. */
export function consolidateAgentMemory(ctx: LedgerContext, _: unknown, { facts }: Scene): Result {
  const run = facts.job?.agent ? findRun(ctx, requireJob(ctx, facts.job.id).lastRunId) : undefined;
  if (!run) return skipped("No agent ran before this step, and only a run proposes a lesson");
  const lesson = findLesson(ctx, run.proposedLessonId);
  if (lesson)
    return succeeded(
      `${run.agent} proposed lesson ${lesson.id}, which is ${lesson.state === "proposed" ? "waiting for a person" : lesson.state}`,
    );
  if (run.state !== "succeeded") return skipped(`${run.agent} may propose a lesson when it tries again`);
  return skipped(
    run.setback ? `${run.agent} found nothing to propose` : "There was no kickback or failure to learn from",
  );
}

export const commitAgentMemory = () => skipped("Lessons are kept on the board, and need no commit");
