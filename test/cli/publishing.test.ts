import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { startControlPlane } from "../support/control-plane.ts";
import { test } from "./command.ts";

test("a queue is set up, and an item is approved only with the digest of what was shown", async ({ machine }) => {
  const { api, dataFolder, stop } = await startControlPlane();
  onTestFinished(stop);
  const { slug } = await api.createBoard({ name: "Shop" });
  const run = (...args: string[]) => machine.signalbox([...args, "--data", dataFolder]);

  await run("queue", "add", "Social", "--command", "post", "--board", slug, "--per-day", "1", "--hours", "9:00-17:00");
  expect((await run("queue", "set", "social", "--gap", "2h", "--time-zone", "Europe/Paris")).stdout).toContain(
    "At most 1 a day · 09:00–17:00 · Europe/Paris · 2 hours apart",
  );

  const file = join(dataFolder, "post.txt");
  await writeFile(file, "\uFEFFGift cards\r\nare\u001b[2J here\r\n");
  await run("publication", "submit", "social", "--body-file", file, "--not-before", "2099-03-01T00:00:00Z");
  const unread = await run("publication", "approve", "1");
  expect([unread.exitCode, (await api.getPublication({ id: 1 })).state]).toEqual([1, "pending"]);
  expect(unread.stdout).toContain("Content\n  Gift cards\n  are⟨U+001B⟩[2J here");
  const digestIn = ({ stderr }) => /--digest (\w+)/.exec(stderr)[1];

  await run("publication", "edit", "1", "--body", "Gift cards are here");
  const stale = await run("publication", "approve", "1", "--digest", digestIn(unread));
  expect(stale.stderr).toContain("may have changed");
  expect((await run("publication", "approve", "1", "--digest", digestIn(stale))).stdout).toContain("is approved");
  expect((await run("queue", "calendar")).stdout).toMatch(
    /^2099-03-01 09:00 +1 +social +approved +hours +Gift cards are here$/m,
  );
});
