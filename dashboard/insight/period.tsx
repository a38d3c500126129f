import { Input, type Options, Select } from "../ui/Field.tsx";
import { useParam } from "../ui/param.ts";

const lengths: Options = [["1", "1 day"], ...[7, 30, 90, 365].map((days) => [String(days), `${days} days`] as const)];
const USUAL_DAYS = "30";

/** The period lives in the address. The server judges it. */
export function usePeriod() {
  const [[days], [until]] = [useParam("days"), useParam("until")];
  return { days: Number(days || USUAL_DAYS), until: until || undefined };
}

export function PeriodPicker() {
  const [chosenDays, setDays] = useParam("days");
  const [until, setUntil] = useParam("until");
  const days = chosenDays || USUAL_DAYS;
  const options: Options = lengths.some(([value]) => value === days) ? lengths : [...lengths, [days, `${days} days`]];
  const today = new Date().toISOString().slice(0, 10);
  return (
    <div className="period">
      <Select
        name="days"
        label="Period"
        {...{ options }}
        value={days}
        onChange={({ target }) => setDays(target.value)}
      />
      <Input
        name="until"
        label="Up to (UTC)"
        type="date"
        max={today}
        defaultValue={until || today}
        onChange={({ target }) => setUntil(target.value === today ? "" : target.value)}
      />
    </div>
  );
}
