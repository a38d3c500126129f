import { expect, test } from "vitest";
import { limits } from "../../../protocol/limits.ts";
import { admin, eventually, listen, newBoard, passSeconds, refusalOf } from "../../support/workerd.ts";

const statesOn = async (board) => (await board.listTiles()).items.map(({ name, state }) => `${name} ${state}`);

test("a tile goes stale at its deadline with no alarm, and posting again revives it", async () => {
  const board = await newBoard();
  const script = board.as((await admin.createToken({ name: "cron", role: "ingest" })).token);
  const [watcher, events] = [await listen(board.slug), await board.listEvents()];
  const post = () => script.putTile({ name: "Disk", state: "green", number: 0, staleAfterSeconds: 60 });
  expect(await post()).toMatchObject({ name: "disk", title: "disk", number: 0, postedBy: { name: "cron" } });
  await script.putTile({ name: "queue", state: "red", markdown: "Stuck" });
  await eventually(() => expect(watcher.messages.filter(({ type }) => type === "tiles")).toHaveLength(2));
  expect(await board.listEvents()).toEqual(events);

  passSeconds(59);
  expect(await statesOn(board)).toEqual(["queue red", "disk green"]);
  passSeconds(1);
  expect(await statesOn(board)).toEqual(["queue red", "disk stale"]);
  await post();
  await script.deleteTile({ name: "queue" });
  expect(await statesOn(board)).toEqual(["disk green"]);
});

test("an agent posts its own tiles, and cannot paint over a script's", async () => {
  const board = await newBoard();
  await board.putTile({ name: "uptime", state: "red", number: 91 });
  await board.todo();
  const agent = board.as((await board.take()).token);
  for (const number of [1, 2]) await agent.putTile({ name: "coverage", state: "amber", number });
  expect((await refusalOf(agent.putTile({ name: "uptime", state: "green", number: 100 }))).name).toBe("forbidden");
  expect((await refusalOf(agent.deleteTile({ name: "uptime" }))).name).toBe("forbidden");
  expect((await board.listTiles()).items).toMatchObject([
    { number: 91 },
    { number: 2, postedBy: { name: "programmer" } },
  ]);
});

test("a tile that is unclear, too large or one too many is refused by its field, and the old one stays", async () => {
  const board = await newBoard();
  for (let count = 0; count < limits.tilesPerBoard; count++)
    await board.putTile({ name: `t${count}`, state: "red", number: 1 });
  const before = await board.listTiles();
  const full = Array(limits.tileRows).fill(Array(2).fill("x".repeat(limits.tileCellChars)));
  for (const [field, fields] of [
    ["markdown", {}],
    ["number", { markdown: "Both", number: 1 }],
    ["unit", { markdown: "Text", unit: "%" }],
    ["staleAfter", { number: 1, staleAfter: 60 }],
    ["state", { number: 1, state: "stale" }],
    ["markdown", { markdown: "x".repeat(limits.tileChars + 1) }],
    ["table.rows[1]", { table: { columns: ["a", "b"], rows: [[1, 2], [1]] } }],
    ["table.rows", { table: { columns: ["a", "b"], rows: full } }],
    ["name", { name: "one-more", number: 1 }],
  ]) {
    expect((await refusalOf(board.putTile({ name: "t0", state: "green", ...fields }))).errors).toMatchObject([
      { field },
    ]);
  }
  expect((await board.listTiles()).items).toEqual(before.items);
  expect((await board.putTile({ name: "t0", state: "green", markdown: "Replaced" })).number).toBeUndefined();
});
