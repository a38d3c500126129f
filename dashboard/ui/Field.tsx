import { type ComponentProps, type CSSProperties, type ReactNode, use, useId } from "react";
import { FieldErrors, isAbout } from "./Form.tsx";

export interface Labelled {
  /** The field's name in the API, by which the server's complaint finds it. */
  name: string;
  /** Complaints about its items are left to fields of their own. */
  exact?: boolean;
  label: string;
  hideLabel?: boolean;
  hint?: ReactNode;
}

interface Control {
  id: string;
  name: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

/** What is left of a complaint's place after the field's name: nothing, or an index such as `[2]`. */
const isItem = (rest: string) => /^(\[\d+\])?$/.test(rest);

export function Field(props: Labelled & { children: (control: Control) => ReactNode }) {
  const { name, exact, label, hideLabel, hint, children } = props;
  const id = useId();
  const errors = use(FieldErrors).filter((error) => (exact ? error.field === name : isAbout(error, name)));
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? "unseen" : undefined}>
        {label}
      </label>
      {children({ id, name, "aria-invalid": errors.length > 0, "aria-describedby": `${id}-error ${id}-hint` })}
      {errors.length > 0 && (
        <p id={`${id}-error`} className="field-error small" role="alert">
          {errors.map(({ field, message }) => (
            <span key={`${field} ${message}`}>
              {isItem(field.slice(name.length)) ? message : `${field}: ${message}`}
            </span>
          ))}
        </p>
      )}
      {hint && (
        <p id={`${id}-hint`} className="soft small">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Input({ name, label, hideLabel, hint, ...rest }: Labelled & ComponentProps<"input">) {
  return (
    <Field {...{ name, label, hideLabel, hint }}>
      {(control) => <input className="input" autoComplete="off" {...control} {...rest} />}
    </Field>
  );
}

export function TextArea({ name, label, hideLabel, hint, rows = 3, ...rest }: Labelled & ComponentProps<"textarea">) {
  const style = { "--rows": rows } as CSSProperties;
  return (
    <Field {...{ name, label, hideLabel, hint }}>
      {(control) => <textarea className="input" rows={rows} style={style} {...control} {...rest} />}
    </Field>
  );
}

export type Options = (readonly [value: string, text: string])[];

export function Select(props: Labelled & ComponentProps<"select"> & { options: Options }) {
  const { name, exact, label, hideLabel, hint, options, ...rest } = props;
  return (
    <Field {...{ name, exact, label, hideLabel, hint }}>
      {(control) => (
        <select className="input" {...control} {...rest}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
