import { useQuery } from "@tanstack/react-query";
import { Check, RotateCw, Trash2, X } from "lucide-react";
import { useState } from "react";
import type { Message } from "../../protocol/messages.ts";
import { change, read } from "../api/queries.ts";
import { useBoardOptions } from "../boards/options.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { ConfirmButton, DialogButton } from "../ui/Dialog.tsx";
import { Select } from "../ui/Field.tsx";
import { type Fields, Form } from "../ui/Form.tsx";
import { Pending } from "../ui/Pending.tsx";

export function MessageActions({ message }: { message: Message }) {
  const { id, state, board, unreadable, files } = message;
  const isUndecided = state === "waiting" || state === "dead";
  if (!useMe().canEdit || !(isUndecided || (state === "filed" && files.length > 0))) return null;

  const dismiss = () => change("dismissMessage", { id });
  return (
    <div className="message-actions">
      {state === "waiting" ? (
        <ActionButton icon={X} action={dismiss}>
          Dismiss
        </ActionButton>
      ) : (
        <ConfirmButton
          button={{ icon: Trash2, children: isUndecided ? "Discard" : "Discard files" }}
          question={isUndecided ? "Discard this message?" : "Discard the files that its ticket did not take?"}
          consequence="Signalbox has no other copy, and the sender is not told."
          verb="Discard"
          action={dismiss}
        />
      )}
      {state === "dead" && board && !unreadable && (
        <ActionButton icon={RotateCw} action={() => change("retryMessage", { id })}>
          Retry
        </ActionButton>
      )}
      {isUndecided && (
        <DialogButton title="Accept this message?" button={{ icon: Check, children: "Accept" }}>
          {(close) => <AcceptForm message={message} close={close} />}
        </DialogButton>
      )}
    </div>
  );
}

function AcceptForm({ message, close }: { message: Message; close: () => void }) {
  const [board, setBoard] = useState(message.board ?? "");
  const boards = useBoardOptions("Choose a board", message.board ?? undefined);
  const members = useQuery({ ...read("listMembers", { slug: board }), enabled: board !== "" }).data?.items ?? [];
  const whole = useQuery(read("getMessage", { id: message.id }));
  const accept = (fields: Fields) =>
    change("acceptMessage", { id: message.id, board, assignee: fields.text("assignee") || undefined }).then(close);
  return (
    <Form submit="Accept" onSubmit={accept} onCancel={close}>
      <Pending query={whole} />
      {whole.data && (
        <p className="panel padded message-text">
          {[whole.data.subject, whole.data.text, ...message.files.map(({ name }) => `Attached: ${name}`)]
            .filter(Boolean)
            .join("\n\n")}
        </p>
      )}
      <p>
        Agents will be able to read it and its files, marked as text from outside. If it replies to a ticket on this
        board, it becomes your comment there, which may start that ticket's agent.
      </p>
      <Select
        name="board"
        label="Board"
        options={boards}
        value={board}
        onChange={(event) => setBoard(event.target.value)}
        required
      />
      <Select
        key={board}
        name="assignee"
        label="Assignee"
        options={[["", "Nobody"], ...members.map(({ name }) => [name, name] as const)]}
        hint="With one, a new ticket goes to Todo, where an agent starts on it. With nobody, it goes to Backlog."
      />
    </Form>
  );
}
