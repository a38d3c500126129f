import type { ReactNode } from "react";
import { useMe } from "../shell/me.ts";
import { type Fields, Form } from "./Form.tsx";

interface AdminFormProps {
  onSubmit: (fields: Fields) => Promise<unknown>;
  aside?: ReactNode;
  children: ReactNode;
}

/** Settings that everyone may read and only an admin may save. */
export function AdminForm(props: AdminFormProps) {
  if (useMe().isAdmin) return <Form submit="Save" done="Saved" {...props} />;
  return (
    <fieldset className="stack" disabled>
      {props.children}
      <p className="soft small">Only an admin can change this.</p>
    </fieldset>
  );
}
