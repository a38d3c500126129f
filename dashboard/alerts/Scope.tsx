import type { Severity } from "../../protocol/boards.ts";
import { useBoardOptions } from "../boards/options.ts";
import { useMe } from "../shell/me.ts";
import { type Options, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { severitySignals } from "./signals.ts";

export interface Scope {
  board: string | null;
  severity: Severity | null;
}

export const severityOptions: Options = [
  ["", "Any"],
  ...Object.entries(severitySignals).map(([value, { word }]) => [value, word] as const),
];

export function ScopeFields({ board, severity }: Partial<Scope>) {
  const { seesEveryBoard } = useMe();
  const boards = useBoardOptions("Any", board).filter(([slug]) => slug !== "" || seesEveryBoard);
  return (
    <div className="field-grid compact">
      <Select name="severity" label="Severity" options={severityOptions} defaultValue={severity ?? ""} />
      <Select name="board" label="Board" options={boards} defaultValue={board ?? ""} />
    </div>
  );
}

export const readScope = (fields: Fields): Scope => ({
  board: fields.text("board") || null,
  severity: fields.choice<Severity | "">("severity") || null,
});

export const describeScope = ({ board, severity }: Scope) =>
  `${severity ? severitySignals[severity].word : "All"} alerts${board ? ` on ${board}` : ""}`;
