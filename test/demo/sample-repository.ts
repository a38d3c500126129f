const lines = (...each: string[]) => `${each.join("\n")}\n`;
const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** A small shop: its front page and its checkout code. Its discount has a real rounding bug. */
export const sampleFiles = {
  "README.md": lines("# Corner shop", "", "Prices a basket. All amounts are in cents.", "", "    npm test"),
  "CLAUDE.md": lines("Amounts are whole cents. Every fix comes with a test that failed before it."),
  "package.json": json({ name: "corner-shop", private: true, type: "module", scripts: { test: "node --test" } }),
  ".agents/signalbox.json": json({ checks: ["node --test"] }),
  "public/index.html": lines("<!doctype html>", "<title>Corner shop</title>", "<h1>The shop is open</h1>"),
  "src/basket.js": lines(
    "export function subtotal(items) {",
    "  return items.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);",
    "}",
    "",
    "export function total(items, discountPercent = 0) {",
    "  return subtotal(items) * (1 - discountPercent / 100);",
    "}",
  ),
  "test/basket.test.js": lines(
    'import assert from "node:assert/strict";',
    'import { test } from "node:test";',
    'import { total } from "../src/basket.js";',
    "",
    'test("adds up a basket", () => {',
    "  assert.equal(total([{ cents: 250, quantity: 2 }, { cents: 199, quantity: 1 }]), 699);",
    "});",
  ),
};

export const discountTest = lines(
  'import assert from "node:assert/strict";',
  'import { test } from "node:test";',
  'import { total } from "../src/basket.js";',
  "",
  'test("a discounted total is whole cents", () => {',
  "  assert.equal(total([{ cents: 999, quantity: 1 }], 15), 849);",
  "});",
);
