import type { Priority } from "../../protocol/tickets.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { MarkdownArea } from "../markdown/MarkdownArea.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useDraft } from "../ui/draft.ts";
import { Input, Select } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { assigneeOptions, priorityOptions, statusOptions } from "./marks.tsx";

interface NewTicketProps {
  status?: string;
  parentId?: number;
  onClose: () => void;
}

export function NewTicket({ status, parentId, onClose }: NewTicketProps) {
  const board = useBoard();
  const [title, keepTitle] = useDraft(`${board.slug}/new/title`);
  const [description, keepDescription] = useDraft(`${board.slug}/new/description`);

  async function create(fields: Fields) {
    await change("createTicket", {
      slug: board.slug,
      title: fields.text("title"),
      description: description ?? "",
      status: fields.text("status"),
      assignee: fields.text("assignee") || null,
      priority: fields.choice<Priority>("priority"),
      labels: fields.list("labels", /,/),
      parentId,
    });
    keepTitle(null);
    keepDescription(null);
    onClose();
  }

  return (
    <Dialog title={parentId ? `New sub-ticket of #${parentId}` : "New ticket"} wide onClose={onClose}>
      <Form submit="Create ticket" onSubmit={create}>
        <Input
          name="title"
          label="Title"
          required
          autoFocus
          value={title ?? ""}
          onChange={(event) => keepTitle(event.target.value)}
        />
        <MarkdownArea
          name="description"
          label="Description"
          rows={7}
          placeholder="What should change, and how to tell that it is done. Markdown and pasted images work."
          value={description ?? ""}
          onText={keepDescription}
        />
        <div className="field-grid compact">
          <Select
            name="status"
            label="Status"
            options={statusOptions(board)}
            defaultValue={status ?? board.columns.find(({ role }) => role === "backlog")?.name}
          />
          <Select name="assignee" label="Assignee" options={assigneeOptions(board)} />
          <Select name="priority" label="Priority" options={priorityOptions} defaultValue="normal" />
          <Input name="labels" label="Labels" placeholder="bug, api" />
        </div>
      </Form>
    </Dialog>
  );
}
