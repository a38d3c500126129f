import { execFileSync } from "node:child_process";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const proseOf = (page: string) => readFileSync(page, "utf8").replace(/^```[\s\S]*?^```/gm, "");
const captured = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, part]) => part);

/** As GitHub makes them from headings. */
const anchorsOf = (page: string) =>
  captured(proseOf(page), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{Letter}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

function resolves(link: string, from: string): boolean {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(from), path) : from;
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test.for(globSync(["README.md", "docs/*.md"]))("every link of %s leads somewhere", (page) => {
  const links = captured(proseOf(page).replace(/`[^`\n]*`/g, ""), /(?:\]\(|src=")(?!https?:)([^)"]+)/g);
  expect(links.filter((link) => !resolves(link, page))).toEqual([]);
});

test("every page that the source names is there", () => {
  const named = execFileSync("git", ["grep", "-ohE", "docs/[a-z-]+[.]md(#[a-z-]+)?", "--", ":!test", ":!*.md"]);
  const links = named.toString().trim().split("\n");
  expect(links.filter((link) => !resolves(link, "README.md"))).toEqual([]);
});
