// `npm run demo`: everything is real except the model, which is a script on loopback.
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { styleText } from "node:util";
import { Command } from "commander";
import { explain } from "../../cli/explain.ts";
import { commandLine } from "../../cli/installation.ts";
import { createLog } from "../../cli/log.ts";
import { linkTerms, makeSignInLink } from "../../cli/sign-in.ts";
import { untilAskedToStop } from "../../cli/terminal.ts";
import { startRunner } from "../../runner/runner.ts";
import { claudeEnvironment, claudePath } from "../support/claude.ts";
import { startControlPlane } from "../support/control-plane.ts";
import { createRepository, makeTempDir } from "../support/repository.ts";
import { startSampleSite } from "../support/sample-site.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { createSampleBoard } from "./sample-board.ts";
import { createSampleMonitors, printPage } from "./sample-monitors.ts";
import { sampleFiles } from "./sample-repository.ts";
import { scriptModel } from "./script.ts";
import { followBadChange, followGoodChange, followQuestion, until } from "./story.ts";

const WATCHING_PAUSE_MS = 1500;

type Defer = (cleanUp: () => Promise<unknown>) => void;

export async function main(args: string[]): Promise<void> {
  const { exit = false } = new Command("npm run demo --")
    .option("--exit", "print what happened and end; the exit code says whether all of it did")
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
  const site = await startSampleSite(printPage, origin);
  defer(site.close);
  const { url, adminToken, api, dataFolder, stop } = await startControlPlane();
  defer(stop);
  const { slug, fix, rename, question } = await createSampleBoard(api);
  const canary = await createSampleMonitors(api, slug, site, exit ? 1 : 3);
  const stage = { api, slug, origin, site, stopping: stopping.signal };
  // Only a canary that was up before a merge can speak of it.
  await until(stage, "the canary", async () => (await api.getMonitor({ slug, id: canary.id })).state === "up");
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

  async function follow() {
    await followGoodChange(stage, fix);
    await followBadChange(stage, rename);
    console.log();
    await followQuestion(stage, question);
  }
  await Promise.race([runner.done, follow(), ...(exit ? [] : [askedToStop])]);
  if (stopping.signal.aborted && !exit) return;
  console.log(`\n${styleText("green", "The loop finished.")}`);
  if (exit) return;

  await invite("The demo stays up. Have a look");
  console.log(`A canary still watches the sample site. Press "Take it down" there, and an alert comes here and to Home:
  ${styleText("cyan", site.url)}
`);
  console.log(
    `Ctrl-C ends it and deletes its files. For a new link:\n  ${commandLine("sign-in", "--data", dataFolder)}\n`,
  );
  await Promise.race([runner.done, askedToStop]);
}
