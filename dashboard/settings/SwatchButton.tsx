import type { ButtonProps } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";

interface Swatch {
  name: string;
  color: string;
}

interface SwatchButtonProps {
  title: string;
  button: ButtonProps;
  start?: Swatch;
  save: (swatch: Swatch) => Promise<unknown>;
}

/** Asks for a name and a colour, which is all that a column or a label has. */
export function SwatchButton({ title, button, start, save }: SwatchButtonProps) {
  return (
    <DialogButton title={title} button={button}>
      {(close) => (
        <Form
          submit="Save"
          onCancel={close}
          onSubmit={(fields) => save({ name: fields.text("name"), color: fields.text("color") }).then(close)}
        >
          <Input name="name" label="Name" defaultValue={start?.name} required autoFocus />
          <Input name="color" label="Colour" type="color" defaultValue={start?.color ?? "#4a9eff"} />
        </Form>
      )}
    </DialogButton>
  );
}
