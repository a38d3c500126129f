import { Pencil } from "lucide-react";
import type { ChangeEvent } from "react";
import type { Ticket } from "../../protocol/tickets.ts";
import { isRefusal } from "../api/errors.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { Diff } from "../runs/Diff.tsx";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft.ts";
import { Input, TextArea } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { Notice } from "../ui/Notice.tsx";

const texts = {
  title: { label: "Title", whenEmpty: "" },
  description: { label: "Description", whenEmpty: "No description." },
  acceptanceCriteria: {
    label: "Acceptance criteria",
    whenEmpty: "None. The reviewer holds the change to what you list here.",
  },
};

/**
 * A revision also rises when an agent merely moves the ticket, so a clash is judged by the text that the edit began
 * from. `ifRevision` then makes sure that the text on screen is the one being replaced.
 */
export function EditableText({ ticket, field }: { ticket: Ticket; field: keyof typeof texts }) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const [draft, keepDraft] = useDraft(`${slug}/${ticket.id}/${field}`);
  const [original, keepOriginal] = useDraft(`${slug}/${ticket.id}/${field}/original`);
  const saved = ticket[field];
  const { label, whenEmpty } = texts[field];
  const noun = label.toLowerCase();

  function edit(text: string | null) {
    keepDraft(text);
    keepOriginal(text);
  }

  if (draft === null || !canEdit) {
    return (
      <div className="editable">
        <div className="grow">
          {field === "title" && <h2 className="ticket-title">{saved}</h2>}
          {field !== "title" && (saved ? <Markdown text={saved} /> : <p className="soft">{whenEmpty}</p>)}
        </div>
        {canEdit && <Button look="quiet" icon={Pencil} label={`Edit ${noun}`} onClick={() => edit(saved)} />}
      </div>
    );
  }

  async function save() {
    try {
      await change("updateTicket", { slug, id: ticket.id, [field]: draft, ifRevision: ticket.revision });
    } catch (error) {
      if (!isRefusal(error, "stale-revision")) throw error;
      throw new Error("The ticket changed just now, so nothing was saved. Look it over, then save again.");
    }
    edit(null);
  }

  const clash = original !== saved && draft.trim() !== saved.trim();
  const control = {
    name: field,
    hideLabel: true,
    autoFocus: true,
    value: draft,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => keepDraft(event.target.value),
  };
  return (
    <Form submit={clash ? "Replace theirs" : "Save"} onSubmit={save} onCancel={() => edit(null)}>
      {field === "title" ? (
        <Input label={label} required {...control} />
      ) : (
        <TextArea label={label} rows={6} {...control} />
      )}
      {clash && (
        <Notice aspect="caution" title={`Someone changed the ${noun} while you were editing.`}>
          Their change:
          <Diff before={original ?? ""} after={saved} />
        </Notice>
      )}
    </Form>
  );
}
