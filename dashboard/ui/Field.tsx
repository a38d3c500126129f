import { type ComponentProps, type CSSProperties, type ReactNode, use, useId } from "react";
import { FieldErrors, isAbout } from "./Form.tsx";

interface Labelled {
  /** The field's name in the API, by which the server's complaint finds it. */
  name: string;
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

function Field({ name, label, hideLabel, hint, children }: Labelled & { children: (control: Control) => ReactNode }) {
  const id = useId();
  const errors = use(FieldErrors).filter((error) => isAbout(error, name));
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? "unseen" : undefined}>
        {label}
      </label>
      {children({ id, name, "aria-invalid": errors.length > 0, "aria-describedby": `${id}-error ${id}-hint` })}
      {errors.length > 0 && (
        <p id={`${id}-error`} className="field-error small" role="alert">
          {errors.map(({ field, message }) => (field === name ? message : `${field}: ${message}`)).join("\n")}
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
  const { name, label, hideLabel, hint, options, ...rest } = props;
  return (
    <Field {...{ name, label, hideLabel, hint }}>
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
