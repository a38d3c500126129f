/** Holds the source to the order of imports that docs/architecture.md gives. */
import { globSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (file: string) => readFileSync(`${root}${file}`, "utf8");

/** The page's `a → b, c → d`, as [[a], [b, c], [d]]. */
const chains = [...read("docs/architecture.md").matchAll(/`([a-z,\s-]+(?:→[a-z,\s-]+)+)`/g)].map(([, chain = ""]) =>
  chain.split("→").map((tier) => tier.split(",").map((name) => name.trim())),
);

const runsDownwards = (from: string, to: string) =>
  chains.some((tiers) => {
    const tierOf = (name: string) => tiers.findIndex((tier) => tier.includes(name));
    return tierOf(from) !== -1 && tierOf(from) < tierOf(to);
  });

const sources = globSync("{protocol,directory,durable-objects,worker,runner,cli,dashboard}/**/*.{ts,tsx}", {
  cwd: root,
});
const imports = sources.flatMap((from) =>
  [...read(from).matchAll(/(?:from |import |import\()"(\.[^"]+\.tsx?)"/g)].map(([, path = ""]) => ({
    from,
    to: posix.join(posix.dirname(from), path),
  })),
);

/** The files that import from another folder of `parent`, and may not. */
function offenders(parent: string, isAllowed: (from: string, to: string) => boolean): string[] {
  const folderOf = (file: string) => new RegExp(`^${parent}([^/]+)/`).exec(file)?.[1];
  const crossings = imports.flatMap(({ from: file, to: target }) => {
    const [from, to] = [folderOf(file), folderOf(target)];
    return from && to && from !== to ? [{ file, from, to }] : [];
  });
  expect(crossings).not.toEqual([]);
  const wrong = crossings.filter(({ from, to }) => !isAllowed(from, to));
  return [...new Set(wrong.map(({ file, to }) => `${file.slice(parent.length)} → ${to}`))].sort();
}

test("imports run one way between the top folders", () => {
  expect(offenders("", runsDownwards)).toEqual([]);
});

test("objects share the runtime, and never import each other", () => {
  expect(offenders("durable-objects/", (_, to) => to === "runtime")).toEqual([]);
});

test("inside the board, imports run downwards, but for the three files that the page names", () => {
  expect(offenders("durable-objects/board/", runsDownwards)).toEqual([
    "improver/findings.ts → automations",
    "workflow/stages.ts → automations",
    "workflow/switch.ts → automations",
  ]);
});
