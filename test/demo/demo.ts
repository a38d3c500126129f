// `npm run demo`: everything is real except the model, which is a script on loopback.
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { Command } from "commander";
import { explain } from "../../cli/explain.ts";
import { CommandFailure } from "../../cli/failure.ts";
import { commandLine } from "../../cli/installation.ts";
import { linkTerms, makeSignInLink } from "../../cli/sign-in.ts";
import { createLog, indent, untilAskedToStop } from "../../cli/terminal.ts";
import type { Client } from "../../protocol/client.ts";
import { startRunner } from "../../runner/runner.ts";
import { claudeEnvironment, claudePath } from "../support/claude.ts";
import { startControlPlane } from "../support/control-plane.ts";
import { createRepository, git, makeTempDir } from "../support/repository.ts";
import { startSampleSite } from "../support/sample-site.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { createSampleBoard } from "./sample-board.ts";
import { checkCanary, createSampleMonitors, printPage } from "./sample-monitors.ts";
import { sampleFiles } from "./sample-repository.ts";
import { scriptModel } from "./script.ts";

const WATCHING_PAUSE_MS = 2500;
const DEADLINE_MS = 180_000;
const POLL_MS = 250;

type Defer = (cleanUp: () => Promise<unknown>) => void;

export async function main(args: string[]): Promise<void> {
  const { exit = false } = new Command("npm run demo --")
    .option("--exit", "print what happened and end; the exit code says whether the loop finished and the canary worked")
    .parse(args, { from: "user" })
    .opts<{ exit?: boolean }>();

  const cleanUps: Parameters<Defer>[0][] = [];
  try {
    await demo(exit, (cleanUp) => cleanUps.unshift(cleanUp));
  } catch (error) {
    console.error(`\nThe loop did not finish. ${explain(error)}`);
    process.exitCode = 1;
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

async function demo(exit: boolean, defer: Defer): Promise<void> {
  const stopping = new AbortController();
  const askedToStop = untilAskedToStop().then(() => stopping.abort());
  console.log(`\n${styleText("bold", "Signalbox demo, with a SCRIPTED model")}
The control plane, the runner, git and the claude CLI are real. The model's answers and their costs are not:
they come from a script on this machine, so no account or key is used.\n`);

  const folder = await makeTempDir();
  defer(() => rm(folder, { recursive: true, force: true }));
  const { dir, origin } = await createRepository(folder, { files: sampleFiles });
  const model = await startScriptedModel();
  defer(model.close);
  scriptModel(model, exit ? 0 : WATCHING_PAUSE_MS);
  const site = await startSampleSite(printPage);
  defer(site.close);
  const { url, adminToken, api, dataFolder, stop } = await startControlPlane();
  defer(stop);
  const { slug, fix, question } = await createSampleBoard(api);
  const canary = await createSampleMonitors(api, slug, site, exit ? 1 : 3);
  const invite = async (words: string) => {
    const link = await makeSignInLink({ url, token: adminToken });
    console.log(`${words} (the link ${linkTerms}):
  ${styleText("cyan", link)}
`);
  };
  if (!exit) await invite("Watch it work");

  const home = join(folder, "home");
  await mkdir(home);
  const runner = startRunner({
    url,
    token: (await api.createToken({ name: "demo", role: "runner", board: slug })).token,
    board: slug,
    name: "demo",
    repoDir: dir,
    stateDir: join(folder, "runner"),
    claudePath,
    env: claudeEnvironment({ home, modelUrl: model.url }),
    log: createLog("runner"),
  });
  defer(runner.stop);
  defer(async () => stopping.abort());

  await Promise.race([runner.done, untilRunsEnd(api, slug, [fix.id, question.id], stopping.signal)]);
  if (stopping.signal.aborted && !exit) return;
  const { change } = await tellOutcome(api, slug, fix.id, "Review");
  if (
    !change ||
    (await git(origin, "for-each-ref", "--format=%(objectname)", `refs/heads/${change.branch}`)) !== change.commit
  ) {
    throw new CommandFailure(`The work on ticket #${fix.id} is not on a branch of the remote.`);
  }
  console.log(
    `  Pushed to ${change.branch}:\n    ${indent(await git(origin, "log", "--oneline", "--stat", `main..${change.branch}`), 4)}`,
  );
  await tellOutcome(api, slug, question.id, "Blocked");
  if (exit) await checkCanary(api, slug, canary.id, site);
  console.log(`\n${styleText("green", "The loop finished.")}`);
  if (exit) return;

  await invite("The demo stays up. Have a look");
  console.log(`A canary watches a sample site. Press "Take it down" there, and an alert comes here and to the status screen:
  ${styleText("cyan", site.url)}
`);
  console.log(
    `Ctrl-C ends it and deletes its files. For a new link:\n  ${commandLine("sign-in", "--data", dataFolder)}\n`,
  );
  await Promise.race([runner.done, askedToStop]);
}

async function untilRunsEnd(api: Client, slug: string, ticketIds: number[], stopping: AbortSignal): Promise<void> {
  const giveUp = AbortSignal.timeout(DEADLINE_MS);
  while (!giveUp.aborted && !stopping.aborted) {
    const { items } = await api.listRuns({ slug });
    if (ticketIds.every((id) => items.some((run) => run.ticketId === id && run.endedAt))) return;
    await sleep(POLL_MS);
  }
}

/** Prints how a ticket's first run ended, and fails unless it left the ticket where the script means it to. */
async function tellOutcome(api: Client, slug: string, id: number, expectedStatus: string) {
  const ticket = await api.getTicket({ slug, id });
  const run = (await api.listRuns({ slug, ticketId: id })).items.at(-1);
  if (!run) throw new CommandFailure(`No runner took ticket #${id}.`);
  console.log(`\n${styleText("bold", `#${id} ${ticket.title}`)} is in ${ticket.status}`);
  console.log(
    `  Run: ${run.state}, sandbox ${run.sandboxed ? "on" : "off"}, $${run.costUsd?.toFixed(2) ?? "?"} (scripted)`,
  );
  if (run.summary) console.log(`  ${run.summary.split("\n")[0]}`);
  if (run.state !== "succeeded" || ticket.status !== expectedStatus) {
    throw new CommandFailure(`Ticket #${id} should be in ${expectedStatus}. ${run.summary ?? ""} ${run.advice ?? ""}`);
  }
  return run;
}
