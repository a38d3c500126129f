/** The two ways in which the dashboard changes tickets. Both can be undone. */
import { useMutation, useMutationState } from "@tanstack/react-query";
import { limits } from "../../protocol/limits.ts";
import type { Ticket, TicketFields } from "../../protocol/tickets.ts";
import { isRefusal } from "../api/errors.ts";
import { api, change, refresh } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { toastError } from "../ui/toast.ts";
import { describeEdit, type Editing } from "./edits.ts";
import { type Done, undoable } from "./undo.ts";

const CLASH = "The ticket changed just now, so nothing was saved. Look it over, then save again.";

/** For what is chosen and not typed. It shows at once, through `useEditings`, and goes again if it is refused. */
export function useEditTickets() {
  const { slug } = useBoard();
  return useMutation({
    mutationKey: ["edit", slug],
    // One at a time, so that quick edits land in the order in which they were made.
    scope: { id: slug },
    mutationFn: (editing: Editing) => undoable(slug, saveEdit(slug, editing)),
    onError: toastError,
  }).mutate;
}

export function useEditings(): Editing[] {
  return useMutationState({
    filters: { mutationKey: ["edit", useBoard().slug], status: "pending" },
    select: ({ state }) => state.variables as Editing,
  });
}

async function saveEdit(slug: string, { tickets, edit }: Editing): Promise<Done | null> {
  if (tickets.length > limits.ticketsPerEdit) {
    throw new Error(`Nothing was changed: one edit takes up to ${limits.ticketsPerEdit} tickets. Select fewer.`);
  }
  const { changed } = await change("updateTickets", { slug, ids: tickets.map(({ id }) => id), ...edit });
  if (changed.length === 0) return null;
  const ids = changed.map(({ ticketId }) => ticketId);
  const seqs = changed.map(({ seq }) => seq);
  return { what: describeEdit(ids, edit), undo: async () => (await change("undoEdits", { slug, seqs })).outcomes };
}

/** For the other fields. Events do not record their values, so the tab keeps them. */
export function saveFields(slug: string, before: Ticket, noun: string, fields: Partial<TicketFields>) {
  const { id } = before;
  const names = Object.keys(fields) as (keyof TicketFields)[];
  const valuesOf = (ticket: Ticket): Partial<TicketFields> =>
    Object.fromEntries(names.map((name) => [name, ticket[name]]));

  /** Null when these fields are no longer as they were seen. A change to any other is no clash. */
  async function replace(seen: Ticket, values: Partial<TicketFields>) {
    const now = await api.getTicket({ slug, id });
    if (JSON.stringify(valuesOf(now)) !== JSON.stringify(valuesOf(seen))) return null;
    const saved = await change("updateTicket", { slug, id, ...values, ifRevision: now.revision }).catch(explainClash);
    return { saved, isChanged: saved.revision !== now.revision };
  }

  async function save(): Promise<Done | null> {
    const replaced = await replace(before, fields);
    if (!replaced) {
      await refresh(slug);
      throw new Error(CLASH);
    }
    return replaced.isChanged ? { what: `Changed the ${noun} of #${id}`, undo: () => undo(replaced.saved) } : null;
  }

  async function undo(saved: Ticket) {
    const undone = (await replace(saved, valuesOf(before))) !== null;
    return [{ undone, note: undone ? null : `#${id} was left as it is: it has been changed since.` }];
  }

  return undoable(slug, save());
}

function explainClash(error: unknown): never {
  throw isRefusal(error, "stale-revision") ? new Error(CLASH) : error;
}
