import { useLocation } from "wouter";
import { api, refresh } from "../api/queries.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";

export default function NewBoardDialog({ close }: { close: () => void }) {
  const [, navigate] = useLocation();
  async function create(fields: Fields) {
    const board = await api.createBoard({ name: fields.text("name"), slug: fields.text("slug") || undefined });
    navigate(`/boards/${board.slug}`);
    await refresh(undefined, new Set(["listBoards", "getStatus"]));
  }
  return (
    <Dialog title="New board" onClose={close}>
      <Form submit="Create board" onSubmit={create} onCancel={close}>
        <Input name="name" label="Name" required autoFocus />
        <Input name="slug" label="Slug" hint="Its name in links and commands. Left empty, it is made from the name." />
      </Form>
    </Dialog>
  );
}
