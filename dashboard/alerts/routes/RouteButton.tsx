import { useState } from "react";
import type { AlertRoute } from "../../../protocol/alert-rules.ts";
import type { Channel } from "../../../protocol/channels.ts";
import type { ButtonProps } from "../../ui/Button.tsx";
import { Check } from "../../ui/Check.tsx";
import { DialogButton } from "../../ui/Dialog.tsx";
import { Select } from "../../ui/Field.tsx";
import { type Fields, Form } from "../../ui/Form.tsx";
import { readScope, ScopeFields } from "../Scope.tsx";

type Action = AlertRoute["action"];

export const actionWords: Record<Action, string> = {
  notify: "Tell a person at once",
  triage: "Ask the triage agent, then tell a person",
  record: "Only record them",
};

interface RouteFormProps {
  start?: AlertRoute;
  channels: Channel[];
  save: (route: AlertRoute) => Promise<unknown>;
}

export function RouteButton({ title, button, ...form }: RouteFormProps & { title: string; button: ButtonProps }) {
  return (
    <DialogButton title={title} button={button}>
      {(close) => <RouteForm {...form} close={close} />}
    </DialogButton>
  );
}

function RouteForm({ start, channels, save, close }: RouteFormProps & { close: () => void }) {
  const [action, setAction] = useState(start?.action ?? "notify");
  function submit(fields: Fields) {
    const channelIds = channels.map(({ id }) => id).filter((id) => fields.text(`channel-${id}`));
    return save({ ...readScope(fields), action, channelIds }).then(close);
  }
  return (
    <Form submit="Save route" onSubmit={submit} onCancel={close}>
      <ScopeFields {...start} />
      <Select
        name="action"
        label="Action"
        options={Object.entries(actionWords)}
        value={action}
        onChange={(event) => setAction(event.target.value as Action)}
      />
      {action !== "record" && channels.length > 0 && (
        <fieldset className="choices">
          <legend>Channels</legend>
          {channels.map(({ id, name, enabled, standby }) => (
            <Check
              key={id}
              name={`channel-${id}`}
              label={`${name}${enabled ? (standby ? " (standby)" : "") : " (off)"}`}
              defaultChecked={start?.channelIds.includes(id)}
            />
          ))}
          <p className="soft small">With none ticked, it uses every channel that is not on standby.</p>
        </fieldset>
      )}
    </Form>
  );
}
