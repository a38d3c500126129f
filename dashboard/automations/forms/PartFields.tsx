import { forms } from "virtual:automation-forms";
import { ArrowDown, ArrowUp, Trash2 } from "lucide-react";
import { type ReactNode, use } from "react";
import { Button } from "../../ui/Button.tsx";
import { Check } from "../../ui/Check.tsx";
import { type Options, Select } from "../../ui/Field.tsx";
import { Fold } from "../../ui/Fold.tsx";
import { FieldErrors, isAbout } from "../../ui/Form.tsx";
import type { FieldForm } from "./derive.ts";
import { formOf, newPart, type Part, type Role } from "./parts.ts";
import { ValueField } from "./ValueField.tsx";
import { inWords, plainly, typeNames, wordingOf } from "./wording.ts";

interface Placed {
  part: Role;
  /** Where it is in the file, by which the server's complaints find their fields. */
  place: string;
  /** Inside an `anyOf`, which cannot hold another. */
  nested?: boolean;
}

/** Two have checkboxes of their own, and `abortOnFailure` is only an older way to say `needsSuccess`. */
const apart = new Set(["negate", "needsSuccess", "abortOnFailure"]);

function typeOptions({ part, nested }: Placed, current?: string): Options {
  return forms[part]
    .filter(({ type }) => type === current || (typeNames[part][type] !== null && !(nested && type === "anyOf")))
    .map(({ type }) => [type, typeNames[part][type] ?? inWords(type)]);
}

interface PartFieldsProps extends Placed {
  title: string;
  value: Part;
  onChange: (value: Part) => void;
  /** There is a step before it. */
  follows?: boolean;
  controls?: ReactNode;
}

export function PartFields({ title, value, onChange, follows, controls, ...placed }: PartFieldsProps) {
  const { part, place } = placed;
  const errors = use(FieldErrors);
  const form = formOf(part, value.type);
  const fields = form?.fields.filter(({ key }) => !apart.has(key)) ?? [];
  const rare = fields.filter(({ key }) => wordingOf(value.type, key).rare);
  const changed = rare.filter(({ key, initial }) => JSON.stringify(value[key]) !== JSON.stringify(initial));
  const rareIsWrong = rare.some(({ key }) => errors.some((error) => isAbout(error, `${place}.${key}`)));

  const flag = (key: string, label: string) => (
    <Check
      name={`${place}.${key}`}
      label={label}
      checked={value[key] === true}
      onChange={({ target }) => onChange({ ...value, [key]: target.checked })}
    />
  );
  const grid = (shown: FieldForm[]) => (
    <div className="field-grid">
      {shown.map((field) =>
        field.kind === "conditions" ? (
          <PartList
            key={field.key}
            part="condition"
            place={`${place}.${field.key}`}
            nested
            value={(value[field.key] ?? []) as Part[]}
            onChange={(parts) => onChange({ ...value, [field.key]: parts })}
          />
        ) : (
          <ValueField key={`${value.type}.${field.key}`} {...{ field, place, onChange }} part={value} />
        ),
      )}
    </div>
  );

  return (
    <fieldset className="part" aria-label={title}>
      <div className="part-head">
        <Select
          name={`${place}.type`}
          label={`${title}: type`}
          hideLabel
          options={typeOptions(placed, value.type)}
          value={value.type}
          onChange={({ target }) => onChange(newPart(part, target.value))}
        />
        {part === "condition" && flag("negate", "Negate")}
        {controls}
        <p className="soft small">{plainly(form?.summary)}</p>
      </div>
      {grid(fields.filter((field) => !rare.includes(field)))}
      {follows && flag("needsSuccess", "Needs the step before to succeed")}
      {rare.length > 0 && (
        <Fold
          keepOpen={rareIsWrong}
          summary={<span className="soft">More options{changed.length > 0 && ` (${changed.length} set)`}</span>}
        >
          {grid(rare)}
        </Fold>
      )}
    </fieldset>
  );
}

export function PartList({ value, onChange, ...placed }: Placed & { value: Part[]; onChange: (all: Part[]) => void }) {
  const { part, place, nested } = placed;
  const noun = nested ? "alternative" : part;
  const isOrdered = part === "action";
  const prompt = `Add ${noun === "condition" ? "a" : "an"} ${noun}`;

  function controls(moved: Part, index: number) {
    const others = value.toSpliced(index, 1);
    const moveTo = (to: number) => ({
      disabled: to < 0 || to > others.length,
      onClick: () => onChange(others.toSpliced(to, 0, moved)),
    });
    const it = `${noun} ${index + 1}`;
    return (
      <div className="part-controls">
        {isOrdered && <Button look="quiet" icon={ArrowUp} label={`Move ${it} earlier`} {...moveTo(index - 1)} />}
        {isOrdered && <Button look="quiet" icon={ArrowDown} label={`Move ${it} later`} {...moveTo(index + 1)} />}
        <Button look="quiet" icon={Trash2} label={`Remove ${it}`} onClick={() => onChange(others)} />
      </div>
    );
  }

  return (
    <div className="part-list">
      {value.map((each, index) => (
        <PartFields
          key={index}
          {...placed}
          place={`${place}[${index}]`}
          title={`${inWords(noun)} ${index + 1}`}
          value={each}
          follows={isOrdered && index > 0}
          controls={controls(each, index)}
          onChange={(next) => onChange(value.with(index, next))}
        />
      ))}
      <Select
        name={place}
        exact
        label={prompt}
        hideLabel
        className="input adder"
        options={[["", `${prompt}…`], ...typeOptions(placed)]}
        value=""
        onChange={({ target }) => onChange([...value, newPart(part, target.value)])}
      />
    </div>
  );
}
