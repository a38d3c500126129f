import { createHash } from "node:crypto";
import { playPerson } from "./actors/people.ts";
import { playRunner } from "./actors/runners.ts";
import { playAlertSender, playCronJob, playCronTrigger } from "./actors/senders.ts";
import { type Project, setUp } from "./actors/set-up.ts";
import { playWeather } from "./actors/weather.ts";
import type { Counts } from "./coverage.ts";
import { heal, walkAway } from "./endings.ts";
import { createOutboxJudge, judgeAlerts } from "./judges/alerts.ts";
import { createBoardJudge } from "./judges/board.ts";
import { createWorld, slugs, type World } from "./world.ts";

export interface Trial {
  seed: number;
  /** With faults. Setting up and healing take more. */
  steps: number;
}

export interface Outcome extends Trial {
  allSteps: number;
  counts: Counts;
  /** Of every board's events and every answer. */
  digest: string;
  failure: string | undefined;
}

/** One run: set up, let the faults strike, heal. Every step of all three is judged. It takes over its thread's globals. */
export async function simulate(trial: Trial, root: string): Promise<Outcome> {
  const world = createWorld(trial.seed, root);
  const { fate } = world;
  const judge = createJudge(world);
  let allSteps = 0;

  async function runUntil(isDone: () => boolean): Promise<void> {
    for (; !fate.failure && !isDone(); allSteps++) {
      await fate.clock.step();
      judge();
    }
  }
  function runThrough(process: () => Promise<unknown>): Promise<void> {
    let isDone = false;
    fate.spawn(async () => {
      await process();
      isDone = true;
    });
    return runUntil(() => isDone);
  }

  // An object makes its tables when it first wakes, and the judges read them all.
  for (const host of Object.values(world.hosts)) await host.enter(async () => {});
  let projects: Project[] = [];
  await runThrough(async () => {
    projects = await setUp(world);
  });

  fate.isCalm = false;
  startActors(world, projects);
  const calmFrom = allSteps + trial.steps;
  await runUntil(() => allSteps >= calmFrom);

  fate.isCalm = true;
  if (trial.seed % 3 === 0) await runThrough(() => walkAway(world, projects));
  await runThrough(() => heal(world, projects));

  const digest = digestOf(world);
  for (const sqlite of [world.directory, ...Object.values(world.hosts).map(({ sqlite }) => sqlite)]) sqlite.close();
  const { message, stack } = fate.failure ?? {};
  return { ...trial, allSteps, counts: fate.counts, digest, failure: message?.startsWith("Broken") ? message : stack };
}

function startActors(world: World, projects: Project[]): void {
  const { fate } = world;
  for (const play of [playWeather, playAlertSender, playCronTrigger]) fate.spawn(() => play(world));
  for (const project of projects) {
    for (const play of [playPerson, playCronJob]) fate.spawn(() => play(world, project));
    for (const name of ["laptop", "server"]) fate.spawn(() => playRunner(world, project.slug, name));
  }
}

/** A store that a step has not touched is as sound as it was. */
function createJudge(world: World): () => void {
  const stores = Object.entries(world.hosts).map(([address, host]) => {
    const [store, slug] = address.split("/");
    const judges = [createOutboxJudge(world, address)];
    if (store === "board") judges.push(createBoardJudge(world, slug));
    if (store === "alerts") judges.push(() => judgeAlerts(world));
    return { host, judges };
  });

  return () => {
    for (const { host, judges } of stores) {
      if (host.hasChanged) for (const judge of judges) judge();
      host.hasChanged = false;
    }
  };
}

function digestOf({ board, witness, fate }: World): string {
  const events = fate.failure ? [] : slugs.map((slug) => board(slug).query("select * from events"));
  return createHash("sha256")
    .update(JSON.stringify([events, [...witness.answers]]))
    .digest("hex");
}
