import { expect, test } from "vitest";
import { newChannel, raise, settle, sweep, wait } from "../../support/alerting.ts";
import { admin, clientFor, inSeconds, newBoard, ORIGIN, passSeconds, refusalOf } from "../../support/workerd.ts";

async function staffedBoard(policy = {}) {
  const board = await newBoard(policy);
  await board.take();
  const warn = async (title) => {
    const alert = await raise(title, { severity: "warning", board: board.slug });
    await settle(board);
    return alert;
  };
  return { board, warn, phone: await newChannel() };
}

const openTitles = async () => (await admin.listAlerts({ open: true })).items.map(({ title }) => title);

test("a warning goes to an agent before a person", async () => {
  const { board, warn, phone } = await staffedBoard();
  for (const seconds of [4, 5, 6, 7, 8]) await warn(`Search takes ${seconds}s`);

  const [ticket, ...others] = (await board.listTickets()).items;
  expect([ticket.title, ticket.assignee, others, phone.heard]).toEqual(["Triage: Search takes 4s", "triage", [], []]);
  expect((await board.commentsOn(ticket)).map(({ body }) => body.slice(0, 16))).toEqual([
    "Reported 2 times",
    "Reported 4 times",
  ]);

  const lease = await board.take();
  expect(lease.brief).toMatchObject({ profile: { access: "read-only" }, cause: { kind: "alert" } });
  const agent = clientFor(lease.token);
  expect((await agent.listAlerts({})).items).toMatchObject([{ count: 5, triage: { ticketId: ticket.id } }]);
  await board.finish(lease, "succeeded", { summary: "The index on titles is missing." });
  await settle(board);
  expect(phone.heard).toMatchObject([{ body: expect.stringContaining("Diagnosis: The index on titles is missing.") }]);
  expect(await refusalOf(agent.listAlerts({}))).toMatchObject({ name: "lease-lost" });

  await warn("Login is slow");
  await wait(899, board);
  expect(phone.heard).toHaveLength(1);
  await wait(1, board);
  expect(phone.heard[1]).toMatchObject({ title: "Login is slow", body: expect.stringContaining("Triage is overdue") });
});

test("a warning that ends during its triage wakes nobody, and stops the run", async () => {
  const { board, warn, phone } = await staffedBoard();
  await warn("Search is slow");
  const lease = await board.take();
  await raise("Search is slow", { resolved: true, board: board.slug });
  await settle(board);
  expect(await refusalOf(board.renew(lease))).toMatchObject({ reason: "cancelled" });
  await wait(1000, board);
  expect([await board.statusOf({ id: 1 }), phone.heard]).toEqual(["Done", []]);
});

test("when triage is impossible a person hears at once, and why", async () => {
  const { board, warn, phone } = await staffedBoard();
  await raise("No board", { severity: "warning" });
  await board.haltBoard({ reason: "Holiday" });
  await warn("Halted");
  await board.resumeBoard();
  passSeconds(600);
  await warn("No runner");
  await wait(60, board);
  expect(phone.heard.map(({ body }) => body.split("\n\n")[1])).toEqual([
    "No triage: it names no board, and no triage board is set.",
    "No triage: the board is halted: Holiday.",
    "Triage is overdue.",
  ]);
});

test("a flood of warnings starts five triages, not one each", async () => {
  const { board, warn } = await staffedBoard();
  for (let number = 0; number < 12; number++) await warn(`Order #${number} is stuck`);
  expect((await board.listTickets()).items).toHaveLength(5);
});

test("failing triage runs make one alert, and no ticket of triage's own is triaged", async () => {
  const { board, warn, phone } = await staffedBoard();
  for (const title of ["Search is slow", "Login is slow"]) await warn(title);
  const first = await board.take();
  await board.as(first.token).createTicket({ title: "Repair", status: "Todo", assignee: "programmer" });
  await board.finish(first, "permanent", { reason: "bad-model" });
  for (let round = 0; round < 5; round++) {
    const lease = await board.take();
    if (lease) await board.finish(lease, "permanent", { reason: "bad-model" });
    await wait(30, board);
  }

  expect((await board.listTickets()).items).toHaveLength(3);
  expect((await admin.listAlerts({})).items.map(({ key }) => key).slice(0, 2)).toEqual([
    "job-failed:ticket-3",
    "triage-failing",
  ]);
  expect(await openTitles()).toHaveLength(4);
  expect(phone.heard.flatMap(({ alerts }) => alerts)).toHaveLength(4);
});

test("a failed job is triaged, and its alert ends when the ticket is retried", async () => {
  const { board, phone } = await staffedBoard();
  const ticket = await board.todo({ title: "Add a footer" });
  await board.finish(await board.take(), "permanent", { reason: "turn-limit" });
  await settle(board);
  await board.finish(await board.take(), "succeeded", { summary: "It loops on the linter." });
  await settle(board);
  expect(phone.heard).toMatchObject([
    { title: "Ticket #1 is blocked: Add a footer", url: `${ORIGIN}/boards/${board.slug}/tickets/1` },
  ]);

  await board.retryTicket({ id: ticket.id });
  await settle(board);
  expect([phone.heard[1].kind, await openTitles()]).toEqual(["resolved", []]);
});

test.each([
  [
    "a job that no runner takes",
    {},
    "No runner takes the waiting work",
    async (board) => board.claim({ runner: "laptop", kinds: ["merge"] }),
  ],
  ["a runner gone with work waiting", {}, "No runner is online, with work waiting", async () => {}],
  ["a budget used up", { dailyBudgetUsd: 0 }, "Today's budget is used up, with work waiting", async () => {}],
])("stuck work is reported: %s", async (_, policy, title, meanwhile) => {
  const { board, phone } = await staffedBoard({ stuckSeconds: 600, ...policy });
  await board.todo();
  for (let minute = 0; minute < 15; minute++) {
    await meanwhile(board);
    await wait(60, board);
  }
  expect(phone.titles()).toEqual([title]);
});

test("stuck work is reported: a job deferred for a day", async () => {
  const { board, phone } = await staffedBoard();
  await board.todo();
  await board.finish(await board.take(), "deferred", { retryAt: inSeconds(7 * 86_400) });
  await wait(86_399, board);
  await sweep();
  expect(phone.heard).toEqual([]);
  await wait(1, board);
  expect(phone.titles()).toEqual(["A job has been put off for a day"]);
});

test("a healthy system sends nothing", async () => {
  const { board, phone } = await staffedBoard();
  const eager = await newChannel({ name: "eager", ticketUpdates: true });
  await board.todo({ title: "Add a footer" });
  await board.finish(await board.take(), "retryable", { reason: "overloaded" });
  await wait(60, board);
  await board.finish(await board.take(), "succeeded", { summary: "Added it." });
  for (let quarter = 0; quarter < 24; quarter++) {
    await sweep();
    await wait(900, board);
  }

  expect(phone.attempts).toBe(0);
  expect(eager.heard).toMatchObject([
    { title: "#1 is ready for review: Add a footer", body: expect.stringContaining("Added it.") },
  ]);
  expect(await admin.getStatus({})).toMatchObject({
    health: "ok",
    findings: [],
    inbox: { items: [{ kind: "review", ticketId: 1 }] },
  });
});
