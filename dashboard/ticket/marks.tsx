import { ChevronDown, ChevronsUp, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import type { Board } from "../../protocol/boards.ts";
import type { Priority, Ticket } from "../../protocol/tickets.ts";
import { useBoard } from "../board/context.ts";
import type { Options } from "../ui/Field.tsx";

const priorities = {
  critical: { word: "Critical", aspect: "stop", Icon: ChevronsUp },
  high: { word: "High", aspect: "caution", Icon: ChevronUp },
  normal: { word: "Normal", aspect: "dark", Icon: null },
  low: { word: "Low", aspect: "dark", Icon: ChevronDown },
} satisfies Record<Priority, unknown>;

export const priorityOptions: Options = Object.entries(priorities).map(([value, { word }]) => [value, word]);
export const statusOptions = (board: Board): Options => board.columns.map(({ name }) => [name, name]);
export const assigneeOptions = (board: Board): Options => [
  ["", "Nobody"],
  ...board.members.map(({ name, kind }) => [name, kind === "agent" ? `${name} (agent)` : name] as const),
];

export function closingWords({ columns }: Board, { unmerged }: Ticket): string {
  const done = columns.find(({ role }) => role === "done")?.name;
  return `Moves to ${done} once its ${unmerged ? "change is merged" : "run has ended"}`;
}

export function PriorityMark({ priority }: { priority: Priority }) {
  const { word, aspect, Icon } = priorities[priority];
  return (
    Icon && (
      <span className="lamp priority" data-aspect={aspect}>
        <Icon />
        {word}
      </span>
    )
  );
}

export function LabelChip({ name, children }: { name: string; children?: ReactNode }) {
  const background = useBoard().labels.find((label) => label.name === name)?.color;
  return (
    <span className="chip">
      <span className="dot" style={{ background }} />
      <span className="one-line">{name}</span>
      {children}
    </span>
  );
}
