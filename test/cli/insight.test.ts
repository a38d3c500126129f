import { afterAll, beforeAll, expect } from "vitest";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

test("a script with an ingest token and no repository posts tiles, and a person lists and deletes them", async ({
  machine,
}) => {
  const { slug } = await plane.api.createBoard({ name: "Tiles" });
  const { token } = await plane.api.createToken({ name: "cron", role: "ingest", board: slug });
  const env = { SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: token };
  const set = (args: string[], input?: string) => machine.signalbox(["tile", "set", ...args], { env, input });
  const asAdmin = (...args: string[]) =>
    machine.signalbox(["tile", ...args, "--board", slug, "--data", plane.dataFolder]);

  const [disk, pages, notes, blank] = await Promise.all([
    set(["disk", "--number", "0", "--unit", "%", "--state", "red", "--stale-after", "2h"]),
    set(
      ["pages", "--state", "green", "--table", "-", "--json"],
      '\uFEFF[{"page":"/"},\r\n{"page":"/a","views":3}]\r\n',
    ),
    set(["notes", "--state", "amber", "--markdown", "-"], "\u001b[2JAll **well**\n"),
    set(["empty", "--number", "", "--state", "green"]),
  ]);
  expect([disk.exitCode, notes.exitCode]).toEqual([0, 0]);
  expect(JSON.parse(pages.stdout).table).toEqual({
    columns: ["page", "views"],
    rows: [
      ["/", null],
      ["/a", 3],
    ],
  });
  const [{ postedAt, staleAt }] = (await plane.api.listTiles({ slug })).items;
  expect(Date.parse(staleAt) - Date.parse(postedAt)).toBe(7_200_000);
  expect(blank).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Use a number") });

  expect((await asAdmin("delete", "pages")).exitCode).toBe(0);
  expect((await asAdmin("list")).stdout).toMatch(
    /^NAME.*\ndisk +red .* cron +0 %\nnotes +amber .* cron +All \*\*well\*\*$/,
  );
});

test("insight prints what was spent, and keeps what is unknown apart", async ({ machine }) => {
  const { api } = plane;
  const { slug } = await api.createBoard({ name: "Shop" });
  for (const costUsd of [1.25, null]) {
    await api.createTicket({ slug, title: "Fix the cart", status: "Todo", assignee: "programmer" });
    const { id, fence } = await api.claim({ slug, runner: "attic" });
    await api.completeRun({ slug, id, fence, outcome: "permanent", reason: "turn-limit", costUsd });
  }
  const run = (...args: string[]) => machine.signalbox(["insight", ...args, "--data", plane.dataFolder]);
  const [words, json] = await Promise.all([run(), run("--board", slug, "--days", "7", "--json")]);

  expect(words.stdout).toContain("Cost  $1.25  2 runs  + $5.00 reserved for 1 run of unknown cost");
  expect(words.stdout).toContain("2  The agent reached its turn limit");
  expect(JSON.parse(json.stdout)).toEqual(await api.getBoardInsight({ slug, days: 7 }));
});
