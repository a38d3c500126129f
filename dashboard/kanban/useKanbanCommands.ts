import type { Ticket } from "../../protocol/tickets.ts";
import { useCommands } from "../commands/registry.ts";
import { useMe } from "../shell/me.ts";
import { useEditTickets } from "../ticket/save.ts";
import { useEditCommands } from "../ticket/useEditCommands.tsx";
import { focusAcross, focusAlong, focusedCard, idOf, whileSettling } from "./focus.ts";
import type { Selection } from "./selection.ts";

/** The commands that act on cards: on the selection, or else on the one that has the focus or the pointer. */
export function useKanbanCommands(columns: Ticket[][], selection: Selection, open: (id: number) => void) {
  const { canEdit } = useMe();
  const save = useEditTickets();

  function current(): Ticket {
    const card = focusedCard() ?? document.querySelector<HTMLElement>(".card:hover");
    const ticket = card && columns.flat().find(({ id }) => id === idOf(card));
    if (!ticket) throw new Error("Go to a card first, with J or the pointer.");
    return ticket;
  }

  function neighbour(ticket: Ticket, step: number): Ticket | undefined {
    const column = columns.find((each) => each.includes(ticket)) ?? [];
    return column[column.indexOf(ticket) + step];
  }

  function extend(step: 1 | -1) {
    const ticket = current();
    selection.extend((neighbour(ticket, step) ?? ticket).id, ticket.id);
    focusAlong(step === 1 ? "ArrowDown" : "ArrowUp");
  }

  function reorder(step: 1 | -1) {
    const ticket = current();
    if (!neighbour(ticket, step)) return;
    const beforeId = neighbour(ticket, step === 1 ? 2 : -1)?.id ?? null;
    save({ tickets: [ticket], edit: { status: ticket.status, beforeId } });
    follow([ticket]);
  }

  const editing = useEditCommands(() => (selection.tickets.length > 0 ? selection.tickets : [current()]), follow);
  useCommands("Cards", [
    { title: "Next card", key: "j", keyOnly: true, action: () => focusAlong("ArrowDown") },
    { title: "Previous card", key: "k", keyOnly: true, action: () => focusAlong("ArrowUp") },
    { title: "Next column", key: "ArrowRight", keyOnly: true, action: () => focusAcross(1) },
    { title: "Previous column", key: "ArrowLeft", keyOnly: true, action: () => focusAcross(-1) },
    { title: "Open", key: "o", keyOnly: true, action: () => open(current().id) },
    canEdit && { title: "Select", key: "x", keyOnly: true, action: () => selection.toggle(current().id) },
    canEdit && { title: "Select downwards", key: "Shift+ArrowDown", keyOnly: true, action: () => extend(1) },
    canEdit && { title: "Select upwards", key: "Shift+ArrowUp", keyOnly: true, action: () => extend(-1) },
    canEdit && { title: "Select the column", key: "Shift+x", action: () => selection.addColumnOf(current().id) },
    selection.tickets.length > 0 && { title: "Clear the selection", key: "Escape", action: selection.clear },
    canEdit && { title: "Move down", key: "Alt+ArrowDown", keyOnly: true, action: () => reorder(1) },
    canEdit && { title: "Move up", key: "Alt+ArrowUp", keyOnly: true, action: () => reorder(-1) },
    ...editing.commands,
  ]);
  return editing;
}

/** A card that changes column is drawn anew, and would leave the focus nowhere. */
function follow([first]: Ticket[]): void {
  void whileSettling(() => {
    if (!document.activeElement?.matches("body, .cards")) return;
    document.querySelector<HTMLElement>(`.card[data-key="${first?.id}"]`)?.focus();
  });
}
