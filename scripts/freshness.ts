import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Step {
  /** Globs of every file that the output depends on. */
  inputs: string[];
  /** The folder that `make` fills. */
  output: string;
  /** The file that remembers the inputs of the last complete run. */
  record: string;
  make(): Promise<void>;
}

/** Runs a step unless its last complete run had the same inputs. Content decides, since git resets file times. */
export async function makeIfStale(folder: string, step: Step): Promise<void> {
  const recordPath = join(folder, step.record);
  const digest = digestFiles(folder, step.inputs);
  const wasMade = existsSync(join(folder, step.output)) && existsSync(recordPath);
  if (wasMade && readFileSync(recordPath, "utf8") === digest) return;

  rmSync(recordPath, { force: true });
  await step.make();
  mkdirSync(dirname(recordPath), { recursive: true });
  writeFileSync(recordPath, digest);
}

function digestFiles(folder: string, globs: string[]): string {
  const hash = createHash("sha256").update(`${process.platform} ${process.arch}`);
  for (const name of globSync(globs, { cwd: folder }).sort()) {
    const path = join(folder, name);
    if (statSync(path).isFile()) hash.update(`\0${name}\0`).update(readFileSync(path));
  }
  return hash.digest("hex");
}
