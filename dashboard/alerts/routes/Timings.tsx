import type { AlertSettings } from "../../../protocol/alert-rules.ts";
import { change } from "../../api/queries.ts";
import { useBoardOptions } from "../../boards/options.ts";
import { AdminForm } from "../../ui/AdminForm.tsx";
import { Input, Select } from "../../ui/Field.tsx";
import type { Fields } from "../../ui/Form.tsx";
import { SectionHead } from "../../ui/Sections.tsx";
import { readSpan, Span } from "../../ui/Span.tsx";

type Timing = Extract<keyof AlertSettings, `${string}Seconds`>;

const timings: Record<Timing, { label: string; hint: string }> = {
  repeatSeconds: { label: "Remind every", hint: "While nobody has acknowledged the alert." },
  groupSeconds: { label: "Pause in a burst", hint: "Each later pause doubles. What gathers is sent as one." },
  flapSeconds: { label: "Flap window", hint: "An alert that is back this soon after its end is flapping." },
  settleSeconds: { label: "Settled after", hint: "A flapping alert speaks once it has stayed this long." },
  triageSeconds: { label: "Wait for triage", hint: "Then a person is told without a diagnosis." },
};
const timingNames = Object.keys(timings) as Timing[];

const save = (fields: Fields) =>
  change("updateAlertSettings", {
    ...Object.fromEntries(timingNames.map((name) => [name, readSpan(fields, name)])),
    triageBoard: fields.text("triageBoard") || null,
    reportsPerMinute: fields.numberOrNull("reportsPerMinute"),
  });

export function Timings({ settings }: { settings: AlertSettings }) {
  const boards = useBoardOptions("None: tell a person", settings.triageBoard);
  return (
    <section className="stack" aria-label="Timings and triage">
      <SectionHead title="Timings and triage">They hold for every board.</SectionHead>
      <div className="panel padded">
        <AdminForm onSubmit={save}>
          <div className="field-grid">
            {timingNames.map((name) => (
              <div key={name} className="stack tight">
                <Span name={name} label={timings[name].label} seconds={settings[name]} />
                <p className="soft small">{timings[name].hint}</p>
              </div>
            ))}
            <Select
              name="triageBoard"
              label="Triage board"
              hint="For warnings that name no board. Each triage is a paid run there."
              options={boards}
              defaultValue={settings.triageBoard ?? ""}
            />
            <Input
              name="reportsPerMinute"
              label="Reports per minute"
              hint="For each credential. Empty means no limit."
              type="number"
              min={1}
              defaultValue={settings.reportsPerMinute ?? ""}
            />
          </div>
        </AdminForm>
      </div>
    </section>
  );
}
