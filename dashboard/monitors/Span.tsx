import { Input, Select } from "../ui/Field.tsx";
import type { Fields } from "../ui/Form.tsx";
import { inUnits, unitSeconds } from "./describe.ts";

const units = Object.entries(unitSeconds).map(([unit, size]) => [String(size), `${unit}s`] as const);

/** A length of time, typed in any unit. */
export function Span({ name, label, seconds }: { name: string; label: string; seconds: number }) {
  const { amount, size } = inUnits(seconds);
  return (
    <div className="span">
      <Input name={name} label={label} type="number" min={0} step="any" defaultValue={amount} required />
      <Select name={`${name}Unit`} label={`${label}: unit`} hideLabel options={units} defaultValue={size} />
    </div>
  );
}

export const readSpan = (fields: Fields, name: string) =>
  Math.round(fields.number(name) * fields.number(`${name}Unit`));
