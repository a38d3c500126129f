import type { Change } from "../../protocol/changes.ts";
import { LampGlass } from "../ui/Lamp.tsx";
import { conditionSignal } from "./signals.ts";

export function Gate({ change }: { change: Change }) {
  // A setback has a notice of its own above.
  const conditions = change.gate.filter(({ kind }) => kind !== "setback");
  if (conditions.length === 0) return null;
  return (
    <ul className="gate" aria-label="Conditions for the merge">
      {conditions.map((condition) => {
        const { aspect, word } = conditionSignal(change, condition);
        return (
          <li key={condition.kind} data-aspect={aspect}>
            <LampGlass aspect={aspect} />
            <span className="row grow">
              <span>{condition.message}</span>
              <strong className={condition.met ? "unseen" : "small"}>{word}</strong>
            </span>
          </li>
        );
      })}
    </ul>
  );
}
