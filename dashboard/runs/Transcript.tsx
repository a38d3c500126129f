import { useMemo } from "react";
import type { Run } from "../../protocol/runs.ts";
import { LOG_REMOVED } from "../../protocol/words.ts";
import { useBoard } from "../board/context.ts";
import { Pending } from "../ui/Pending.tsx";
import { useRunLog } from "./log.ts";
import { StepList } from "./StepList.tsx";
import { toSteps } from "./steps.ts";

export function whyBlank({ state, logRemoved }: Run): string {
  if (logRemoved) return LOG_REMOVED;
  return state === "running" ? "Waiting for output…" : "This run left no transcript.";
}

/** A look at a run's latest steps. */
export function Transcript({ run }: { run: Run }) {
  const { stored, entries, storedSeq } = useRunLog(useBoard().slug, run);
  const steps = useMemo(() => toSteps(entries), [entries]);
  return (
    <>
      <Pending query={stored} />
      <StepList {...{ steps, storedSeq }} growing={run.state === "running"} showEndFor={stored.isSuccess}>
        {stored.isSuccess && whyBlank(run)}
      </StepList>
    </>
  );
}
