import { useState } from "react";
import type { Channel } from "../../../protocol/channels.ts";
import { change } from "../../api/queries.ts";
import { useBoardOptions } from "../../boards/options.ts";
import { NotifyThisDevice } from "../../status/NotifyThisDevice.tsx";
import { Check } from "../../ui/Check.tsx";
import { Input, Select } from "../../ui/Field.tsx";
import { type Fields, Form } from "../../ui/Form.tsx";
import { OptionFields, readOptions } from "./OptionFields.tsx";
import { channelTypes } from "./types.ts";

type Type = Channel["type"];

const KEPT = "Leave empty to keep";

interface FormProps {
  channels: Channel[];
  close: () => void;
}

export function NewChannel({ channels, close }: FormProps) {
  const [type, setType] = useState<Type>("ntfy");
  const create = (fields: Fields) =>
    change("createChannel", { type, ...readDestination(type, fields), ...readOptions(fields) }).then(close);
  return (
    <>
      <Select
        name="type"
        label="Type"
        hint={channelTypes[type].guide}
        options={Object.entries(channelTypes).map(([value, { word }]) => [value, word])}
        value={type}
        onChange={(event) => setType(event.target.value as Type)}
      />
      {type === "web-push" ? (
        <NotifyThisDevice />
      ) : (
        <Form key={type} submit="Add channel" onSubmit={create} onCancel={close}>
          <Input name="name" label="Name" defaultValue={channelTypes[type].word} required />
          <DestinationFields type={type} />
          <OptionFields others={channels} />
        </Form>
      )}
    </>
  );
}

export function EditChannel({ channel, channels, close }: FormProps & { channel: Channel }) {
  const { id, type, name, target } = channel;
  const update = (fields: Fields) =>
    change("updateChannel", { id, ...readDestination(type, fields), ...readOptions(fields) }).then(close);
  return (
    <Form submit="Save" onSubmit={update} onCancel={close}>
      <p className="soft">
        {channelTypes[type].word} · {target}
      </p>
      <Input name="name" label="Name" defaultValue={name} required />
      <DestinationFields type={type} isStored />
      <OptionFields channel={channel} others={channels.filter((other) => other.id !== id)} />
    </Form>
  );
}

/** An empty field is not sent, so the stored value stays. */
function readDestination(type: Type, fields: Fields) {
  const names = ["board", ...channelTypes[type].fields.map(({ name }) => name)];
  const read = (name: string) => fields.text(name) || (fields.text(`remove-${name}`) ? null : undefined);
  return Object.fromEntries(names.map((name) => [name, read(name)]));
}

/** The control plane never sends these back, so they always start empty. */
function DestinationFields({ type, isStored = false }: { type: Type; isStored?: boolean }) {
  const boards = useBoardOptions(isStored ? "Keep the board" : "Choose a board");
  return (
    <>
      {type === "command" && <Select name="board" label="Board of the runner" options={boards} required={!isStored} />}
      {channelTypes[type].fields.map(({ name, label, example, hint, optional }) => (
        <Input
          key={name}
          {...{ name, hint }}
          label={optional ? `${label} (optional)` : label}
          placeholder={isStored ? KEPT : example}
          required={!isStored && !optional}
          inputMode={name === "url" ? "url" : undefined}
          autoCapitalize="none"
          spellCheck={false}
        />
      ))}
      {channelTypes[type].fields
        .filter(({ optional }) => isStored && optional)
        .map(({ name, label }) => (
          <Check key={name} name={`remove-${name}`} label={`Remove the stored ${label.toLowerCase()}`} />
        ))}
    </>
  );
}
