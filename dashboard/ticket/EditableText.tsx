import { Pencil } from "lucide-react";
import { useRef } from "react";
import type { Ticket } from "../../protocol/tickets.ts";
import { useBoard } from "../board/context.ts";
import { useCommands } from "../commands/registry.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { MarkdownArea } from "../markdown/MarkdownArea.tsx";
import { Diff } from "../runs/Diff.tsx";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { useDraft } from "../ui/draft.ts";
import { Input } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { Notice } from "../ui/Notice.tsx";
import { saveFields } from "./save.ts";

const texts = {
  title: { label: "Title", key: "r", whenEmpty: "" },
  description: { label: "Description", key: "e", whenEmpty: "No description." },
  acceptanceCriteria: {
    label: "Acceptance criteria",
    key: "Shift+e",
    whenEmpty: "None. The reviewer holds the change to what you list here.",
  },
};

/**
 * A revision also rises when an agent merely moves the ticket, so a clash is judged by the text that the edit began
 * from. `saveFields` then makes sure that the text on screen is the one being replaced.
 */
export function EditableText({ ticket, field }: { ticket: Ticket; field: keyof typeof texts }) {
  const { slug } = useBoard();
  const { canEdit } = useMe();
  const [draft, keepDraft] = useDraft(`${slug}/${ticket.id}/${field}`);
  const [original, keepOriginal] = useDraft(`${slug}/${ticket.id}/${field}/original`);
  const saved = ticket[field];
  const { label, key, whenEmpty } = texts[field];
  const noun = label.toLowerCase();

  function edit(text: string | null) {
    keepDraft(text);
    keepOriginal(text);
  }

  const shown = useRef<HTMLDivElement>(null);
  useCommands(
    "Ticket",
    [canEdit && draft === null && { title: `Edit the ${noun}`, key, action: () => edit(saved) }],
    shown,
  );

  if (draft === null || !canEdit) {
    return (
      <div ref={shown} className="editable">
        {canEdit && <Button look="quiet" icon={Pencil} label={`Edit ${noun}`} onClick={() => edit(saved)} />}
        {field === "title" && <h2 className="ticket-title">{saved}</h2>}
        {field !== "title" && (saved ? <Markdown text={saved} /> : <p className="soft">{whenEmpty}</p>)}
      </div>
    );
  }

  async function save() {
    await saveFields(slug, ticket, noun, { [field]: draft });
    edit(null);
  }

  const clash = original !== saved && draft.trim() !== saved.trim();
  const control = { name: field, label, hideLabel: true, autoFocus: true, value: draft };
  return (
    <Form submit={clash ? "Replace theirs" : "Save"} onSubmit={save} onCancel={() => edit(null)}>
      {field === "title" ? (
        <Input required {...control} onChange={({ target }) => keepDraft(target.value)} />
      ) : (
        <MarkdownArea rows={6} {...control} onText={keepDraft} />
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
