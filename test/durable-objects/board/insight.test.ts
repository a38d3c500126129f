import { runInDurableObject } from "cloudflare:test";
import { expect, test, vi } from "vitest";
import { limits } from "../../../protocol/limits.ts";
import { boardForChanges, failing } from "../../support/changes.ts";
import {
  admin,
  clientFor,
  newBoard,
  newPerson,
  passSeconds,
  refusalOf,
  send,
  spyOnSql,
} from "../../support/workerd.ts";

const [HOUR, DAY] = [3600, 86_400];
const counted = (list) => Object.fromEntries(list.map(({ kind, reason, count }) => [kind ?? reason, count]));
const inStorage = (board, sql) =>
  runInDurableObject(board.object(), (_, { storage }) => storage.sql.exec(sql).toArray());

async function spend(board, costUsd, fields = {}) {
  const ticket = await board.todo(fields);
  await board.finish(await board.take(), "succeeded", { costUsd });
  return ticket;
}

test("cost agrees with the ledger's spend, and is unknown until a run reports it, however late", async () => {
  const board = await newBoard({ maxAttempts: 1 });
  async function expectTotal(total) {
    const insight = await board.getBoardInsight({ days: 1 });
    expect(insight.total).toEqual(total);
    expect((await board.getBoard()).today).toEqual({ runs: total.runs, spentUsd: total.costUsd + total.reservedUsd });
  }
  vi.setSystemTime(new Date().setUTCHours(25));
  await spend(board, 1.5);
  await board.todo();
  const silent = await board.take();
  await expectTotal({ runs: 2, costUsd: 1.5, unknownRuns: 1, reservedUsd: 5 });
  passSeconds(61);
  await expectTotal({ runs: 2, costUsd: 1.5, unknownRuns: 1, reservedUsd: 5 });

  passSeconds(DAY);
  for (const _ of [1, 2]) await refusalOf(board.finish(silent, "succeeded", { costUsd: 0.25 }));
  const { byDay, failures } = await board.getBoardInsight({ days: 2 });
  expect(byDay).toMatchObject([
    { runs: 2, costUsd: 1.75, unknownRuns: 0, reservedUsd: 0 },
    { runs: 0, costUsd: 0 },
  ]);
  expect(counted(failures)).toEqual({ "lease-expired": 1 });
});

test("cost is split by day, agent and ticket, and outlives its runs and tickets", async () => {
  const board = await newBoard();
  const old = await spend(board, 3, { assignee: "reviewer" });
  passSeconds(2 * DAY);
  for (let count = 0; count < limits.insightTickets + 1; count++) await spend(board, 0.1 + count / 100);
  await board.deleteTicket({ id: old.id });
  await inStorage(board, "delete from runs");

  const { total, byDay, byAgent, byTicket, otherTickets } = await board.getBoardInsight({ days: 3 });
  expect(total.costUsd).toBe(4.65);
  expect(byDay.map(({ costUsd }) => costUsd)).toEqual([3, 0, 1.65]);
  expect(byAgent).toMatchObject([
    { agent: "reviewer", runs: 1 },
    { agent: "programmer", runs: 11 },
  ]);
  expect(byTicket.slice(0, 2)).toMatchObject([
    { ticketId: 1, title: null },
    { ticketId: 12, title: "A task", costUsd: 0.2 },
  ]);
  expect(otherTickets).toMatchObject({ runs: 2, costUsd: 0.21 });
  expect((await board.getBoardInsight({ days: 1, until: byDay[0].date })).total.costUsd).toBe(3);
});

test("a day that is full keeps its total, and days past keeping are dropped and refused", async () => {
  const board = await newBoard();
  await spend(board, 1);
  const lines = `with recursive n(i) as (select 1 union all select i + 1 from n where i < ${limits.insightLinesPerDay})
    select json_group_array(json_set(figures -> '$.costs[0]', '$.ticketId', 100 + i)) from n`;
  await inStorage(board, `update day_figures set figures = json_set(figures, '$.costs', json((${lines})))`);
  await spend(board, 4);
  const { total, byTicket, until } = await board.getBoardInsight();
  expect([total.costUsd, byTicket[0].costUsd]).toEqual([1004, 1]);

  passSeconds(limits.insightDaysKept * DAY);
  await spend(board, 1);
  expect(await inStorage(board, "select day from day_figures")).toHaveLength(1);
  for (const [input, why] of [
    [{ until, days: 1 }, "kept from"],
    [{ until: "2999-01-01" }, "Use today"],
    [{ until: "2026-02-30" }, "Use a date"],
  ]) {
    expect((await refusalOf(board.getBoardInsight(input))).detail).toContain(why);
  }
});

test("cycle time runs from first entering InProgress to Done, and starts afresh after Backlog", async () => {
  const board = await newBoard();
  const move = ({ id }, status) => board.moveTicket({ id, status });
  await move(await board.createTicket({ title: "Never begun" }), "Done");
  for (const hours of [2, 0.5, 200]) {
    const ticket = await board.createTicket({ title: "By hand" });
    for (const status of ["InProgress", "Backlog"]) await move(ticket, status);
    passSeconds(DAY);
    await move(ticket, "InProgress");
    passSeconds(hours * HOUR);
    for (const status of ["Review", "InProgress", "Done"]) await move(ticket, status);
  }
  const { finished, cycleTime, stepIns } = await board.getBoardInsight();
  expect([finished, stepIns]).toEqual([{ tickets: 3, byAgents: 0, unaided: 0 }, []]);
  expect(cycleTime).toMatchObject({ medianSeconds: 2 * HOUR, p90Seconds: 200 * HOUR });
  expect(cycleTime.spread.map(({ tickets }) => tickets)).toEqual([0, 1, 1, 0, 0, 0, 1]);
});

