import { expect, test } from "vitest";
import { landsBefore, withMoves } from "../../dashboard/kanban/moves.ts";
import type { Ticket } from "../../protocol/tickets.ts";

const ticket = (id: number) => ({ id }) as Ticket;

test("a ticket dropped just where it stands stays there", () => {
  expect(landsBefore([1, 2, 3], 2, 1, true)).toBe(3);
  expect(landsBefore([1, 2, 3], 3, 3, false)).toBeNull();
  expect(landsBefore([1, 2, 3], 9, 1, true)).toBe(2);
});

test("a move under way shows once, whether or not the server's list has it yet", () => {
  const moves = [{ ticket: ticket(9), status: "Todo", beforeId: 2 }];
  const shown = (status: string, ids: number[]) => withMoves(status, ids.map(ticket), moves).map(({ id }) => id);
  expect(shown("Todo", [1, 2])).toEqual([1, 9, 2]);
  expect(shown("Todo", [1, 9, 2])).toEqual([1, 9, 2]);
  expect(shown("Backlog", [8, 9])).toEqual([8]);
});
