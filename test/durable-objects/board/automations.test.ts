import { expect, test } from "vitest";
import { newBoard, refusalOf } from "../../support/workerd.ts";

test("a person's comment starts the assigned agent, unless it is a note or the ticket is not being worked on", async () => {
  const board = await newBoard();
  const commentOn = async (fields, comment = {}) => {
    const ticket = await board.createTicket({ title: "Talk", assignee: "programmer", ...fields });
    await board.createComment({ id: ticket.id, body: "Go on", ...comment });
    return (await board.jobsOf(ticket)).length;
  };
  expect([await commentOn({ status: "Review" }), await commentOn({ status: "Blocked" })]).toEqual([1, 1]);
  expect(await commentOn({ status: "Todo" })).toBe(1);
  expect(await commentOn({ status: "Review" }, { note: true })).toBe(0);
  expect([await commentOn({ status: "Backlog" }), await commentOn({ status: "Done" })]).toEqual([0, 0]);
  expect(await commentOn({ status: "Review", assignee: "owner" })).toBe(0);
});

test("a saved automation runs another agent on a ticket, which stays where it is", async () => {
  const board = await newBoard();
  const secondLook = {
    id: "second-look",
    trigger: { type: "ticketInColumn", columns: ["Review"] },
    conditions: [{ type: "labels", labels: ["trivial"], negate: true }],
    actions: [{ type: "runAgent", agent: "reviewer", context: "Look at the tests" }],
  };
  await board.putAutomations({ automations: [...(await board.getAutomations()).automations, secondLook] });
  await board.createTicket({ title: "Typo", status: "Review", labels: ["trivial"] });
  const ticket = await board.todo();
  await board.finish(await board.take());

  const review = await board.take();
  expect(review).toMatchObject({
    job: { ticketId: ticket.id, agent: "reviewer" },
    brief: { context: "Look at the tests" },
  });
  expect(await board.statusOf(ticket)).toBe("Review");
  await board.finish(review);
  expect(await board.take()).toBeNull();
});

test("every mistake in a set is named with its place, and the saved set stays", async () => {
  const board = await newBoard();
  const saved = await board.getAutomations();
  const trigger = { type: "ticketInColumn", columns: ["Todo", "Doing"] };
  const automations = [
    { id: "one", trigger },
    { id: "one", trigger: { type: "ticketCommentAdded" }, actions: [{ type: "runAgent", agent: "owner" }] },
  ];
  expect((await refusalOf(board.putAutomations({ automations }))).errors.map(({ field }) => field)).toEqual([
    "automations[0].trigger.columns[1]",
    "automations[1].id",
    "automations[1].actions[0].agent",
  ]);
  expect(await refusalOf(board.putAutomations({ automations: [], ifRevision: 7 }))).toMatchObject({ status: 412 });
  expect(await board.getAutomations()).toEqual(saved);
});
