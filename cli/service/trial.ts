/** `doctor`, started by the service's manager as the service is, since a terminal has much that a service lacks. */
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as delay } from "node:timers/promises";
import { serviceFolder } from "../installation.ts";
import { say, wordStream } from "../output.ts";
import { printable, untilAskedToStop } from "../terminal.ts";
import { flagsOf, jobFor } from "./job.ts";
import type { Manager } from "./manager.ts";
import type { Settings } from "./settings.ts";

const POLL_MS = 100;
/** Their answers are the machine's, and `login` costs money. */
const onceForAll = ["sandbox", "guard", "login"];

export interface Trial {
  repository: string;
  ok: boolean;
  output: string;
}

export async function tryInService(manager: Manager, settings: Settings, repositories: string[], skip: string[] = []) {
  const stop = new AbortController();
  void untilAskedToStop().then(() => stop.abort());
  const outputFile = join(serviceFolder(), "doctor.log");
  const trials: Trial[] = [];

  for (const repository of repositories) {
    say(`\nRunning doctor under ${manager.name} for ${repository}`);
    const skipped = [...skip, ...(trials.length > 0 ? onceForAll : [])].map((check) => `--skip=${check}`);
    const job = jobFor(settings, [
      "doctor",
      `--repo=${repository}`,
      ...flagsOf({ claude: settings.claude }),
      ...skipped,
    ]);
    const { ok, output } = await showing(outputFile, () => manager.runOnce(job, outputFile, stop.signal));
    if (stop.signal.aborted) process.exit(130);
    if (!ok && !output) say(`${manager.name} could not start it.`);
    trials.push({ repository, ok, output });
  }
  return trials;
}

/** Prints what `work` adds to the file, as it comes. */
async function showing(path: string, work: () => Promise<boolean>) {
  const file = await open(path, "w+", 0o600);
  const decoder = new StringDecoder();
  let output = "";
  try {
    const ok = work();
    const ended = Promise.allSettled([ok]);
    for (let isOver = false; !isOver; ) {
      isOver = Boolean(await Promise.race([ended, delay(POLL_MS)]));
      const text = printable(decoder.write(await file.readFile()));
      wordStream().write(text);
      output += text;
    }
    return { ok: await ok, output };
  } finally {
    await file.close();
    await rm(path, { force: true });
  }
}
