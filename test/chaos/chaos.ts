/** `npm run chaos`: real processes and real crashes. docs/guarantees.md says what is checked. */
import { rm } from "node:fs/promises";
import { Command } from "commander";
import { fail } from "../../cli/launcher.js";
import { wholeNumber } from "../../cli/options.ts";
import { limits } from "../../protocol/limits.ts";
import { SECOND } from "../../protocol/time.ts";
import { makeTempDir } from "../support/repository.ts";
import { checks } from "./checks.ts";
import type { Size } from "./schedule.ts";
import { killWhatIsLeft, runStorm } from "./storm.ts";

const SHOWN = 10;

const tally = (names: string[]) =>
  Array.from(
    Map.groupBy(names.toSorted(), String),
    ([name, all]) => `  ${String(all.length).padStart(5)}  ${name}`,
  ).join("\n");

export async function main(args: string[]): Promise<void> {
  const size = new Command("npm run chaos --")
    .option("--runners <number>", "runner processes", wholeNumber(1, limits.runnersPerBoard), 20)
    .option("--tickets <number>", "tickets to work", wholeNumber(1, 10_000), 1000)
    .option("--seed <number>", "chooses the faults", wholeNumber(0, Number.MAX_SAFE_INTEGER), 1)
    .parse(args, { from: "user" })
    .opts<Size>();
  if (process.platform !== "linux") fail("This finds processes through /proc, so it needs Linux.");

  const folder = await makeTempDir();
  process.once("exit", () => killWhatIsLeft(folder));
  const start = performance.now();
  const elapsed = () => `${Math.round((performance.now() - start) / SECOND)} s`;
  console.log(`Runners: ${size.runners}. Tickets: ${size.tickets}. Seed: ${size.seed}. Working in ${folder}`);
  const { findings, faults } = await runStorm(size, folder, (ticket) => {
    if (ticket % 50 === 0) console.log(`${ticket} tickets filed after ${elapsed()}`);
  });

  const written = Object.entries(findings.journal).flatMap(([kind, entries]) => entries.map(() => kind));
  console.log(`\nFaults:\n${tally(faults.map(({ kind }) => kind))}`);
  console.log(`Acknowledged, repeats included:\n${tally(written)}`);
  console.log(`Runs:\n${tally(findings.runs.map(({ kind, state, reason }) => `${kind}: ${reason ?? state}`))}\n`);
  for (const [name, check] of Object.entries(checks)) {
    const breaches = check(findings);
    console.log(breaches.length === 0 ? `holds   ${name}` : `BROKEN  ${name} (${breaches.length})`);
    for (const breach of breaches.slice(0, SHOWN)) console.log(`          ${breach}`);
    if (breaches.length > 0) process.exitCode = 1;
  }
  console.log(`\nIt took ${elapsed()}.`);
  if (process.exitCode) console.log(`The journal, logs and state of seed ${size.seed} are kept in ${folder}`);
  else await rm(folder, { recursive: true });
}
