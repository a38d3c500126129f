import { type ComponentProps, useId } from "react";
import { Input } from "./Field.tsx";

export const deviceTimeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export function TimeZoneInput(props: Omit<ComponentProps<typeof Input>, "label">) {
  const zonesId = useId();
  return (
    <>
      <Input label="Time zone" list={zonesId} required {...props} />
      <datalist id={zonesId}>
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}
