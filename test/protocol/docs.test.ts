import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { limits } from "../../protocol/limits.ts";
import { operations } from "../../protocol/operations.ts";

const apiPage = readFileSync(new URL("../../docs/api.md", import.meta.url), "utf8");

test("the table of limits is the one in force", () => {
  const rows = apiPage.matchAll(/^\| `(\w+)` \| ([\d,]+) \|/gm);
  expect(Object.fromEntries(rows.map(([, name, value]) => [name, Number(value.replaceAll(",", ""))]))).toEqual(limits);
});

test("the docs name every MCP tool", () => {
  for (const { tool } of Object.values(operations)) if (tool) expect(apiPage).toContain(`\`${tool}\``);
});
