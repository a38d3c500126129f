import { X } from "lucide-react";
import { type ComponentProps, useId, useState } from "react";
import { Button } from "../../ui/Button.tsx";
import { Field, type Labelled } from "../../ui/Field.tsx";
import type { Offer } from "./sources.ts";

interface CollectionProps<Value> extends Labelled {
  value: Value;
  onChange: (value: Value) => void;
}

export function ListField({ value, onChange, offer, ...labelled }: CollectionProps<string[]> & { offer: Offer }) {
  const listId = useId();
  const add = (item: string) => value.includes(item) || onChange([...value, item]);
  const options = offer.options
    .filter(([item]) => !value.includes(item))
    .map(([item, text]) => (
      <option key={item} value={item}>
        {text}
      </option>
    ));
  return (
    <Field {...labelled}>
      {(control) => (
        <div className="row tokens">
          {value.map((item) => (
            <span key={item} className="chip">
              <span className="one-line">{item}</span>
              <Button
                look="quiet"
                icon={X}
                label={`Remove ${item}`}
                onClick={() => onChange(value.filter((other) => other !== item))}
              />
            </span>
          ))}
          {offer.isOpen ? (
            <>
              <Adder {...control} list={listId} placeholder="Add…" add={add} />
              <datalist id={listId}>{options}</datalist>
            </>
          ) : (
            <select className="input adder" {...control} value="" onChange={({ target }) => add(target.value)}>
              <option value="">Add…</option>
              {options}
            </select>
          )}
        </div>
      )}
    </Field>
  );
}

export function MapField({ value, onChange, ...labelled }: CollectionProps<Record<string, string>>) {
  const entries = Object.entries(value);
  return (
    <Field {...labelled}>
      {(control) => (
        <>
          {entries.map(([key, text]) => (
            <div key={key} className="map-entry">
              <code>{key}</code>
              <textarea
                className="input"
                rows={1}
                aria-label={`Value of ${key}`}
                value={text}
                onChange={({ target }) => onChange({ ...value, [key]: target.value })}
              />
              <Button
                look="quiet"
                icon={X}
                label={`Remove ${key}`}
                onClick={() => onChange(Object.fromEntries(entries.filter(([other]) => other !== key)))}
              />
            </div>
          ))}
          <Adder
            {...control}
            placeholder="Add a name…"
            add={(key) => Object.hasOwn(value, key) || onChange({ ...value, [key]: "" })}
          />
        </>
      )}
    </Field>
  );
}

/** Leaving the box adds what was typed, as Enter does, so that a save cannot miss it. */
function Adder({ add, ...rest }: ComponentProps<"input"> & { add: (text: string) => unknown }) {
  const [typed, setTyped] = useState("");
  function commit() {
    if (typed.trim()) add(typed.trim());
    setTyped("");
  }
  return (
    <input
      className="input adder"
      autoComplete="off"
      enterKeyHint="done"
      {...rest}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
        event.preventDefault();
        event.stopPropagation();
        commit();
      }}
    />
  );
}
