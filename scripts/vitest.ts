import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root, tryTool } from "./tools.ts";

const REPORT = join(root, "node_modules/.cache/test-report.json");

export const vitest = (args: string[]) => tryTool("vitest", ["run", ...args]);

/**
 * On a starved machine a browser can miss a step. Vitest's own retry would meet what the first try left on the file's
 * control plane, so this runs the whole file again.
 */
export async function testWithSecondTry(args: string[]): Promise<number> {
  rmSync(REPORT, { force: true });
  const exitCode = await vitest([...args, "--reporter=default", "--reporter=json", `--outputFile=${REPORT}`]);
  if (exitCode === 0) return 0;

  const { testResults }: { testResults: { name: string; status: string }[] } = JSON.parse(readFileSync(REPORT, "utf8"));
  const failed = testResults.filter(({ status }) => status === "failed").map(({ name }) => name);
  if (failed.length === 0) return exitCode;
  console.error(`\nA second try for:\n${failed.join("\n")}\n`);
  return vitest(["--no-file-parallelism", ...failed]);
}
