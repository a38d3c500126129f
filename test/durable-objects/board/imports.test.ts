import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { estimateRows } from "../../../cli/import/cost.ts";
import { inBatches } from "../../../protocol/batches.ts";
import { file, inColumn, rule, run, say } from "../../support/automations.ts";
import { admin, newBoard, onBoard, passSeconds, refusalOf, spyOnSql } from "../../support/workerd.ts";

const made = { author: { kind: "person", name: "someone" }, createdAt: "2026-05-31T18:53:50Z" };
const ticket = (ticketId, fields = {}) => ({
  ...{ kind: "ticket", ticketId, ...made, updatedAt: made.createdAt, digest: "first", position: ticketId },
  ...{ title: `Task ${ticketId}`, description: "Some words", status: "Done", priority: "normal", labels: [] },
  ...{ assignee: "programmer", parentId: null, scheduledAt: null, ...fields },
});
const entry = (kind, ticketId, id) => ({ kind, ticketId, id, ...made, text: `@owner and @programmer, see ${id}` });
const numbers = (count) => Array.from({ length: count }, (_, at) => at + 1);

async function importedBoard(automations = []) {
  const slug = `b${crypto.randomUUID().slice(0, 8)}`;
  await admin.createBoard({ name: "Imported", slug, origin: "elsewhere" });
  const board = onBoard(admin, slug);
  await board.beginImport({ origin: "elsewhere", highestNumber: 1000, haltReason: "Imported" });
  await board.importAutomations({ automations });
  return {
    ...board,
    slug,
    fired: async () => (await board.listFirings({ limit: 200 })).items.map((each) => each.automationId),
  };
}

test("automations do nothing until a person resumes, and then only about the state of the board", async () => {
  const board = await importedBoard([
    rule("hourly", { type: "interval", seconds: 3600 }, file("Tidy")),
    rule("hook", { type: "webhook" }, file("Heard")),
    rule("moved", { type: "statusChange" }, say("Moved")),
    rule("said", { type: "ticketCommentAdded" }, run("programmer")),
    rule("named", { type: "mention" }, run("programmer")),
    rule("children", { type: "subTicketStatus" }, say("Changed")),
    rule("idle", { type: "boardIdle" }, file("Idle")),
    rule("dispatch", inColumn("Todo", "Done"), run("{assignee}")),
  ]);
  const blocked = numbers(30).map((id) => ticket(10 + id, { status: "Blocked" }));
  const records = [ticket(1), ticket(2, { status: "Todo", parentId: 1 }), entry("comment", 2, 1), ...blocked];
  await board.importRecords({ records });
  await board.importRecords({ records });
  passSeconds(3 * 86_400);
  await board.createTicket({
    title: "Made while halted",
    status: "Todo",
    assignee: "programmer",
    priority: "critical",
  });
  expect(await board.fired()).toEqual([]);
  expect(await board.getBoard()).toMatchObject({ problems: [], jobs: { ready: 0 } });
  expect((await board.listComments({ id: 2 })).items).toHaveLength(1);

  await board.resumeBoard();
  expect(await board.fired()).toEqual(["dispatch", "dispatch"]);
  expect((await board.listTickets({ unread: true })).items).toEqual([]);
  expect((await board.listMentions({ name: "owner" })).items).toEqual([]);
  expect((await board.listJobs()).items.map(({ ticketId, waitingFor }) => [ticketId, waitingFor?.kind]).sort()).toEqual(
    [
      [1001, "no-runner"],
      [2, "no-runner"],
    ],
  );
  expect(await board.fired()).not.toContain("hourly");
  passSeconds(3600);
  expect(await board.fired()).toContain("hourly");
});

test("imported history adds to no figure, and any number of waiting tickets is dispatched", async () => {
  const board = await importedBoard();
  const insight = await board.getBoardInsight();
  const todo = numbers(250).map((id) => ticket(id + 1, { status: "Todo" }));
  await board.importRecords({ records: [ticket(1), entry("comment", 1, 1), entry("activity", 1, 1), ...todo] });
  expect(await board.getBoardInsight()).toEqual(insight);
  await board.resumeBoard();
  expect((await board.getBoard()).jobs.ready).toBe(250);
});

test("only the board's own import may write to it, and only under numbers that it has set aside", async () => {
  const own = await newBoard();
  expect(await own.getImport()).toBeNull();
  expect((await refusalOf(own.importRecords({ records: [ticket(1)] }))).detail).toContain("No import made this board");

  const board = await importedBoard();
  const other = board.beginImport({ origin: "another", highestNumber: 1, haltReason: "Imported" });
  expect((await refusalOf(other)).detail).toContain("another project");
  expect((await refusalOf(board.importRecords({ records: [ticket(1), ticket(1001)] }))).detail).toContain("#1001");
  expect((await refusalOf(board.importRecords({ records: [entry("comment", 1, 1)] }))).detail).toContain("before");
  expect((await board.listTickets()).items).toEqual([]);
});

test("the dry run's estimate is within a tenth of the rows that are written", async () => {
  const board = await importedBoard();
  const records = numbers(400).flatMap((id) => [
    ticket(id, { status: id % 10 === 0 ? "Backlog" : "Done" }),
    ...numbers(3).map((at) => entry("comment", id, id * 10 + at)),
    ...numbers(5).map((at) => entry("activity", id, id * 10 + at)),
  ]);
  const object = env.BOARD.getByName(board.slug);
  const exec = await runInDurableObject(object, (_, { storage }) => spyOnSql(storage.sql));
  for (const batch of inBatches(records, 1000)) await board.importRecords({ records: batch });
  const rows = await runInDurableObject(object, () =>
    exec.mock.results.reduce((sum, { value }) => sum + value.rowsWritten, 0),
  );
  exec.mockRestore();

  const added = { tickets: 400, comments: 1200, activity: 2000 };
  const estimate = estimateRows(Object.entries(added).map(([what, added]) => ({ what, added })));
  expect(Math.abs(estimate / rows - 1)).toBeLessThan(0.1);
});
