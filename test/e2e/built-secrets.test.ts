import { randomBytes } from "node:crypto";
import { cp, mkdir, readdir, readFile, rm, symlink } from "node:fs/promises";
import { join, relative } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/tools.ts";
import { makeTempDir, writeFiles } from "../support/repository.ts";

const NOT_SOURCES = /^(\.git|\.wrangler|\.signalbox|\.dev\.vars|\.env|node_modules|dist|test|docs)$/;
const SECRET_NAMES = [
  "SIGNALBOX_ADMIN_TOKEN",
  "SIGNALBOX_TOKEN",
  "VITE_SIGNALBOX_TOKEN",
  "CLOUDFLARE_API_TOKEN",
  "ANTHROPIC_API_KEY",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "GITHUB_TOKEN",
];
const ANY_CREDENTIAL =
  /sb[a-z]_[a-z0-9.-]+_[0-9a-f]{64}|sk-ant-[\w-]{30}|gh[pousr]_[A-Za-z0-9]{36}|PRIVATE KEY-----(\\n|\s)+[A-Za-z0-9+/]{40}/;

test("nothing that is built holds a secret, though the machine that builds has many", {
  timeout: 400_000,
}, async () => {
  const folder = await makeTempDir();
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const [home, project] = [join(folder, "home"), join(folder, "project")];
  await mkdir(home);
  await cp(root, project, { recursive: true, filter: (path) => !NOT_SOURCES.test(relative(root, path)) });
  await symlink(join(root, "node_modules"), join(project, "node_modules"));

  const mark = randomBytes(16).toString("hex");
  const secrets = Object.fromEntries(SECRET_NAMES.map((name) => [name, `${mark}-${name}`]));
  const dotEnv = SECRET_NAMES.map((name) => `${name}=${secrets[name]}\n`).join("");
  await writeFiles(project, {
    ".dev.vars": dotEnv,
    ".env": dotEnv,
    "dashboard/.env": dotEnv,
    "dashboard/.env.production": dotEnv,
    // Shows that the scan would see a leak.
    "dashboard/public/planted.txt": mark,
  });
  await execa(process.execPath, ["--input-type=module", "-e", 'await (await import("./scripts/build.ts")).build()'], {
    cwd: project,
    env: { ...secrets, HOME: home, PATH: process.env.PATH },
    extendEnv: false,
  });

  const entries = await readdir(join(project, "dist"), { recursive: true, withFileTypes: true });
  const built = entries
    .filter((entry) => entry.isFile())
    .map((file) => relative(project, join(file.parentPath, file.name)));
  expect(built).toEqual(expect.arrayContaining(["dist/dashboard/sw.js", "dist/worker/index.js", "dist/cli/main.js"]));

  const leaking: string[] = [];
  for (const path of built) {
    const text = await readFile(join(project, path), "utf8");
    if (text.includes(mark) || ANY_CREDENTIAL.test(text)) leaking.push(path);
  }
  expect(leaking).toEqual(["dist/dashboard/planted.txt"]);
});
