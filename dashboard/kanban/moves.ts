import type { Ticket } from "../../protocol/tickets.ts";

export interface Move {
  ticket: Ticket;
  status: string;
  /** Null is the bottom of the column. */
  beforeId: number | null;
}

/**
 * A column as it will be once the moves under way have landed. They are laid over the server's list and never written
 * into it, so a refused move is undone by forgetting it.
 */
export function withMoves(status: string, tickets: Ticket[], moves: Move[]): Ticket[] {
  return moves.reduce((column, move) => {
    const others = column.filter(({ id }) => id !== move.ticket.id);
    if (move.status !== status) return others;
    const index = others.findIndex(({ id }) => id === move.beforeId);
    return others.toSpliced(index === -1 ? others.length : index, 0, { ...move.ticket, status });
  }, tickets);
}

/** The ticket that a dropped one will stand above. It is never the dropped one itself. */
export function landsBefore(ids: number[], droppedId: number, targetId: number, after: boolean): number | null {
  return ids.slice(ids.indexOf(targetId) + Number(after)).find((id) => id !== droppedId) ?? null;
}
