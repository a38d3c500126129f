import { chmod, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { isSupportedNode } from "../../cli/launcher.js";
import { makeTempDir, writeFiles } from "../support/repository.ts";

const launcher = pathToFileURL(join(import.meta.dirname, "../../cli/launcher.js"));

/** This Node posing as another, on a machine whose `micromamba` hands over the real one in place of a download. */
async function oldMachine({ micromamba = "", platform = process.platform } = {}) {
  const home = await makeTempDir();
  onTestFinished(() => rm(home, { recursive: true }));
  await writeFiles(home, {
    "pose.cjs": `Object.defineProperty(process.versions, "node", { value: "20.11.0" });
      Object.defineProperty(process, "platform", { value: "${platform}" });`,
    "program.mjs": `import { requireSupportedNode } from "${launcher}";
      await requireSupportedNode();
      process.on("SIGTERM", () => { console.log("asked to stop"); process.exit(7); });
      console.log(JSON.stringify([process.versions.node, process.env.PATH, ...process.argv.slice(2)]));
      if (process.argv[2] === "stay") setTimeout(() => {}, 100_000);`,
  });
  if (micromamba) {
    await writeFiles(home, {
      micromamba: `#!/bin/sh\n[ "$1" = --version ] && exit\necho "$*" >> "$HOME/calls"\n${micromamba}\n`,
    });
    await chmod(join(home, "micromamba"), 0o755);
  }
  const run = (...args: string[]) =>
    execa(process.execPath, ["--require", "./pose.cjs", "program.mjs", ...args], {
      cwd: home,
      env: { HOME: home, PATH: home },
      extendEnv: false,
      reject: false,
    });
  return { home, run };
}

const fetches = `/bin/mkdir -p "$5/bin" && /bin/ln -sf "${process.execPath}" "$5/bin/node"`;

test("the supported versions are those that the toolchain runs on", () => {
  const versions = ["18.20.0", "20.20.2", "22.18.0", "22.19.0", "23.11.0", "24.0.0", "26.1.0"];
  expect(versions.filter(isSupportedNode)).toEqual(["22.19.0", "24.0.0", "26.1.0"]);
});

test("an older Node with no micromamba gets one line on what to install", async () => {
  const { exitCode, stderr } = await (await oldMachine()).run();
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^[^\n]*this is 20\.11\.0: install Node 24[^\n]*$/);
});

test("an older Node fetches Node 24 once, says so, and goes on with the same arguments and PATH", async () => {
  const { home, run } = await oldMachine({ micromamba: fetches });
  const first = await run("two words", "--flag");
  expect(first.stderr).toContain("Fetching Node 24 from conda-forge");
  expect(JSON.parse(first.stdout)).toEqual([process.versions.node, home, "two words", "--flag"]);

  expect(await run()).toMatchObject({ exitCode: 0, stderr: "" });
  expect(await readFile(join(home, "calls"), "utf8")).toMatch(/^create .* conda-forge nodejs=24\n$/);
});

test("a fetch that failed half way is not taken for a Node", async () => {
  const { run } = await oldMachine({ micromamba: `${fetches}; exit 1` });
  await run();
  expect(await run()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("could not fetch Node 24") });
});

test.each([
  ["SIGTERM", { exitCode: 7 }],
  ["SIGKILL", { signal: "SIGKILL" }],
])("%s to the launcher stops the program behind it", async (signal, end) => {
  const running = (await oldMachine({ micromamba: fetches })).run("stay");
  running.stdout.once("data", () => running.kill(signal));
  expect(await running).toMatchObject({ ...end, stdout: expect.stringContaining("asked to stop") });
});

test("on Windows the launcher names WSL2", async () => {
  const { run } = await oldMachine({ platform: "win32" });
  expect(await run()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("WSL2") });
});
