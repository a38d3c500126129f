import { rm } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { propose } from "../../cli/init/proposal.ts";
import { createRepository, makeTempDir } from "../support/repository.ts";

const scripts = (each: Record<string, string>) => JSON.stringify({ scripts: each });

test.each([
  ["nothing known", { "README.md": "" }, { setup: undefined, checks: [], copy: [], allowedDomains: [] }],
  [
    "npm, saved with a BOM and CRLF",
    { "package.json": `\uFEFF${scripts({ lint: "x", test: "x", build: "x" })}\r\n`, "package-lock.json": "{}" },
    { setup: "npm ci", checks: ["npm run lint", "npm test"], allowedDomains: ["registry.npmjs.org"] },
  ],
  [
    "an ignored lockfile, and npm's stand-in for a test",
    {
      "package.json": scripts({ test: 'echo "Error: no test specified" && exit 1', build: "x" }),
      "package-lock.json": "{}",
      ".gitignore": "package-lock.json",
    },
    { setup: "npm install --no-package-lock", checks: ["npm run build"] },
  ],
  [
    "pnpm with a registry of its own",
    {
      "package.json": scripts({ test: "x" }),
      "pnpm-lock.yaml": "",
      ".npmrc": "@shop:registry=https://npm.example.com/\r\n",
    },
    {
      setup: "pnpm install --frozen-lockfile",
      checks: ["pnpm test"],
      allowedDomains: ["registry.npmjs.org", "npm.example.com"],
    },
  ],
  [
    "Python beside Rust",
    { "pyproject.toml": "", "uv.lock": 'name = "pytest"', "Cargo.toml": "" },
    { setup: "uv sync --frozen && cargo fetch", checks: ["uv run pytest", "cargo test"] },
  ],
  ["only a Makefile", { Makefile: "all:\n\ntest: all\n" }, { setup: undefined, checks: ["make test"] }],
  [
    "ignored settings, but not those for production",
    {
      ".gitignore": ".env*\n!.env.example\nnode_modules\n",
      ".env": "",
      ".env.example": "",
      ".env.production": "",
      "web/index.html": "",
      "web/.env.local": "",
      "node_modules/some-package/.env": "",
    },
    { copy: [".env", "web/.env.local"] },
  ],
])("init proposes from what it finds: %s", async (_, files, expected) => {
  const folder = await makeTempDir();
  onTestFinished(() => rm(folder, { recursive: true }));
  const { dir } = await createRepository(folder, { files, remote: false });
  expect(await propose(dir)).toMatchObject(expected);
});
