import { afterAll, beforeAll, expect } from "vitest";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

test("inbox and search cross boards, and print other people's text as text", async ({ machine }) => {
  const { api } = plane;
  const run = (command: string, ...args: string[]) => machine.signalbox([command, "--data", plane.dataFolder, ...args]);
  for (const name of ["Shop", "Blog"]) await api.createBoard({ name });
  expect(await run("inbox")).toMatchObject({ exitCode: 0, stdout: "Nothing needs you." });

  await api.createTicket({ slug: "shop", title: "Which \u001b[2Jtax rate?", status: "Blocked" });
  await api.createTicket({
    slug: "blog",
    title: "Pricing",
    description: "Say that\ntax is included",
    status: "Review",
  });
  expect((await run("inbox")).stdout.split("\n")).toEqual([
    expect.stringMatching(/^KIND +BOARD +ID +WAITING +TITLE$/),
    expect.stringMatching(/^blocked +shop +#1 +\d+ \w+ +Which tax rate\?$/),
    expect.stringMatching(/^review +blog +#1 +\d+ \w+ +Pricing$/),
  ]);
  expect((await run("search", "--", "-tax", "INCL")).stdout.split("\n")).toEqual([
    "blog #1  Pricing  Review",
    "  description: Say that tax is included",
  ]);
  expect(JSON.parse((await run("search", "#1", "--board", "shop", "--json")).stdout).items).toMatchObject([
    { board: "shop", ticketId: 1 },
  ]);
});
