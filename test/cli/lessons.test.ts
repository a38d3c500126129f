import { expect } from "vitest";
import { startControlPlane } from "../support/control-plane.ts";
import { writeFiles } from "../support/repository.ts";
import { test } from "./command.ts";

test("memory is imported twice, edited, copied, and exported to a file that imports", async ({
  machine,
  onTestFinished,
}) => {
  const plane = await startControlPlane();
  onTestFinished(plane.stop);
  for (const name of ["Shop", "Blog"]) await plane.api.createBoard({ name });
  const run = (board: string, ...args: string[]) =>
    machine.signalbox(["lesson", ...args, "--board", board, "--data", plane.dataFolder]);
  await writeFiles(machine.folder, {
    ".agents/programmer/SKILL.md": "- Not a lesson",
    ".agents/programmer/memory.md": "\uFEFF## Lessons learned\r\n- [+4] Keep money in cents.\r\n",
    ".agents/reviewer/memory/MEMORY.md": "- [2] [Dates](dates.md)",
    ".agents/reviewer/memory/dates.md": "- Look for local times.",
    ".agents/committer/memory.md": "- Sign commits.",
  });

  const first = await run("shop", "import", ".agents");
  expect(first.exitCode).toBe(1);
  expect(first.stdout.split("\n")).toEqual([
    expect.stringMatching(/^Left out of .agents\/committer\/memory.md: This board has no agent "committer"/),
    "Found 2 lessons (1 for programmer, 1 for reviewer): 2 added to shop, 0 known already.",
  ]);
  expect((await run("shop", "import", ".")).stdout).toContain("0 added to shop, 2 known");
  expect((await run("shop", "list", "--offered")).stdout).toMatch(
    /shop\/1 +accepted +programmer +4, promote\? +Keep money/,
  );

  await run("shop", "edit", "1", "--when", "Invoices");
  expect((await run("shop", "promote", "1", "--to", "blog")).stdout).toBe("Copied to blog.");
  await writeFiles(machine.folder, { "lessons.md": (await run("shop", "export")).stdout });
  expect((await run("blog", "import", "lessons.md")).stdout).toContain("1 added to blog, 1 known");
  expect((await plane.api.listLessons({ slug: "blog" })).items).toMatchObject([
    { agent: "reviewer", recurrences: 2 },
    { agent: "programmer", recurrences: 4, appliesWhen: "Invoices", always: false },
  ]);

  await run("blog", "add", "Write in English.", "--why", "All read it.", "--always");
  expect((await run("blog", "retire", "3")).stdout).toBe("blog/3 is retired, for the board: Write in English.");
  expect((await run("blog", "show", "3")).stdout).toMatch(/in every run.*All read it/s);
  expect((await run("blog", "accept", "3")).stderr).toContain("no longer waits");
  expect((await run("blog", "promote", "3", "--to", "shop")).stderr).toContain("only an accepted one");
});
