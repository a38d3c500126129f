import { expect, onTestFinished } from "vitest";
import { startControlPlane } from "../support/control-plane.ts";
import { correct } from "../support/corrections.ts";
import { test } from "./command.ts";

test("cycles are listed, compared and exported as text, and a comment says what it set off", async ({ machine }) => {
  const { api, dataFolder, stop } = await startControlPlane();
  onTestFinished(stop);
  const { slug } = await api.createBoard({ name: "Shop" });
  for (const title of ["Refunds", "Invoices"]) {
    const directives = [{ asked: "Keep money in \u001b[2Jcents", response: "Done", open: title === "Refunds" }];
    await correct(api, slug, { title, body: "Cents, please", directives });
  }
  const run = (...args: string[]) => machine.signalbox([...args, "--board", slug, "--data", dataFolder]);

  expect((await run("cycle", "list", "money", "--state", "Open", "--since", "2020-01-01")).stdout.split("\n")).toEqual([
    expect.stringMatching(/^CYCLE +TICKET +STATE/),
    expect.stringMatching(/^1 +#1 +open +comment +owner .* Keep money in cents$/),
  ]);
  expect((await run("cycle", "recurring")).stdout).toMatch(/^2 +2 .* Keep money in cents$/m);
  const { stdout } = await run("cycle", "export", "--ticket", "#2");
  expect(stdout).toMatch(/^# Cycles of Shop\n\n## Cycle 2 on #2: Invoices\n.*- \[x\] Keep money/s);
  expect(stdout).not.toContain("\u001b");
  expect((await run("ticket", "comment", "1", "Why?")).stdout).toMatch(/\nStarts programmer/);
});
