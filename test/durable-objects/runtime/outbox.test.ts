import { runInDurableObject } from "cloudflare:test";
import { env, exports } from "cloudflare:workers";
import { expect, test } from "vitest";
import { signalbox } from "../../../protocol/actors.ts";
import { sweepInGroups } from "../../../worker/sweep.ts";
import { admin, eventually, newBoard, passSeconds } from "../../support/workerd.ts";

const auditOf = async ({ slug }) =>
  (await admin.listAudit({ board: slug })).items.map(({ operation }) => operation).reverse();
const query = (board, sql) => runInDurableObject(board.object(), (_, { storage }) => storage.sql.exec(sql).toArray());
const alarmOf = (board) => runInDurableObject(board.object(), (_, { storage }) => storage.getAlarm());

async function withoutAuditLog(during) {
  await env.DB.exec("alter table audit_log rename to audit_log_away");
  await during().finally(() => env.DB.exec("alter table audit_log_away rename to audit_log"));
}

test("messages outlast an outage of their destination, and arrive once and in order", async () => {
  const board = await newBoard();
  await withoutAuditLog(async () => {
    await board.haltBoard({});
    await board.resumeBoard();
    for (let round = 0; round < 3; round++, passSeconds(60)) expect(await board.fireAlarm()).toBe(true);
  });
  await board.fireAlarm();
  expect(await auditOf(board)).toEqual(["createBoard", "updatePolicy", "haltBoard", "resumeBoard"]);
  expect(await alarmOf(board)).toBeNull();
});

test("a late copy of a message does not undo the next one", async () => {
  const board = await newBoard();
  const copy = (key, halt) =>
    board.object().call("copyWorkspaceHalt", { slug: board.slug, halt }, signalbox, { key, digest: key });
  const by = { kind: "person", name: "owner" };
  await copy("first", null);
  await copy("second", { source: "workspace", reason: "Stop", by, since: new Date().toISOString(), until: null });
  expect(await copy("first", null)).toEqual({ ok: true, value: null });
  expect((await board.getBoard()).halts).toMatchObject([{ source: "workspace" }]);
});

test("a message that cannot be delivered for a day is kept as a dead letter, and the next one goes on", async () => {
  const board = await newBoard();
  await withoutAuditLog(async () => {
    for (let hour = 0; hour < 36; hour++, passSeconds(3600)) await board.fireAlarm();
  });
  await board.haltBoard({});
  await board.fireAlarm();
  expect(await query(board, "select operation, error from dead_letters")).toEqual([
    { operation: "recordAudit", error: expect.stringContaining("audit_log") },
  ]);
  expect(await auditOf(board)).toEqual(["createBoard", "haltBoard"]);
});

test("the sweep does the work of an alarm that was lost, and sets it again", async () => {
  const board = await newBoard();
  await board.todo();
  await board.take();
  await runInDurableObject(board.object(), (_, { storage }) => storage.deleteAlarm());
  passSeconds(900);

  await exports.default.scheduled({ cron: "*/15 * * * *" });
  expect(await query(board, "select state from runs")).toEqual([{ state: "unknown" }]);
  expect(await alarmOf(board)).toBeGreaterThan(Date.now());
});

test("a large workspace is swept with one call for each group, and with more only if that call fails", async () => {
  const boards = [await newBoard(), await newBoard(), await newBoard(), await newBoard()];
  for (const board of boards) {
    await board.todo();
    await board.take();
    await runInDurableObject(board.object(), (_, { storage }) => storage.deleteAlarm());
  }
  passSeconds(900);

  const called = [];
  const getByName = (slug) => {
    called.push(slug);
    return env.BOARD.getByName(slug);
  };
  const [first, second, third, fourth] = boards.map(({ slug }) => `board/${slug}`);
  const groups = [
    [first, second, third],
    ["nowhere", fourth],
  ];
  const { overdue, unreachable } = await sweepInGroups({ ...env, BOARD: { getByName } }, groups);
  expect(overdue.toSorted()).toEqual([first, second, third, fourth].toSorted());
  expect(unreachable).toEqual(["nowhere"]);
  expect(called).toEqual([boards[0].slug, boards[3].slug]);
});

test("an object that dies during the sweep's errands has an alarm", async () => {
  const board = await newBoard();
  await withoutAuditLog(async () => {
    await board.haltBoard({});
    await board.fireAlarm();
    passSeconds(900);
    const alarmMeanwhile = await runInDurableObject(board.object(), async (object, { storage }) => {
      const sweep = object.sweep();
      // No I/O ends between these turns, so the errand is still under way.
      for (let turn = 0; turn < 20; turn++) await storage.getAlarm();
      return storage.getAlarm().finally(() => sweep);
    });
    expect(alarmMeanwhile).not.toBeNull();
  });
});

test("a board with nothing left to do sets no alarm", async () => {
  const board = await newBoard();
  await board.todo();
  await board.finish(await board.take());
  // While its last messages are under way, the board keeps an alarm in case it dies.
  await eventually(async () => {
    await board.fireAlarm();
    expect(await board.take()).toBeNull();
    expect(await alarmOf(board)).toBeNull();
  });
});
