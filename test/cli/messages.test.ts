import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { sendLetter } from "../support/letters.ts";
import { type Machine, test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
  await plane.api.createBoard({ name: "Shop" });
});
afterAll(() => plane.stop());

const commandsOn =
  (machine: Machine, group: string) =>
  (...args: string[]) =>
    machine.signalbox([group, ...args, "--data", plane.dataFolder]);

test("senders keeps a board's list, in any letter case, and says what it cannot take", async ({ machine }) => {
  const run = commandsOn(machine, "senders");
  await run("add", "Ops@Example.com", "@example.org", "u012ab3cd");
  await run("add", "--recipient", "bugs@example.com");
  await run("set", "--assignee", "", "--topic", "The web shop");
  expect((await run("remove", "@EXAMPLE.org")).stdout.split("\n")).toEqual([
    "Senders     ops@example.com, U012AB3CD",
    "Recipients  bugs@example.com",
    "Assignee    nobody",
    "Column      Backlog",
    "Topic       The web shop",
  ]);
  expect(await run("add", "example.com")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("@example.com"),
  });
  expect(await run("remove", "a@example.com")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("not on the list"),
  });
});

test("messages lists, shows, downloads, accepts, retries and dismisses", async ({ machine }) => {
  const run = commandsOn(machine, "messages");
  await sendLetter(plane.api, { subject: "Wrong total", text: "See \u001b[2Jthe file.", file: "../orders.csv" });
  await sendLetter(plane.api, { subject: "An offer", text: "Buy now." });
  expect((await run("list")).stdout).toMatch(/^1 +waiting +- .* stranger@example.net \(not verified\) +Wrong total$/m);
  expect((await run("show", "1")).stdout).toContain("  See \ufffd[2Jthe file.");

  const { folder, files } = JSON.parse((await run("download", "1", "--json")).stdout);
  expect(await readFile(join(machine.folder, folder, files[1]), "utf8")).toContain("order,total");

  const refused = { exitCode: 1, stderr: expect.stringContaining('no member "nobody"') };
  expect(await run("accept", "1", "--board", "shop", "--assignee", "nobody")).toMatchObject(refused);
  await plane.api.createMember({ slug: "shop", name: "nobody", kind: "person" });
  expect((await run("retry", "1")).stdout).toBe("Message 1 is on ticket shop/1.");
  await run("dismiss", "2");
  expect((await run("list")).stdout).toBe("No waiting or dead messages.");

  expect((await run("classifier", "--board", "shop", "--daily-runs", "5")).stdout).toMatch(/runs on shop.*0 of 5/s);
  expect((await run("classifier", "--off")).stdout).toMatch(/^Classifier +off$/m);
});
