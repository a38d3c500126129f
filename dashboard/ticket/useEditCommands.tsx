import { useState } from "react";
import type { Ticket } from "../../protocol/tickets.ts";
import { useBoard } from "../board/context.ts";
import type { Command } from "../commands/registry.ts";
import { useMe } from "../shell/me.ts";
import { EditMenu, type Property } from "./EditMenu.tsx";
import type { Edit } from "./edits.ts";
import { useEditTickets } from "./save.ts";
import { undoLast } from "./undo.ts";

/** The commands that edit tickets, which are the same on the board and in the drawer, and the menu that they open. */
export function useEditCommands(chosen: () => Ticket[], afterEdit?: (tickets: Ticket[]) => void) {
  const { slug, members } = useBoard();
  const me = useMe();
  const save = useEditTickets();
  const [asking, setAsking] = useState<{ property: Property; tickets: Ticket[] } | null>(null);
  const ask = (property: Property) => setAsking({ property, tickets: chosen() });

  function apply(tickets: Ticket[], edit: Edit) {
    setAsking(null);
    save({ tickets, edit });
    afterEdit?.(tickets);
  }

  const commands: (Command | false)[] = [
    { title: "Change status", key: "s", action: () => ask("Status") },
    { title: "Assign", key: "a", action: () => ask("Assignee") },
    members.some(({ name }) => name === me.name) && {
      title: "Assign to me",
      key: "i",
      action: () => apply(chosen(), { assignee: me.name }),
    },
    { title: "Change priority", key: "p", action: () => ask("Priority") },
    { title: "Change labels", key: "l", action: () => ask("Labels") },
    { title: "Undo", key: "$mod+z", action: () => undoLast(slug) },
  ];
  return {
    ask,
    commands: me.canEdit ? commands : [],
    menu: asking && (
      <EditMenu {...asking} onChoose={(edit) => apply(asking.tickets, edit)} onClose={() => setAsking(null)} />
    ),
  };
}
