import { createContext, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { type FieldError, Refusal } from "../../protocol/refusal.ts";
import { explain } from "../api/errors.ts";
import { useAction } from "./action.ts";
import { Button, type ButtonProps } from "./Button.tsx";
import { Lamp } from "./Lamp.tsx";
import { Notice } from "./Notice.tsx";

function readFields(form: HTMLFormElement) {
  const data = new FormData(form);
  const text = (name: string) => String(data.get(name) ?? "").trim();
  return {
    text,
    /** For a select, whose options allow nothing else. */
    choice: <Value extends string>(name: string) => text(name) as Value,
    number: (name: string) => Number(text(name)),
    numberOrNull: (name: string) => (text(name) === "" ? null : Number(text(name))),
    list: (name: string, separator: RegExp) =>
      text(name)
        .split(separator)
        .map((item) => item.trim())
        .filter(Boolean),
  };
}
export type Fields = ReturnType<typeof readFields>;

/** `profile.env[2]` is about the control named `profile.env`, and so is `profile.env.HOME`. */
export const isAbout = ({ field }: FieldError, name: string) =>
  field.startsWith(name) && /^($|[.[])/.test(field.slice(name.length));

export const FieldErrors = createContext<FieldError[]>([]);

const fieldErrors = (error: Error | null) => (error instanceof Refusal && error.problem.errors) || [];

interface FormProps {
  submit: string;
  look?: ButtonProps["look"];
  onSubmit: (fields: Fields) => Promise<unknown>;
  onCancel?: () => void;
  /** Said after a success, for a form that stays on screen. */
  done?: string;
  /** Shown before the buttons. */
  aside?: ReactNode;
  children?: ReactNode;
}

/** Shows a refusal beside the fields that it names, and otherwise above the buttons. What was typed stays. */
export function Form({ submit, look = "primary", onSubmit, onCancel, done, aside, children }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const [allPlaced, setAllPlaced] = useState(false);
  const { run, reset, isPending, isSuccess, error } = useAction(onSubmit);

  // In a long form, the field that was refused may be far from the button.
  useLayoutEffect(() => {
    const refused = fieldErrors(error);
    const shown = form.current?.querySelectorAll(".field-error > *").length ?? 0;
    setAllPlaced(refused.length > 0 && shown >= refused.length);
    const first = form.current?.querySelector<HTMLElement>("[aria-invalid=true]");
    first?.focus();
    first?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [error]);

  return (
    <form
      ref={form}
      className="stack"
      onKeyDown={submitOnModifiedEnter}
      onChange={() => isSuccess && reset()}
      onSubmit={(event) => {
        event.preventDefault();
        run(readFields(event.currentTarget));
      }}
    >
      <FieldErrors value={fieldErrors(error)}>{children}</FieldErrors>
      {error && !allPlaced && (
        <div role="alert">
          <Notice aspect="stop" title={explain(error)} />
        </div>
      )}
      <div className="form-actions">
        {aside}
        {done && <span role="status">{isSuccess && <Lamp aspect="clear" word={done} />}</span>}
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" look={look} aria-disabled={isPending}>
          {submit}
        </Button>
      </div>
    </form>
  );
}

function submitOnModifiedEnter(event: KeyboardEvent<HTMLFormElement>) {
  if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey) || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}
