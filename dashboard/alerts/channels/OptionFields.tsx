/** What every type of channel has: when it is used, and what takes over from it. */
import { useState } from "react";
import type { Channel, QuietHours } from "../../../protocol/channels.ts";
import { Check } from "../../ui/Check.tsx";
import { Input, Select } from "../../ui/Field.tsx";
import type { Fields } from "../../ui/Form.tsx";
import { deviceTimeZone, TimeZoneInput } from "../../ui/TimeZoneInput.tsx";

export function readOptions(fields: Fields) {
  const isTicked = (name: string) => fields.text(name) !== "";
  const quietHours = {
    from: fields.text("quietHours.from"),
    to: fields.text("quietHours.to"),
    timeZone: fields.text("quietHours.timeZone"),
    holdCritical: isTicked("quietHours.holdCritical"),
  };
  return {
    name: fields.text("name"),
    enabled: isTicked("enabled"),
    standby: isTicked("standby"),
    ticketUpdates: isTicked("ticketUpdates"),
    fallbackId: fields.numberOrNull("fallbackId"),
    quietHours: isTicked("isQuiet") ? quietHours : null,
  };
}

export function OptionFields({ channel, others }: { channel?: Channel; others: Channel[] }) {
  const [isQuiet, setQuiet] = useState(Boolean(channel?.quietHours));
  return (
    <>
      {others.length > 0 && (
        <Select
          name="fallbackId"
          label="Fallback"
          hint="Takes over what this channel cannot deliver."
          options={[["", "None"], ...others.map(({ id, name }) => [String(id), name] as const)]}
          defaultValue={channel?.fallbackId ?? ""}
        />
      )}
      <div>
        <Check name="enabled" label="Enabled" defaultChecked={channel?.enabled ?? true} />
        <Check
          name="standby"
          label="Standby"
          hint="Used only as a fallback, or by a route that names it."
          defaultChecked={channel?.standby}
        />
        <Check
          name="ticketUpdates"
          label="Ticket updates"
          hint="One notification when an agent leaves a ticket in Review or Blocked."
          defaultChecked={channel?.ticketUpdates}
        />
        <Check
          name="isQuiet"
          label="Quiet hours"
          hint="All but critical alerts wait until they end."
          checked={isQuiet}
          onChange={(event) => setQuiet(event.target.checked)}
        />
      </div>
      {isQuiet && <QuietHoursFields {...channel?.quietHours} />}
    </>
  );
}

function QuietHoursFields({ from = "22:00", to = "07:00", timeZone, holdCritical }: Partial<QuietHours>) {
  return (
    <>
      <div className="field-grid compact">
        <Input name="quietHours.from" label="From" type="time" defaultValue={from} required />
        <Input name="quietHours.to" label="Until" type="time" defaultValue={to} required />
      </div>
      <TimeZoneInput name="quietHours.timeZone" defaultValue={timeZone ?? deviceTimeZone()} />
      <Check name="quietHours.holdCritical" label="Critical alerts wait too" defaultChecked={holdCritical} />
    </>
  );
}
