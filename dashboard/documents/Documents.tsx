import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FilePlus, FileText, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { DocumentRevision } from "../../protocol/documents.ts";
import { isRefusal } from "../api/errors.ts";
import { change, read, readAll } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { ConfirmButton, Dialog, DialogButton } from "../ui/Dialog.tsx";
import { useDraft } from "../ui/draft.ts";
import { Input, Select, TextArea } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { fromNow } from "../ui/format.ts";
import { Pending } from "../ui/Pending.tsx";
import { Time } from "../ui/Time.tsx";
import { RevisionForm, useRevising } from "./RevisionForm.tsx";
import { RevisionText } from "./RevisionText.tsx";

export function DocumentRow({ latest }: { latest: DocumentRevision }) {
  const { ticketId: id, name, revision, author, createdAt } = latest;
  const { slug } = useBoard();
  const [open, setOpen] = useState(false);
  return (
    <li>
      <FileText className="paper-mark" />
      <div className="grow">
        <button type="button" className="row-link paper-name" aria-haspopup="dialog" onClick={() => setOpen(true)}>
          {name}
        </button>
        <p className="soft small">
          Revision {revision} · {author.name} · <Time at={createdAt} />
        </p>
      </div>
      {useMe().canEdit && (
        <ConfirmButton
          button={{ look: "quiet", icon: Trash2, label: `Delete ${name}` }}
          question={`Delete ${name}?`}
          consequence="All its revisions go with it."
          verb="Delete"
          action={() => change("deleteDocument", { slug, id, name })}
        />
      )}
      {open && (
        <Dialog title={name} wide onClose={() => setOpen(false)}>
          <Reader latest={latest} />
        </Dialog>
      )}
    </li>
  );
}

function Reader({ latest }: { latest: DocumentRevision }) {
  const address = { slug: useBoard().slug, id: latest.ticketId, name: latest.name };
  const { canEdit } = useMe();
  const [chosen, choose] = useState<number>();
  const revising = useRevising(`${address.slug}/${address.id}/documents/${address.name}`);
  const isEditing = canEdit && revising.draft !== null;
  const revision = isEditing ? undefined : chosen;

  const revisions = useQuery(readAll("listDocumentRevisions", address));
  const document = useQuery({ ...read("getDocument", { ...address, revision }), placeholderData: keepPreviousData });
  const current = document.data;
  if (!current) return <Pending query={document} />;
  if (isEditing) {
    const save = (body: string, ifRevision: number) => change("putDocument", { ...address, body, ifRevision });
    return <RevisionForm label="Markdown" {...{ current, revising, save }} />;
  }

  const options = (revisions.data ?? [latest]).map(
    ({ revision, author, createdAt }) =>
      [String(revision), `Revision ${revision} · ${author.name} · ${fromNow(createdAt, Date.now())}`] as const,
  );
  return (
    <RevisionText {...current}>
      <Select
        {...{ name: "revision", label: "Revision", hideLabel: true, options, value: revision ?? latest.revision }}
        onChange={({ target }) => choose(Number(target.value) === latest.revision ? undefined : Number(target.value))}
      />
      {canEdit && current.revision === latest.revision && (
        <Button icon={Pencil} onClick={() => revising.begin(current.body)}>
          Edit
        </Button>
      )}
    </RevisionText>
  );
}

export function NewDocument({ ticketId: id }: { ticketId: number }) {
  const { slug } = useBoard();
  const [draft, keepDraft] = useDraft(`${slug}/${id}/new-document`);

  async function create(name: string) {
    try {
      await change("putDocument", { slug, id, name, body: draft ?? "", ifRevision: 0 });
    } catch (error) {
      if (!isRefusal(error, "stale-revision")) throw error;
      throw new Error(`This ticket already has a document called ${name}. Choose another name.`);
    }
    keepDraft(null);
  }

  return (
    <DialogButton title="New document" wide button={{ look: "quiet", icon: FilePlus, label: "New document" }}>
      {(close) => (
        <Form submit="Create" onCancel={close} onSubmit={(fields) => create(fields.text("name")).then(close)}>
          <Input
            name="name"
            label="Name"
            hint="Letters, digits and dashes, such as release-notes."
            required
            autoFocus
          />
          <TextArea
            {...{ name: "body", label: "Markdown", rows: 12, required: true }}
            value={draft ?? ""}
            onChange={({ target }) => keepDraft(target.value)}
          />
        </Form>
      )}
    </DialogButton>
  );
}
