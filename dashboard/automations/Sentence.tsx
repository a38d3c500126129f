import type { Automation } from "../../protocol/automations.ts";
import { joined, sayAction, sayCondition, sayTrigger } from "./sentences.tsx";

export function Sentence({ automation: { trigger, conditions, actions } }: { automation: Automation }) {
  // KittyClaw's files have two of these after every run, and what they stand for is part of any run.
  const steps = actions
    .filter(({ type }) => !type.endsWith("AgentMemory"))
    .map((action, index) => [
      index > 0 && (action.needsSuccess ? ", then " : ", then in any case "),
      sayAction(action),
    ]);
  return (
    <dl className="sentence">
      <dt>When</dt>
      <dd>{sayTrigger(trigger)}</dd>
      {conditions.length > 0 && (
        <>
          <dt>If</dt>
          <dd>{joined(conditions.map(sayCondition), ", and ")}</dd>
        </>
      )}
      <dt>Then</dt>
      <dd>{steps.length > 0 ? joined(steps.flat(), "") : "do nothing"}</dd>
    </dl>
  );
}
