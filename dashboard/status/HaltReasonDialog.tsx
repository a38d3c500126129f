import { change } from "../api/queries.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";

export default function HaltReasonDialog({ close }: { close: () => void }) {
  const save = (fields: Fields) => change("haltWorkspace", { reason: fields.text("reason") }).then(close);
  return (
    <Dialog title="Why every board is halted" onClose={close}>
      <Form submit="Save" onSubmit={save} onCancel={close}>
        <Input name="reason" label="Reason" hint="Shown to everyone, and on each job that waits." required autoFocus />
      </Form>
    </Dialog>
  );
}
