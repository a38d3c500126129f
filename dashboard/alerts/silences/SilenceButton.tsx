import { useState } from "react";
import type { Silence } from "../../../protocol/alert-rules.ts";
import { limits } from "../../../protocol/limits.ts";
import { DAY, HOUR, iso } from "../../../protocol/time.ts";
import { change } from "../../api/queries.ts";
import { Button, type ButtonProps } from "../../ui/Button.tsx";
import { DialogButton } from "../../ui/Dialog.tsx";
import { Input } from "../../ui/Field.tsx";
import { type Fields, Form } from "../../ui/Form.tsx";
import { readScope, type Scope, ScopeFields } from "../Scope.tsx";

type Match = Scope & { text: string };

/** Null is a window whose times are typed in. */
const lengths: [label: string, ms: number | null][] = [
  ["1 hour", HOUR],
  ["4 hours", 4 * HOUR],
  ["1 day", DAY],
  ["1 week", 7 * DAY],
  ["Other", null],
];

interface SilenceFormProps {
  like?: Match;
  onMade?: (silence: Silence) => void;
}

export function SilenceButton({ button, ...form }: SilenceFormProps & { button: ButtonProps }) {
  return (
    <DialogButton title="New silence" button={button}>
      {(close) => <SilenceForm {...form} close={close} />}
    </DialogButton>
  );
}

function SilenceForm({ like, onMade, close }: SilenceFormProps & { close: () => void }) {
  const [lengthMs, setLengthMs] = useState<number | null>(HOUR);

  async function create(fields: Fields) {
    const typed = (name: string) => iso(Date.parse(fields.text(name)));
    const silence = await change("createSilence", {
      ...readScope(fields),
      text: fields.text("text") || null,
      reason: fields.text("reason"),
      startsAt: fields.text("startsAt") ? typed("startsAt") : undefined,
      endsAt: lengthMs === null ? typed("endsAt") : iso(Date.now() + lengthMs),
    });
    onMade?.(silence);
    close();
  }

  return (
    <Form submit="Silence" onSubmit={create} onCancel={close}>
      <Input
        name="text"
        label="Title or key contains"
        hint="In any letter case. Empty matches every alert of the severity and board below."
        maxLength={limits.titleChars}
        defaultValue={like?.text}
      />
      <ScopeFields {...like} />
      <fieldset className="choices">
        <legend>For</legend>
        {lengths.map(([label, ms]) => (
          <Button key={label} aria-pressed={ms === lengthMs} onClick={() => setLengthMs(ms)}>
            {label}
          </Button>
        ))}
      </fieldset>
      {lengthMs === null && (
        <div className="field-grid">
          <Input name="startsAt" label="From" hint="Empty means now." type="datetime-local" />
          <Input name="endsAt" label="Until" hint="In this device's time zone." type="datetime-local" required />
        </div>
      )}
      <Input name="reason" label="Reason" hint="Shown in the history of each alert that it keeps quiet." required />
    </Form>
  );
}
