import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { limits } from "../../../protocol/limits.ts";
import { boardForChanges } from "../../support/changes.ts";
import { admin, eventually, inSeconds, newBoard, passSeconds, refusalOf, spyOnSql } from "../../support/workerd.ts";

const passDays = (days) => passSeconds(days * 86_400);
const query = (board, sql) =>
  runInDurableObject(board.object(), (_, { storage }) => storage.sql.exec(sql).raw().toArray().flat());

async function sweep(board, turns = 1) {
  for (let turn = 0; turn < turns; turn++) await board.object().sweep();
}

/** What one sweep costs. */
async function rowsOfSweep(board) {
  const exec = await runInDurableObject(board.object(), (_, { storage }) => spyOnSql(storage.sql));
  await sweep(board);
  const [read, written] = await runInDurableObject(board.object(), () =>
    ["rowsRead", "rowsWritten"].map((kind) => exec.mock.results.reduce((sum, { value }) => sum + value[kind], 0)),
  );
  exec.mockRestore();
  return { read, written };
}

/** A run on a new ticket, which is then done. Each of its renewals stores the given number of kilobytes. */
async function finishedRun(board, { renewals = 1, kilobytes = 10 } = {}) {
  const ticket = await board.todo();
  const lease = await board.take();
  let seq = 0;
  const entry = () => ({ seq: seq++, at: inSeconds(0), kind: "text", text: "x".repeat(10_000) });
  for (let each = 0; each < renewals; each++)
    await board.renew(lease, { log: Array.from({ length: kilobytes / 10 }, entry) });
  await board.finish(lease, "succeeded", { summary: "Mended", costUsd: 1 });
  await board.updateTicket({ id: ticket.id, status: "Done" });
  return { ...lease, ticket };
}

const areRemoved = (board, runs) => Promise.all(runs.map(async ({ id }) => (await board.getRun({ id })).logRemoved));

test("an old transcript goes and says so, unless its ticket has open work", async () => {
  const board = await newBoard();
  const [held, old] = [await finishedRun(board), await finishedRun(board)];
  await board.retryTicket({ id: held.ticket.id });
  passDays(29);
  await sweep(board);
  expect(await areRemoved(board, [held, old])).toEqual([false, false]);

  passDays(2);
  await sweep(board);
  expect(await areRemoved(board, [held, old])).toEqual([false, true]);
  expect(await board.getRunLog({ id: old.id })).toMatchObject({ items: [], nextCursor: null, removed: true });
  expect(await query(board, "select count(*) from log_chunks")).toEqual([1]);
});

test("a board near its limit says what takes the room, until the oldest transcripts have gone", async () => {
  const board = await newBoard({ storageMegabytes: 4 });
  const runs = [];
  for (let each = 0; each < 4; each++) runs.push(await finishedRun(board, { renewals: 3, kilobytes: 300 }));
  await sweep(board, 2);
  const [problem, ...others] = await board.problems();
  expect([problem.key, others]).toEqual(["storage", []]);
  expect(problem.detail).toMatch(/of 4 MB.* more\. Transcripts take 3\.6 MB: lower `transcriptMegabytes`/);
  const alerts = async () =>
    (await admin.listAlerts({ board: board.slug })).items.filter(({ key }) => key === "storage");
  await eventually(async () => expect(await alerts()).toMatchObject([{ count: 1, severity: "warning" }]));

  await board.updatePolicy({ transcriptMegabytes: 1 });
  await sweep(board);
  expect(await areRemoved(board, runs)).toEqual([true, true, true, false]);
  expect(await board.problems()).toEqual([]);
  const { usedBytes, transcriptBytes } = await board.getStorage();
  expect([Math.round(transcriptBytes / 1e5), usedBytes < 2e6]).toEqual([9, true]);
});

test("a turn is bounded, and one with nothing to do writes nothing and sets no alarm", async () => {
  const board = await newBoard({ historyDays: 30 });
  const long = await finishedRun(board, { renewals: limits.rowsPrunedPerSweep + 5, kilobytes: 50 });
  for (let each = 0; each < 30; each++) await finishedRun(board);
  await sweep(board);
  const young = await rowsOfSweep(board);
  await board.updatePolicy({ historyDays: 60 });
  passDays(31);
  await sweep(board);
  expect(await query(board, "select count(*) from log_chunks")).toEqual([35]);
  expect(await areRemoved(board, [long])).toEqual([true]);

  passDays(30);
  const busy = await rowsOfSweep(board);
  await sweep(board, 5);
  expect(await query(board, "select count(*) from jobs union all select count(*) from log_chunks")).toEqual([1, 0]);
  // A sweep that finds something overdue sets the alarm for now, which the test's clock never reaches by itself.
  await board.fireAlarm();
  const idle = await rowsOfSweep(board);
  expect(busy.written).toBeLessThan(4 * limits.rowsPrunedPerSweep);
  expect([young.written, idle.written]).toEqual([0, 0]);
  expect(Math.max(young.read, idle.read)).toBeLessThan(100);
  expect(await runInDurableObject(board.object(), (_, { storage }) => storage.getAlarm())).toBeNull();
});

