import { CircleDot, ListChecks, SignalHigh, Tag, UserRound, X } from "lucide-react";
import type { Property } from "../ticket/EditMenu.tsx";
import { Button } from "../ui/Button.tsx";
import type { Selection } from "./selection.ts";

const icons = { Status: CircleDot, Assignee: UserRound, Priority: SignalHigh, Labels: Tag };

export function SelectionBar({ selection, ask }: { selection: Selection; ask: (property: Property) => void }) {
  const { tickets } = selection;
  if (tickets.length === 0) return null;
  const selectColumns = () => {
    for (const { id } of new Map(tickets.map((ticket) => [ticket.status, ticket])).values()) selection.addColumnOf(id);
  };
  return (
    <section className="selection-bar" aria-label="Selected tickets">
      <strong role="status">
        {tickets.length} <span className="selection-word">selected</span>
      </strong>
      <Button look="quiet" icon={ListChecks} label="Select the rest of the column" onClick={selectColumns} />
      {(Object.keys(icons) as Property[]).map((property) => (
        <Button key={property} look="quiet" icon={icons[property]} aria-haspopup="dialog" onClick={() => ask(property)}>
          {property}
        </Button>
      ))}
      <Button look="quiet" icon={X} label="Clear the selection" onClick={selection.clear} />
    </section>
  );
}
