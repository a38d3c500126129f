import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ImportedLesson } from "../../protocol/lessons.ts";
import { planImport } from "../../protocol/memory/import.ts";
import { writeMemory } from "../../protocol/memory/write.ts";
import { withoutLessons } from "../../runner/agents/memory.ts";

const agents = ["programmer", "reviewer"];
const plan = (files: Record<string, string | Buffer>, agent?: string) =>
  planImport(
    Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text) })),
    { agents, agent },
  );
const brief = ({ lessons }) => lessons.map(({ agent, recurrences, rule }) => `${agent} ${recurrences} ${rule}`);

const flat = `# Memory — reviewer

## Performance
| Tickets | 12 |
- First try: 80%

## Lessons learned
- [+3] Read the migration
  before the model. <!-- promote? -->
* **[2]** Check \`rows[3]\`
  - **Why:** It was empty once.
  - How to apply: reports
1. Run the linter [+4]
- [-1] Skip the tests
- Dates:
  - [5+] Store them in UTC

## Owner preferences
[+1] Short commit subjects
- (none yet)
`;

const folder = {
  ".agents/programmer/memory/MEMORY.md":
    "# Index\n\n> One line a topic.\n\n- [4] [Money](money.md) — cents\n- [2] Deploys — order → deploys.md\n- [1] [Gone](gone.md) — its file is lost\n",
  ".agents/programmer/memory/money.md":
    '---\nname: money\ndescription: "Prices and invoices"\n---\n\n- Use cents.\n- [+7] Round once.\n',
  ".agents/programmer/memory/deploys.md":
    "---\nsection: owner-preferences\n---\nMigrate first.\n\n**Why:** The old code must go on working.\n",
};

test("a flat file gives its items with their counts, however they are marked and saved", () => {
  const read = plan({ "memory.md": flat });
  expect(brief(read)).toEqual([
    "reviewer 3 Read the migration before the model.",
    "reviewer 2 Check `rows[3]`",
    "reviewer 4 Run the linter",
    "reviewer undefined Skip the tests",
    "reviewer 5 Store them in UTC",
    "reviewer 1 Short commit subjects",
  ]);
  const details = [
    {},
    { why: "It was empty once.", appliesWhen: "reports" },
    {},
    { state: "retired" },
    {},
    { always: true },
  ];
  expect(read.lessons).toMatchObject(details);
  expect(read.leftOut).toMatchObject([{ where: "memory.md:4", isFault: false }]);
  expect(plan({ "memory.md": `\uFEFF${flat.replaceAll("\n", " \r\n")}` })).toEqual(read);
  expect(plan({ "memory.md": flat }, "programmer").lessons[0].agent).toBe("programmer");
});

test("a short value in another script is no heading", () => {
  const { lessons } = plan({ "memory.md": "- 注意：\n- 通貨: 円\n- 金額:整数\n- **Notes:**" });
  expect(lessons.map(({ rule }) => rule)).toEqual(["通貨: 円", "金額:整数"]);
});

test("a folder's topics take their counts from its index", () => {
  const read = plan(folder);
  expect(brief(read)).toEqual([
    "programmer 1 [Gone](gone.md) — its file is lost",
    "programmer 4 Use cents.",
    "programmer 7 Round once.",
    "programmer 2 Migrate first.",
  ]);
  expect(read.lessons[1].appliesWhen).toBe("Prices and invoices");
  expect(read.lessons[3]).toMatchObject({ why: "The old code must go on working.", always: true });
});

test("what cannot be imported is named, and the rest still is", () => {
  const { lessons, leftOut } = plan({
    "utf16.md": Buffer.from("\uFEFF- A rule", "utf16le"),
    ".agents/committer/memory.md": "- A rule",
    "long.md": `- Fine\n- ${"word ".repeat(300)}`,
  });
  expect(lessons).toMatchObject([{ rule: "Fine", agent: undefined }]);
  expect(leftOut.map(({ where, why }) => `${where} ${why}`)).toEqual([
    expect.stringMatching(/^utf16.md .*UTF-8/),
    expect.stringContaining('no agent "committer"'),
    expect.stringMatching(/^long.md:2 .*1499 characters/),
  ]);
});

test("whatever lessons say, their export reads as the same", async () => {
  const pieces = [
    "\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "- ",
    "# ",
    "```",
    "[+2] ",
    " [+3]",
    "Why: ",
    "When:",
    "State: retired",
    "**",
    ":",
    "é",
    "none",
    "---",
    "> ",
    "[a](b.md)",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));
  const owner = fc.constantFrom({ scope: "board" }, { scope: "workspace" }, { agent: "reviewer" });
  const state = fc.constantFrom("accepted", "retired", "rejected");
  const fields = fc.record({
    rule: text.map((words) => words.replaceAll("\n", "x")),
    why: text,
    appliesWhen: text,
    always: fc.boolean(),
    state,
    recurrences: fc.nat(99),
  });
  await fc.assert(
    fc.property(fields, owner, (written, whose) => {
      const { data: lesson } = ImportedLesson.safeParse({ ...written, ...whose });
      fc.pre(lesson !== undefined);
      const { lessons } = plan({ "lessons.md": writeMemory("Shop", Array(2).fill({ scope: "agent", ...lesson })) });
      expect(lessons.map((read) => ({ always: false, state: "accepted", ...read }))).toEqual([lesson, lesson]);
    }),
    { numRuns: 1000 },
  );
});

test("a runner passes on only the memory that the board does not hold", async () => {
  const files = Object.entries(folder).map(([path, text]) => ({ path, text }));
  const left = async (...unknown: string[]) =>
    (await withoutLessons(files, async (rules) => rules.map((rule) => !unknown.includes(rule)))).map(
      ({ text }) => text,
    );

  expect(await withoutLessons(files, async () => [])).toEqual(files);
  expect(await left()).toEqual([]);
  expect(await left("Round once.")).toEqual([
    "# Index\n\n> One line a topic.\n\n- [4] [Money](money.md) — cents\n",
    expect.stringMatching(/---\n\n- \[\+7\] Round once.\n$/),
  ]);
});