test("a board works on after its history has gone, with what people wrote and what open work needs", async () => {
  const board = await boardForChanges({ historyDays: 30, maxAttempts: 1 });
  const merged = await board.approved(1);
  await board.createComment({ id: merged.id, body: "Why cents?" });
  await board.finish(await board.take(), "succeeded", { summary: "Floats drift" });
  await board.putDocument({ id: merged.id, name: "notes", body: "# Notes" });
  await board.tapMerge(merged);
  await board.runner.merge();
  await sweep(board);
  await env.MONITORS.getByName(board.slug).sweep();
  await eventually(async () => expect((await board.changeOn(merged)).watch.outcome).toBeTruthy());
  const deleted = await board.approved(2);
  await board.deleteTicket({ id: deleted.id });
  const failed = await board.todo();
  await board.finish(await board.take(), "permanent");
  const unmerged = await board.approved(3);

  const [oldRun] = (await board.listRuns({ ticketId: merged.id })).items;
  const lastJobId = (await board.listJobs()).items[0].id;
  const { seq } = await board.getKanban();
  const kept = async () => [
    await board.commentsOn(merged),
    await board.getDocument({ id: merged.id, name: "notes" }),
    await board.changeOn(merged),
    ...(await Promise.all([failed, unmerged].map(({ id }) => board.listRuns({ ticketId: id })))),
    await board.getDiff(await board.changeOn(unmerged)),
    await query(board, `select * from tallies where key in ('ticket-${merged.id}', 'ticket-${failed.id}')`),
  ];
  passDays(31);
  const before = await kept();
  await board.putLabel({ name: "new", color: "#123456" });
  await board.putLabel({ name: "newer", color: "#123456" });
  await sweep(board, 3);

  expect(await kept()).toEqual(before);
  expect(await board.jobsOf(merged)).toEqual([]);
  for (const table of ["events", "jobs", "runs", "changes"]) {
    expect(await query(board, `select * from ${table} where ticket_id = ${deleted.id}`)).toEqual([]);
  }
  expect(await query(board, "select key from tallies where key like '%@%' union select day from days")).toEqual([]);
  const gone = [board.getRun(oldRun), board.getJob({ id: oldRun.jobId }), board.getDiff(before[2])];
  for (const { detail } of await Promise.all(gone.map(refusalOf))) expect(detail).toContain("has been removed");

  const timeline = (await board.getTimeline({ id: merged.id })).items.map(({ type }) => type);
  expect(timeline).toEqual(expect.arrayContaining(["ticket.created", "comment.added", "run.started", "change.merged"]));
  expect(timeline).not.toContain("job.ended");
  expect((await board.getKanban({ after: seq - 5 })).updates).toBeFalsy();
  const reads = ["getBoard", "listTickets", "listEvents", "listJobs", "listRuns", "listChanges", "listApprovals"];
  await Promise.all([...reads, "listFirings", "getBoardInsight"].map((name) => board[name]()));
  await Promise.all([admin.getStatus({}), admin.getBriefing({})]);
  expect(await board.runner.next()).toBeNull();

  const { id: commentId } = await board.createComment({ id: merged.id, body: "@programmer And rounding?" });
  const answering = await board.take();
  expect([answering.job.id, answering.brief.steering.commentIds]).toEqual([lastJobId + 1, [commentId]]);
  expect(answering.brief.branch.name).toBe(`signalbox/${merged.id}-2`);
  await board.finish(answering);
  await board.retryTicket({ id: failed.id });
  await board.finish(await board.take());
  await board.tapMerge(unmerged);
  await board.runner.merge();
  expect(await board.statusOf(unmerged)).toBe("Done");
});

test("jobs without a ticket go too, but for an open one and that of the newest run", async () => {
  const board = await newBoard({ historyDays: 30 });
  const trigger = { type: "interval", seconds: 86_400 * 300 };
  await board.putAutomations({
    automations: [{ id: "groom", trigger, actions: [{ type: "runAgent", agent: "groomer" }] }],
  });
  for (let each = 0; each < 25; each++) {
    await board.fireAutomation({ id: "groom" });
    await board.finish(await board.take());
  }
  await board.fireAutomation({ id: "groom" });
  const [lastSeq] = await query(board, "select max(seq) from events");
  passDays(31);
  await sweep(board, 4);

  expect((await board.listJobs()).items.map(({ id }) => id)).toEqual([26, 25]);
  await board.finish(await board.take());
  expect(await query(board, "select seq from runs")).toEqual([25, 26]);
  expect((await query(board, "select min(seq) from events"))[0]).toBeGreaterThanOrEqual(lastSeq);
});
