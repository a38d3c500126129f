import { runInDurableObject } from "cloudflare:test";
import { expect, test } from "vitest";
import { limits } from "../../../protocol/limits.ts";
import { eventually, listen, newBoard, passSeconds } from "../../support/workerd.ts";

const entries = (from, count, text = "line") =>
  Array.from({ length: count }, (_, n) => ({ seq: from + n, at: new Date().toISOString(), kind: "text", text }));

async function readAll(board, { id }, limit) {
  const items = [];
  for (let cursor = "-1"; ; ) {
    const page = await board.getRunLog({ id, cursor, limit });
    items.push(...page.items);
    if (page.nextCursor === null) return { seqs: items.map(({ seq }) => seq), truncated: page.truncated };
    cursor = page.nextCursor;
  }
}

test("a transcript is stored once however often it is sent, and apart from other runs'", async () => {
  const board = await newBoard();
  await board.todo();
  await board.todo();
  const [lease, other] = [await board.take(), await board.take()];
  await board.renew(other, { log: entries(0, 9) });
  await board.renew(lease, { log: entries(0, 3) });
  await board.renew(lease, { log: entries(0, 5) });
  await board.finish(lease, "succeeded", { log: entries(4, 3) });
  expect(await readAll(board, lease, 2)).toEqual({ seqs: [0, 1, 2, 3, 4, 5, 6], truncated: false });
});

test("a transcript can be read while it grows, and is whole after a lost lease and a late result", async () => {
  const board = await newBoard();
  await board.todo();
  const lease = await board.take();
  const upTo = (count) => ({ seqs: Array.from({ length: count }, (_, seq) => seq), truncated: false });
  for (let from = 0; from < 70; from += 10) {
    await board.renew(lease, { log: entries(from, 10, "x".repeat(2000)) });
    expect(await readAll(board, lease, 7)).toEqual(upTo(from + 10));
  }
  const keysOfChunks = () =>
    runInDurableObject(board.object(), (_, { storage }) => storage.sql.exec("select key from log_chunks").toArray());
  expect(await keysOfChunks()).toHaveLength(2);

  passSeconds(61);
  await expect(board.finish(lease, "succeeded", { log: entries(70, 2) })).rejects.toThrow("expired");
  expect(await readAll(board, lease, 7)).toEqual(upTo(72));
  expect(await keysOfChunks()).toHaveLength(4);
});

test("past its cap a transcript keeps its beginning and its end, and says so", async () => {
  const board = await newBoard();
  await board.todo();
  const lease = await board.take();
  for (let batch = 0; batch < 37; batch++)
    await board.renew(lease, { log: entries(batch * 90, 90, "x".repeat(10_000)) });

  const { seqs, truncated } = await readAll(board, lease);
  expect([seqs[0], seqs.at(-1), truncated]).toEqual([0, 3329, true]);
  expect(seqs.length * 10_000).toBeLessThan(limits.runLogBytes);
});

test("a transcript of 50,000 entries, each with 500 bytes of text, is kept whole", async () => {
  const board = await newBoard();
  await board.todo();
  const lease = await board.take();
  const result = { kind: "tool-result", toolUseId: `toolu_${"0".repeat(24)}`, failed: false };
  for (let from = 0; from < 50_000; from += 1250) {
    const log = entries(from, 1250, "x".repeat(500)).map((entry) => ({ ...entry, ...result }));
    await board.renew(lease, { log });
  }
  const ends = await Promise.all(["-1", "49998"].map((cursor) => board.getRunLog({ id: lease.id, cursor, limit: 1 })));
  expect(ends).toMatchObject([0, 49_999].map((seq) => ({ items: [{ seq }], truncated: false })));
});

test("sockets ring for work, steering and stops, and relay a log only under a live lease", async () => {
  const board = await newBoard();
  const [runner, watcher] = [await listen(board.slug, { runner: "laptop" }), await listen(board.slug)];
  const ticket = await board.todo();
  await eventually(() => expect(runner.messages).toEqual([{ type: "work" }]));
  expect((await board.listRunners()).items).toMatchObject([{ name: "laptop", state: "online" }]);

  const lease = await board.take();
  const log = (fence, text) => JSON.stringify({ type: "log", runId: lease.id, fence, entries: entries(0, 1, text) });
  watcher.socket.send(log(lease.fence, "from a watcher"));
  runner.socket.send("not JSON");
  runner.socket.send(log(lease.fence + 1, "stale"));
  runner.socket.send(log(lease.fence, "live"));
  const relayed = () => watcher.messages.filter(({ type }) => type === "log").map(({ entries }) => entries[0].text);
  await eventually(() => expect(relayed()).toEqual(["live"]));

  await board.createComment({ id: ticket.id, body: "Use tabs" });
  await board.stopJob({ id: lease.job.id });
  const renewals = () => runner.messages.filter(({ type }) => type === "renew");
  await eventually(() => expect(renewals()).toEqual(Array(2).fill({ type: "renew", runId: lease.id })));
  expect(JSON.stringify(watcher.messages)).not.toContain("credentialId");
});
