import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";

const read = (path: string) => readFileSync(`dist/dashboard/${path}`, "utf8");

test("the shell leaves room for a first screen within 120 kB of gzipped JavaScript", () => {
  const scripts = (read("index.html").match(/assets\/[\w-]+\.js/g) ?? []).map(read);
  expect(scripts.join()).toContain("Sign in to Signalbox");
  expect(scripts.reduce((bytes, script) => bytes + gzipSync(script).length, 0)).toBeLessThan(100_000);
});

test("no schema reaches the browser, though the routes do", () => {
  const names = readdirSync("dist/dashboard/assets").filter((name) => name.endsWith(".js"));
  const code = names.map((name) => read(`assets/${name}`)).join();
  expect(code.includes("/boards/{slug}/tickets")).toBe(true);
  expect(code.includes("ZodError")).toBe(false);
});
