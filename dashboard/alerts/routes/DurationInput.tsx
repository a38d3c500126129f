import { Input, Select } from "../../ui/Field.tsx";
import type { Fields } from "../../ui/Form.tsx";

const units = [
  [1, "seconds"],
  [60, "minutes"],
  [3600, "hours"],
  [86_400, "days"],
] as const;

interface DurationProps {
  name: string;
  label: string;
  hint: string;
  seconds: number;
}

/** Starts in the largest unit that shows the value exactly. */
export function DurationInput({ name, label, hint, seconds }: DurationProps) {
  const [unit] = units.findLast(([size]) => seconds >= size && seconds % size === 0) ?? units[0];
  return (
    <div className="duration-input">
      <Input {...{ name, label, hint }} type="number" min={0} step="any" defaultValue={seconds / unit} required />
      <Select
        name={`${name}Unit`}
        label={`${label}: unit`}
        hideLabel
        options={units.map(([size, word]) => [String(size), word])}
        defaultValue={unit}
      />
    </div>
  );
}

export const readSeconds = (fields: Fields, name: string) =>
  Math.round(fields.number(name) * fields.number(`${name}Unit`));
