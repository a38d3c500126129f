import { X } from "lucide-react";
import { type SubmitEvent, useId, useRef, useState } from "react";
import type { Priority, Ticket } from "../../protocol/tickets.ts";
import { useBoard } from "../board/context.ts";
import { useCommands } from "../commands/registry.ts";
import { useMe } from "../shell/me.ts";
import { Button } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input, Select } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { type Edit, withEdits } from "./edits.ts";
import { assigneeOptions, LabelChip, priorityOptions, statusOptions } from "./marks.tsx";
import { saveFields, useEditings, useEditTickets } from "./save.ts";
import { useEditCommands } from "./useEditCommands.tsx";

export function Properties({ ticket }: { ticket: Ticket }) {
  const board = useBoard();
  const { canEdit } = useMe();
  const shown = withEdits(ticket, useEditings());
  const save = useEditTickets();
  const edit = (edit: Edit) => save({ tickets: [shown], edit });
  const box = useRef<HTMLDivElement>(null);
  const { commands, menu } = useEditCommands(() => [shown]);
  useCommands("Ticket", commands, box);
  const choices = [
    {
      label: "Status",
      value: shown.status,
      options: statusOptions(board),
      choose: (status: string) => edit({ status }),
    },
    {
      label: "Assignee",
      value: shown.assignee ?? "",
      options: assigneeOptions(board),
      choose: (name: string) => edit({ assignee: name || null }),
    },
    {
      label: "Priority",
      value: shown.priority,
      options: priorityOptions,
      choose: (priority: string) => edit({ priority: priority as Priority }),
    },
  ];
  return (
    <div ref={box} className="properties">
      {choices.map(({ choose, ...choice }) =>
        canEdit ? (
          <Select key={choice.label} name={choice.label} {...choice} onChange={({ target }) => choose(target.value)} />
        ) : (
          <div key={choice.label} className="field">
            <span>{choice.label}</span>
            {choice.options.find(([value]) => value === choice.value)?.[1]}
          </div>
        ),
      )}
      <div className="field">
        <span>Starts</span>
        {canEdit ? <Schedule ticket={ticket} /> : startText(ticket)}
      </div>
      <div className="field">
        <span>Labels</span>
        <Labels ticket={shown} />
      </div>
      {menu}
    </div>
  );
}

function Labels({ ticket }: { ticket: Ticket }) {
  const board = useBoard();
  const { canEdit } = useMe();
  const save = useEditTickets();
  const [typed, setTyped] = useState("");
  const listId = useId();

  function add(event: SubmitEvent) {
    event.preventDefault();
    if (typed.trim() === "") return;
    setTyped("");
    const putBack = () => setTyped((next) => next || typed);
    save({ tickets: [ticket], edit: { addLabels: [typed.trim()] } }, { onError: putBack });
  }

  return (
    <div className="row labels">
      {ticket.labels.map((name) => (
        <LabelChip key={name} name={name}>
          {canEdit && (
            <Button
              look="quiet"
              icon={X}
              label={`Remove label ${name}`}
              onClick={() => save({ tickets: [ticket], edit: { removeLabels: [name] } })}
            />
          )}
        </LabelChip>
      ))}
      {!canEdit && ticket.labels.length === 0 && "None"}
      {canEdit && (
        <form onSubmit={add}>
          <input
            className="input"
            aria-label="Add a label"
            placeholder="Add a label…"
            enterKeyHint="done"
            list={listId}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <datalist id={listId}>
            {board.labels.map(({ name }) => !ticket.labels.includes(name) && <option key={name} value={name} />)}
          </datalist>
        </form>
      )}
    </div>
  );
}

const startText = ({ scheduledAt }: Ticket) =>
  scheduledAt
    ? new Date(scheduledAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })
    : "Not scheduled";

/** As `datetime-local` wants it: the local time, with no zone. */
function localTime(at: string): string {
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function Schedule({ ticket }: { ticket: Ticket }) {
  const { slug, columns } = useBoard();
  const [scheduled, todo] = ["scheduled", "todo"].map((role) => columns.find((each) => each.role === role)?.name);

  function save(fields: Fields) {
    const time = fields.text("scheduledAt");
    const fresh = time ? { scheduledAt: new Date(time).toISOString(), status: scheduled } : { scheduledAt: null };
    return saveFields(slug, ticket, "start time", fresh);
  }

  return (
    <DialogButton title={`Schedule #${ticket.id}`} button={{ look: "quiet", children: startText(ticket) }}>
      {(close) => (
        <Form submit="Save" onCancel={close} onSubmit={(fields) => save(fields).then(close)}>
          <Input
            name="scheduledAt"
            label="Start at"
            type="datetime-local"
            max="9999-01-01T00:00"
            defaultValue={ticket.scheduledAt ? localTime(ticket.scheduledAt) : ""}
            hint={`In your time zone. The ticket waits in ${scheduled}, then moves to ${todo}. Leave empty for no time.`}
            autoFocus
          />
        </Form>
      )}
    </DialogButton>
  );
}
