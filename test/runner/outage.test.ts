import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { fetchBase, openClone } from "../../runner/git/clone.ts";
import { findRepository } from "../../runner/git/repository.ts";
import { runNamedCommand } from "../../runner/host/named-command.ts";
import { watchForOutages } from "../../runner/outage.ts";
import { createSecrets } from "../../runner/secrets.ts";
import { createRepository, makeTempDir } from "../support/repository.ts";

/** Each of the watch's pauses waits for the test, which says how long it took. */
const clock = vi.hoisted(() => ({ nowMs: 0, tick: Promise.withResolvers() }));
vi.mock("../../runner/lease/clock.ts", () => ({
  startStopwatch() {
    const startMs = clock.nowMs;
    return () => clock.nowMs - startMs;
  },
}));
vi.mock("../../runner/lease/connection.ts", () => ({
  pause: (ms: number, signal: AbortSignal) =>
    new Promise((resolve) => {
      if (signal.aborted) return resolve(undefined);
      signal.addEventListener("abort", resolve);
      if (ms === 1000) clock.tick.resolve(resolve);
    }),
}));

async function tick(seconds: number) {
  const endPause = await clock.tick.promise;
  clock.tick = Promise.withResolvers();
  clock.nowMs += seconds * 1000;
  endPause();
}

let home: string;
afterEach(() => rm(home, { recursive: true, force: true }));

async function setUp(config: object) {
  home = await makeTempDir();
  const env = { PATH: process.env.PATH, HOME: home };
  const { dir, origin } = await createRepository(home, { files: { ".agents/signalbox.json": JSON.stringify(config) } });
  const clone = await openClone(await findRepository(dir, env), join(home, "state"), env);
  return { origin, clone, base: await fetchBase(clone) };
}

test("an outage is ten minutes awake: a sleep starts the count again", async () => {
  const { clone } = await setUp({ commands: { say: "echo $SIGNALBOX_ALERT_KIND >> ~/said" }, outageCommand: "say" });
  const stopping = new AbortController();
  const log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const outages = watchForOutages({ url: "http://127.0.0.1", token: () => "", log, stopping: stopping.signal }, clone);
  const answer = Promise.withResolvers();
  void outages.during(answer.promise);

  for (const seconds of [...Array(59).fill(10), 8 * 3600, ...Array(59).fill(10)]) await tick(seconds);
  await clock.tick.promise;
  expect(existsSync(join(home, "said"))).toBe(false);

  await tick(10);
  await vi.waitUntil(() => log.info.mock.calls.length > 0, 30_000);
  stopping.abort();
  answer.resolve();
  await outages.ended();
  expect(await readFile(join(home, "said"), "utf8")).toBe("firing\n");
});

test("a named command is stopped at its time limit, and takes no variable that would choose what runs", async () => {
  const { clone, base } = await setUp({ commands: { slow: "sleep 600" } });
  const run = (env: object) =>
    runNamedCommand(clone, base, { command: "slow", env, timeLimitSeconds: 1 }, { secrets: createSecrets({}) });

  expect(await run({})).toEqual({ ok: false, exitCode: null, output: "Stopped at its time limit of 1 second." });
  await expect(run({ PATH: "/tmp" })).rejects.toThrow('"PATH" is not');
});
