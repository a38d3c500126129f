import { useLocation } from "wouter";
import { api, change, queryClient, refresh } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { AdminForm } from "../ui/AdminForm.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { SectionHead } from "../ui/Sections.tsx";
import { StorageUse } from "./StorageUse.tsx";

export function General() {
  const { slug, name, repository } = useBoard();
  const save = (fields: Fields) =>
    change("updateBoard", { slug, name: fields.text("name"), repository: fields.text("repository") || null });
  return (
    <>
      <SectionHead title="General">
        Links and commands know this board as <code>{slug}</code>.
      </SectionHead>
      <div className="panel padded">
        <AdminForm onSubmit={save}>
          <Input key={`name ${name}`} name="name" label="Name" defaultValue={name} required />
          <Input
            key={repository}
            name="repository"
            label="Repository"
            defaultValue={repository ?? ""}
            placeholder="github.com/owner/name"
            hint="A runner beside any other repository is refused. Left empty, the next runner to start sets it."
          />
        </AdminForm>
      </div>
      <StorageUse />
      {useMe().isAdmin && (
        <div className="panel padded">
          <SectionHead title="Delete this board" action={<DeleteBoard />}>
            Its tickets, runs and tokens go for good. The repository and its branches stay.
          </SectionHead>
        </div>
      )}
    </>
  );
}

function DeleteBoard() {
  const { slug, name } = useBoard();
  const [, navigate] = useLocation();

  async function remove(fields: Fields) {
    if (fields.text("slug").toLowerCase() !== slug) throw new Error(`Nothing was deleted. Type ${slug} to confirm.`);
    await api.deleteBoard({ slug });
    queryClient.removeQueries({ queryKey: ["listBoards"] });
    navigate("/");
    await refresh(slug);
  }

  return (
    <DialogButton title={`Delete ${name}?`} button={{ look: "danger", children: "Delete board" }}>
      {(close) => (
        <Form submit="Delete for good" look="danger" onSubmit={remove} onCancel={close}>
          <Input name="slug" label={`Type ${slug} to confirm`} required autoFocus />
        </Form>
      )}
    </DialogButton>
  );
}
