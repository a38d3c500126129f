import { expect, test } from "vitest";
import { newChannel, wait } from "../../../support/alerting.ts";
import { boardWith, file, inColumn, move, rule, run } from "../../../support/automations.ts";
import { passSeconds } from "../../../support/workerd.ts";

const bounce = rule("bounce", inColumn("Review"), move("Todo"));
const costing = (costUsd) => async () => ({ costUsd });

test("a ticket cannot loop between columns forever", async () => {
  const phone = await newChannel();
  const board = await boardWith([bounce], { runsPerTicket: 3, chainDepth: 50 });
  const ticket = await board.todo();
  expect(await board.work()).toHaveLength(3);
  const message = "Ticket #1 has had 3 runs without a person's touch";
  expect(await board.waitOf(ticket)).toEqual({ kind: "brake", brake: "ticket-1", message });
  for (const seconds of [1, 60, 600]) await wait(seconds, board);
  expect(phone.titles()).toEqual([expect.stringContaining(message)]);

  await board.releaseBrake({ key: "ticket-1" });
  expect([await board.problems(), (await board.work()).length]).toEqual([[], 3]);
  await board.updateTicket({ id: ticket.id, priority: "high" });
  expect((await board.take()).job.ticketId).toBe(ticket.id);
});

test("on the defaults too a loop stops, and one with no agent in it", async () => {
  const board = await boardWith([
    bounce,
    rule("there", inColumn("Backlog"), move("Blocked")),
    rule("back", inColumn("Blocked"), move("Backlog")),
  ]);
  await board.todo();
  expect(await board.work()).toHaveLength(6);
  const { id } = await board.createTicket({ title: "Shuttle" });
  expect((await board.listFirings({ ticketId: id })).items.map(({ state }) => state)).toEqual([
    "held",
    ...Array(12).fill("succeeded"),
  ]);
  expect(await board.problems()).toMatchObject([{ key: "brake:depth" }]);

  await board.updateTicket({ id: 1, priority: "high" });
  await board.moveTicket({ id, status: "Done" });
  expect([await board.problems(), (await board.take()).job.ticketId, await board.statusOf({ id })]).toEqual([
    [],
    1,
    "Done",
  ]);
});

test.each([
  [
    "mentions",
    [rule("relay", { type: "mention" }, run("{mentioned}"))],
    ({ job }) => ({ summary: job.agent === "reviewer" ? "@auditor?" : "@reviewer?" }),
  ],
  [
    "comments",
    ["reviewer", "auditor"].map((agent) => rule(agent, { type: "ticketCommentAdded" }, run(agent))),
    () => ({ summary: "I disagree" }),
  ],
  [
    "tickets",
    [],
    (_, agent) => agent.createTicket({ title: "More", status: "Todo", assignee: "programmer" }).then(() => ({})),
  ],
])("agents cannot keep each other busy forever: %s", async (_, automations, act) => {
  const board = await boardWith(automations, { chainDepth: 4, runsPerTicket: null });
  await board.todo();
  const { length } = await board.work(act);
  expect(length).toBeGreaterThanOrEqual(4);
  expect(length).toBeLessThanOrEqual(7);
  expect(await board.problems()).toMatchObject([
    { key: "brake:depth", title: "Automations keep setting each other off" },
  ]);

  await board.releaseBrake({ key: "depth" });
  expect([await board.problems(), await board.take()]).toEqual([[], expect.objectContaining({ fence: 1 })]);
});

test("a chain that branches is held before it is deep", async () => {
  const twice = Array(2).fill(file("Copy", { skipIfExists: false }));
  const board = await boardWith([rule("breed", { type: "statusChange" }, ...twice)], { chainDepth: 50 });
  await board.createTicket({ title: "First" });
  const { columns, problems } = await board.getBoard();
  expect(columns[0].ticketCount).toBeLessThan(1100);
  expect(problems).toMatchObject([{ key: "brake:depth" }]);
});

test("a ticket's budget caps its runs, and a person's comment does not renew it", async () => {
  const board = await boardWith([bounce], { ticketBudgetUsd: 7 });
  const ticket = await board.todo();
  const budgets = [];
  await board.work(async ({ budgetUsd }) => ({ costUsd: budgets.push(budgetUsd) && Math.min(4, budgetUsd) }));
  await board.createComment({ id: ticket.id, body: "Go on" });
  passSeconds(1);
  expect([budgets, await board.take()]).toEqual([[5, 3], null]);
  expect(await board.problems()).toMatchObject([
    { key: "brake:ticket-1", title: "Ticket #1 has used up its budget of $7" },
  ]);
  await board.retryTicket(ticket);
  expect((await board.take()).budgetUsd).toBe(5);
});

test("an agent's budget stops that agent for the day, and no other", async () => {
  const board = await boardWith();
  await board.updateMember({ name: "reviewer", profile: { dailyBudgetUsd: 2 } });
  for (const assignee of ["reviewer", "reviewer", "reviewer", "programmer"]) await board.todo({ assignee });
  expect(await board.work(costing(2))).toEqual(["reviewer", "programmer"]);
  passSeconds(1);
  expect(await board.waitOf({ id: 2 })).toMatchObject({ brake: "agent-reviewer", until: "2041-03-05T00:00:00.000Z" });
  expect(await board.problems()).toMatchObject([{ key: "brake:agent-reviewer" }]);

  await board.releaseBrake({ key: "agent-reviewer" });
  expect(await board.work(costing(2))).toEqual(["reviewer"]);
  passSeconds(86_400);
  expect(await board.work(costing(2))).toEqual(["reviewer"]);
});

test("the blocked breaker lets unblocking work through", async () => {
  const board = await boardWith();
  const block = async (count, fields) => {
    for (let each = 0; each < count; each++) await board.createTicket({ title: "Stuck", status: "Blocked", ...fields });
  };
  /** Has an agent start a ticket, and says what that then waits for. */
  async function agentStarts(ticket) {
    await board.todo({ assignee: "producer" });
    const lease = await board.take();
    await board.as(lease.token).updateTicket({ id: ticket.id, status: "Todo", assignee: "programmer" });
    await board.finish(lease);
    return (await board.waitOf(ticket))?.brake ?? (await board.work());
  }
  const idea = () => board.createTicket({ title: "Idea" });
  const [fix, laterFix] = [await idea(), await idea()];

  await block(3, { dependsOn: [fix.id, laterFix.id] });
  expect(await agentStarts(await idea())).toEqual(["programmer"]);
  await block(1);
  expect([await agentStarts(await idea()), await agentStarts(fix)]).toEqual(["blocked", ["programmer"]]);
  passSeconds(1);
  expect(await board.problems()).toEqual([]);

  await block(3);
  expect(await agentStarts(laterFix)).toBe("blocked");
  passSeconds(1);
  expect(await board.problems()).toMatchObject([
    { key: "brake:blocked", title: expect.stringContaining("7 tickets are blocked") },
  ]);

  await board.releaseBrake({ key: "blocked" });
  passSeconds(1);
  expect([await board.work(), await board.problems()]).toEqual([["programmer", "programmer"], []]);
});
