import type { ReactNode } from "react";
import { Check } from "../../ui/Check.tsx";
import { Input } from "../../ui/Field.tsx";
import { PartFields, PartList } from "./PartFields.tsx";
import { newPart, type Part } from "./parts.ts";

export interface Draft {
  id: string;
  name?: string;
  enabled: boolean;
  trigger: Part;
  conditions: Part[];
  actions: Part[];
}

export const blank: Draft = {
  id: "",
  enabled: true,
  trigger: newPart("trigger", "statusChange"),
  conditions: [],
  actions: [],
};

interface FieldsProps {
  place: string;
  isNew: boolean;
  value: Draft;
  onChange: (value: Draft) => void;
}

export function AutomationFields({ place, isNew, value, onChange }: FieldsProps) {
  const text = (key: "id" | "name") => ({
    name: `${place}.${key}`,
    value: value[key] ?? "",
    onChange: ({ target }: { target: HTMLInputElement }) => onChange({ ...value, [key]: target.value }),
  });
  const parts = <Key extends "trigger" | "conditions" | "actions">(key: Key) => ({
    place: `${place}.${key}`,
    value: value[key],
    onChange: (next: Draft[Key]) => onChange({ ...value, [key]: next }),
  });
  return (
    <>
      <div className="automation-identity">
        <Input {...text("name")} label="Name" placeholder="What it is for" />
        <Input {...text("id")} label="ID" placeholder="review-bugs" spellCheck={false} readOnly={!isNew} />
        <Check
          name={`${place}.enabled`}
          label="On"
          checked={value.enabled}
          onChange={({ target }) => onChange({ ...value, enabled: target.checked })}
        />
      </div>
      <Clause word="When">
        <PartFields part="trigger" title="Trigger" {...parts("trigger")} />
      </Clause>
      <Clause word="If">
        <PartList part="condition" {...parts("conditions")} />
      </Clause>
      <Clause word="Then">
        <PartList part="action" {...parts("actions")} />
        {value.actions.length > 0 && (
          <p className="soft small">
            Titles, comments and bodies can hold{" "}
            {"{ticketId}, {ticketTitle}, {ticketStatus}, {assignee}, {eventText} and {date}"}.
          </p>
        )}
      </Clause>
    </>
  );
}

function Clause({ word, children }: { word: string; children: ReactNode }) {
  return (
    <section className="clause">
      <h3>{word}</h3>
      {children}
    </section>
  );
}
