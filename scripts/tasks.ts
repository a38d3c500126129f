import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { styleText } from "node:util";
import { fail } from "../cli/launcher.js";
import { build, install } from "./build.ts";
import { skippedTests } from "./peers.ts";
import { root, runTool } from "./tools.ts";
import { testWithSecondTry, vitest } from "./vitest.ts";

/** The npm scripts. Each is given what follows `--`. */
const tasks: Record<string, (args: string[]) => Promise<void>> = {
  build,
  lint: (args) => runTool("biome", ["check", "--error-on-warnings", ...args]),
  typecheck: (args) => runTool("tsc", ["-b", ...args]),

  async start(args) {
    await build();
    returnToUsersShell();
    await callMain("dist/cli/main.js", ["serve", ...args]);
  },

  async deploy(args) {
    await build();
    await callMain("dist/cli/main.js", ["deploy", ...args]);
  },

  async demo(args) {
    await build();
    await callMain("test/demo/demo.ts", args);
  },

  async screenshots(args) {
    await build();
    await callMain("test/screenshots/screenshots.ts", args);
  },

  async bench(args) {
    await build();
    await callMain("test/bench/bench.ts", args);
  },

  async chaos(args) {
    await build();
    await callMain("test/chaos/chaos.ts", args);
  },

  simulate: (args) => callMain("test/simulation/command.ts", args),

  async test(args) {
    const skipped = skippedTests().join("\n");
    if (skipped && process.env.CI === "true") fail(`CI may not skip tests.\n${skipped}`);
    await build();
    const run = process.env.CI === "true" && args.includes("--project=e2e") ? testWithSecondTry : vitest;
    process.exitCode = await run(args.length > 0 ? args : ["--project=!e2e"]);
    if (!skipped) return;
    const rule = "!".repeat(100);
    const warning = `\n${rule}\n${skipped}\n${rule}`;
    console.error(styleText(["bold", "yellow"], warning, { stream: process.stderr }));
  },
};

export async function runTask([name = "", ...args]: string[]): Promise<void> {
  const task = tasks[name] ?? fail(`There is no task "${name}". Choose from: ${Object.keys(tasks).join(", ")}.`);
  await install();
  await task(args);
}

async function callMain(path: string, args: string[]): Promise<void> {
  const program: { main(args: string[]): Promise<void> } = await import(pathToFileURL(join(root, path)).href);
  await program.main(args);
}

/**
 * npm moves to the project's folder and puts the project's tools first on PATH. A relative `--repo` means the folder
 * where it was typed, and the user's own `claude` and compilers come before the ones that our tests use.
 */
function returnToUsersShell(): void {
  process.chdir(process.env.INIT_CWD ?? ".");
  const isNpms = (folder: string) => Number(folder.endsWith("node_modules/.bin"));
  process.env.PATH = process.env.PATH?.split(delimiter)
    .sort((a, b) => isNpms(a) - isNpms(b))
    .join(delimiter);
}
