import { SECOND } from "../../protocol/time.ts";
import { largestUnit, unitsMs } from "../../protocol/words.ts";
import { Input, Select } from "./Field.tsx";
import type { Fields } from "./Form.tsx";

const units = Object.entries(unitsMs).map(([unit, ms]) => [String(ms / SECOND), `${unit}s`] as const);

/** A length of time, typed in any unit. */
export function Span({ name, label, seconds }: { name: string; label: string; seconds: number }) {
  const size = largestUnit(seconds * SECOND).ms / SECOND;
  return (
    <div className="span">
      <Input name={name} label={label} type="number" min={0} step="any" defaultValue={seconds / size} required />
      <Select name={`${name}Unit`} label={`${label}: unit`} hideLabel options={units} defaultValue={size} />
    </div>
  );
}

export const readSpan = (fields: Fields, name: string) =>
  Math.round(fields.number(name) * fields.number(`${name}Unit`));