test("each time that a person steps in counts once, and filing, noting and accepting do not", async () => {
  const board = await newBoard();
  const smooth = await board.todo();
  await board.createComment({ id: smooth.id, body: "Before it starts" });
  await board.finish(await board.take());
  await board.createComment({ id: smooth.id, body: "For the record", note: true });
  await board.moveTicket({ id: smooth.id, status: "Done" });

  const { id } = await board.todo();
  const first = await board.take();
  await board.createComment({ id, body: "Use tabs" });
  await board.as(first.token).createComment({ id, body: "I will" });
  await board.stopJob({ id: first.job.id });
  await board.retryTicket({ id });
  await board.finish(await board.take(), "succeeded", { report: { outcome: "blocked", summary: "Which key?" } });
  await board.moveTicket({ id, status: "Todo" });
  await board.finish(await board.take());
  await board.moveTicket({ id, status: "Todo" });
  await board.releaseBrake({ key: `ticket-${id}` });
  await board.moveTicket({ id, status: "Done" });

  const { stepIns, finished, failures } = await board.getBoardInsight();
  expect(counted(stepIns)).toEqual({ commented: 1, stopped: 1, retried: 1, unblocked: 1, "sent-back": 1, released: 1 });
  expect(finished).toEqual({ tickets: 2, byAgents: 2, unaided: 1 });
  expect(counted(failures)).toEqual({ "agent-blocked": 1 });
});

test("failed checks and refused reviews are failures; a merge steps in only past the gate, and so does a revert", async () => {
  const board = await boardForChanges();
  const good = await board.approved();
  await board.tapMerge(good);
  await board.runner.merge();
  await board.revertChange({ id: (await board.changeOn(good)).id });
  await board.runner.revert();
  expect(await board.getBoardInsight()).toMatchObject({
    finished: { unaided: 1 },
    stepIns: [{ kind: "reverted", count: 1 }],
  });

  const other = await boardForChanges();
  const poor = await other.todo();
  await other.runner.push(1);
  await other.runner.check(failing);
  await other.runner.push(2);
  await other.runner.check();
  await other.runner.review("request_changes");
  await other.tapMerge(poor, "Good enough");
  const { failures, stepIns } = await other.getBoardInsight();
  expect(counted(failures)).toEqual({ "checks-failed": 1, "changes-requested": 1 });
  expect(counted(stepIns)).toEqual({ overrode: 1 });
});

test("counting a run writes one row, and reading a period reads as many after 30 runs as after 12", async () => {
  const board = await newBoard();
  async function rowsOf(field, work, about = "") {
    const exec = await runInDurableObject(board.object(), (_, { storage }) => spyOnSql(storage.sql));
    await work();
    const rows = await runInDurableObject(board.object(), () =>
      exec.mock.results.reduce(
        (sum, { value }, at) => sum + (exec.mock.calls[at][0].includes(about) ? value[field] : 0),
        0,
      ),
    );
    exec.mockRestore();
    return rows;
  }
  const readAfter = async (runs) => {
    for (let count = 0; count < runs; count++) await spend(board, 0.1);
    await board.getBoardInsight();
    return rowsOf("rowsRead", () => board.getBoardInsight());
  };
  expect(await rowsOf("rowsWritten", () => spend(board, 1), "day_figures")).toBe(1);
  expect(await readAfter(11)).toBe(await readAfter(18));
});

test("the workspace's insight adds up the boards that its asker may see, and names one that does not answer", async () => {
  const [one, two, hidden] = [await newBoard(), await newBoard(), await newBoard()];
  for (const [board, costUsd] of [
    [one, 1],
    [two, 2],
    [hidden, 4],
  ])
    await spend(board, costUsd);
  const partner = await newPerson({ role: "viewer", boards: [one.slug, two.slug] });
  const ask = (path) => send("GET", path, { token: partner.token });

  const insight = await (await ask("/insight")).json();
  expect(insight).toMatchObject({
    total: { runs: 2, costUsd: 3 },
    byBoard: [{ board: two.slug }, { board: one.slug }],
    byAgent: [{ agent: "programmer", costUsd: 3 }],
    unreachable: [],
  });
  expect(JSON.stringify(insight)).not.toContain(hidden.slug);
  for (const path of ["insight", "tiles"]) expect((await ask(`/boards/${hidden.slug}/${path}`)).status).toBe(403);
  const { token } = await admin.createToken({ name: "one", role: "viewer", board: one.slug });
  expect((await clientFor(token).getInsight({})).total.costUsd).toBe(1);

  await two.object().erase();
  expect(await (await ask("/insight")).json()).toMatchObject({ total: { costUsd: 1 }, unreachable: [two.slug] });
});

test("runs are listed by agent, outcome and reason", async () => {
  const board = await newBoard();
  for (const [assignee, outcome, reason] of [
    ["programmer", "succeeded"],
    ["reviewer", "permanent", "refused"],
    ["programmer", "retryable", "overloaded"],
  ]) {
    await board.todo({ assignee });
    await board.finish(await board.take(), outcome, { reason });
  }
  const ticketsOf = async (filter) => (await board.listRuns(filter)).items.map(({ ticketId }) => ticketId);
  expect(await ticketsOf({ outcome: "failed" })).toEqual([3, 2]);
  expect(await ticketsOf({ outcome: "succeeded", agent: "programmer" })).toEqual([1]);
  expect(await ticketsOf({ agent: "reviewer" })).toEqual([2]);
  expect(await ticketsOf({ reason: "overloaded" })).toEqual([3]);
});
