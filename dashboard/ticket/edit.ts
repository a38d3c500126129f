import { useMutation } from "@tanstack/react-query";
import type { Ticket, TicketFields } from "../../protocol/tickets.ts";
import { change } from "../api/queries.ts";
import { useBoard } from "../board/context.ts";
import { toastError } from "../ui/toast.ts";

/** Saves a field as soon as it is chosen. `shown` has the choice at once, and loses it again if it is refused. */
export function useTicketEdit(ticket: Ticket) {
  const { slug } = useBoard();
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (fields: Partial<TicketFields>) => change("updateTicket", { slug, id: ticket.id, ...fields }),
    onError: toastError,
  });
  const shown: Ticket = isPending ? { ...ticket, ...variables } : ticket;
  return { shown, edit: mutate };
}
