import { useLocation } from "wouter";
import type { Severity } from "../../protocol/boards.ts";
import type { Monitor } from "../../protocol/monitors.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import type { ButtonProps } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input, type Options, Select } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { CanaryFields, readCanary } from "./CanaryFields.tsx";
import { monitorPath } from "./describe.ts";
import { HeartbeatFields, readHeartbeat } from "./HeartbeatFields.tsx";

const severities: Options = [
  ["critical", "Critical: tell a person at once"],
  ["warning", "Warning: have an agent look first"],
  ["info", "Info: only record it"],
];

interface MonitorButtonProps {
  kind: Monitor["kind"];
  /** The one to edit. Without it, the form makes a new one and opens it. */
  monitor?: Monitor;
  button: ButtonProps;
}

export function MonitorButton({ kind, monitor, button }: MonitorButtonProps) {
  const { slug } = useBoard();
  const [, navigate] = useLocation();

  async function save(fields: Fields) {
    const common = { slug, name: fields.text("name"), severity: fields.choice<Severity>("severity") };
    const input = { ...common, ...(kind === "canary" ? readCanary(fields) : readHeartbeat(fields)) };
    if (monitor) await change("updateMonitor", { ...input, id: monitor.id });
    else navigate(monitorPath(slug, (await change("createMonitor", { ...input, kind })).id));
  }

  return (
    <DialogButton wide title={monitor ? `Edit ${monitor.name}` : `New ${kind}`} button={button}>
      {(close) => (
        <Form
          submit={monitor ? "Save" : `Add ${kind}`}
          onCancel={close}
          onSubmit={(fields) => save(fields).then(close)}
        >
          <div className="field-grid">
            <Input name="name" label="Name" defaultValue={monitor?.name} required autoFocus={!monitor} />
            <Select name="severity" label="When it is down" options={severities} defaultValue={monitor?.severity} />
          </div>
          {kind === "canary" ? (
            <CanaryFields canary={monitor?.kind === kind ? monitor : undefined} />
          ) : (
            <HeartbeatFields heartbeat={monitor?.kind === kind ? monitor : undefined} />
          )}
        </Form>
      )}
    </DialogButton>
  );
}
