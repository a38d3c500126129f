import { expect, test } from "vitest";
import { absorb, columnWithEdits, landsBefore } from "../../dashboard/kanban/columns.ts";

const ticket = (id, fields = {}) => ({ id, position: id, status: "Backlog", labels: [], dependsOn: [], ...fields });
const idsOf = (tickets) => tickets.map(({ id }) => id);

test("tickets dropped just where they stand stay there", () => {
  expect(landsBefore([1, 2, 3], [2], 1, true)).toBe(3);
  expect(landsBefore([1, 2, 3], [2, 3], 2, false)).toBeNull();
  expect(landsBefore([1, 2, 3], [9], 1, true)).toBe(2);
});

test("a move under way shows once, whether or not the server's list has it yet", () => {
  const shown = (status, ids, edit) =>
    idsOf(
      columnWithEdits(
        status,
        ids.map((id) => ticket(id)),
        [{ tickets: [ticket(9)], edit }],
      ),
    );
  const move = { status: "Todo", beforeId: 2 };
  expect(shown("Todo", [1, 2], move)).toEqual([1, 9, 2]);
  expect(shown("Todo", [1, 9, 2], move)).toEqual([1, 9, 2]);
  expect(shown("Backlog", [8, 9], move)).toEqual([8]);
  expect(shown("Todo", [9, 1], { status: "Todo" })).toEqual([9, 1]);
});

test("an update touches only its columns, and leaves what is below the edge to the next page", () => {
  const first = absorb(undefined, {
    seq: 1,
    updates: null,
    pages: [
      { status: "Backlog", items: [ticket(1), ticket(2, { dependsOn: [7] }), ticket(3)], nextCursor: "1:3" },
      { status: "Todo", items: [ticket(8, { status: "Todo" })], nextCursor: null },
    ],
  });
  const tickets = [ticket(1, { position: 99 }), ticket(5, { position: 2.5 })];
  const second = absorb(first, { seq: 2, updates: { ids: [1, 5, 7], tickets, deletedIds: [7] }, pages: [] });
  expect(second.columns.get("Backlog").tickets).toMatchObject([{ id: 2, dependsOn: [] }, { id: 5 }, { id: 3 }]);
  expect(second.columns.get("Todo")).toBe(first.columns.get("Todo"));

  const pages = [{ status: "Backlog", items: [ticket(4), tickets[0]], nextCursor: null }];
  const third = absorb(second, { seq: 2, updates: { ids: [1], tickets: [tickets[0]], deletedIds: [] }, pages });
  expect(idsOf(third.columns.get("Backlog").tickets)).toEqual([2, 5, 3, 4, 1]);
});
