import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { limits } from "../../protocol/limits.ts";
import { defaultPolicy } from "../../protocol/policy.ts";

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const namesIn = (cell: string) => [...cell.matchAll(/`(\w+)`/g)].map(([, name]) => name);

const section = read("docs/operations.md").split("### What bounds each table")[1];
const rows = [...section.matchAll(/^\| ([a-z]+) \| (`.*) \| (.+) \|$/gm)].map(([, store, tables, bound]) => ({
  ...{ store, bound },
  tables: namesIn(tables),
}));

test.each(["board", "monitors", "alerts", "workspace", "directory"])(
  "docs/operations.md says what bounds every table of %s",
  (store) => {
    const { entries } = JSON.parse(read(`migrations/${store}/meta/_journal.json`));
    const { tables } = JSON.parse(read(`migrations/${store}/meta/${entries.at(-1).tag.slice(0, 4)}_snapshot.json`));
    const kinds = [store, "every", store !== "directory" && "object"];
    const listed = rows.filter((row) => kinds.includes(row.store)).flatMap((row) => row.tables);
    expect(listed.sort()).toEqual(Object.keys(tables).sort());
  },
);

test("each bound that it names exists", () => {
  const named = rows.flatMap(({ bound }) => namesIn(bound));
  expect(Object.keys({ ...limits, ...defaultPolicy })).toEqual(expect.arrayContaining(named));
});
