import "./edit-menu.css";
import { Check, Minus } from "lucide-react";
import { useState } from "react";
import { Autocomplete, Input, Menu, MenuItem, TextField, useFilter } from "react-aria-components";
import type { Board } from "../../protocol/boards.ts";
import { limits } from "../../protocol/limits.ts";
import type { Priority, Ticket } from "../../protocol/tickets.ts";
import { sameName } from "../../protocol/words.ts";
import { useBoard } from "../board/context.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { type Edit, nameTickets } from "./edits.ts";
import { assigneeOptions, priorityOptions, statusOptions } from "./marks.tsx";

export type Property = "Status" | "Assignee" | "Priority" | "Labels";

interface Choice {
  text: string;
  edit: Edit;
  holds: (ticket: Ticket) => boolean;
}

function choicesOf(board: Board, property: Property, tickets: Ticket[]): Choice[] {
  switch (property) {
    case "Status":
      return statusOptions(board).map(([status, text]) => ({
        text,
        edit: { status },
        holds: (ticket) => ticket.status === status,
      }));
    case "Assignee":
      return assigneeOptions(board).map(([name, text]) => ({
        text,
        edit: { assignee: name || null },
        holds: ({ assignee }) => (assignee ?? "") === name,
      }));
    case "Priority":
      return priorityOptions.map(([priority, text]) => ({
        text,
        edit: { priority: priority as Priority },
        holds: (ticket) => ticket.priority === priority,
      }));
    case "Labels":
      return board.labels.map(({ name }) => {
        const holds = ({ labels }: Ticket) => labels.includes(name);
        return { text: name, edit: tickets.every(holds) ? { removeLabels: [name] } : { addLabels: [name] }, holds };
      });
  }
}

interface EditMenuProps {
  property: Property;
  tickets: Ticket[];
  onChoose: (edit: Edit) => void;
  onClose: () => void;
}

export function EditMenu({ property, tickets, onChoose, onClose }: EditMenuProps) {
  const [typed, setTyped] = useState("");
  const { contains } = useFilter({ sensitivity: "base" });
  const words = typed.trim();
  const choices = choicesOf(useBoard(), property, tickets).filter(({ text }) => contains(text, words));
  if (property === "Labels" && words && !choices.some(({ text }) => sameName(text, words))) {
    choices.push({ text: `New label “${words}”`, edit: { addLabels: [words] }, holds: () => false });
  }
  const hint = property === "Labels" ? "Find or make a label" : "Type to narrow the list";

  return (
    <Dialog title={`${property} of ${nameTickets(tickets.map(({ id }) => id))}`} onClose={onClose}>
      <Autocomplete inputValue={typed} onInputChange={setTyped}>
        {/* On a phone the keyboard would cover the list. */}
        <TextField aria-label={hint} autoFocus={matchMedia("(pointer: fine)").matches}>
          <Input className="input" placeholder={hint} maxLength={limits.nameChars} />
        </TextField>
        <Menu className="edit-menu" aria-label={property} autoFocus="first" shouldFocusWrap>
          {choices.map(({ text, edit, holds }) => (
            <MenuItem key={text} id={text} textValue={text} onAction={() => onChoose(edit)}>
              <span className="grow one-line">{text}</span>
              <Held count={tickets.filter(holds).length} total={tickets.length} />
            </MenuItem>
          ))}
        </Menu>
      </Autocomplete>
      {choices.length === 0 && <p className="soft">{words ? "No match." : "This board has no labels yet."}</p>}
    </Dialog>
  );
}

function Held({ count, total }: { count: number; total: number }) {
  if (count === 0) return null;
  return count === total ? <Check role="img" aria-label="(set)" /> : <Minus role="img" aria-label="(set on some)" />;
}
