import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect } from "vitest";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { bin, eventually, type Machine, test } from "./command.ts";

// The tests take turns, since `watch` gives a ping only four seconds.
let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

/** As cron starts a job: no repository, and hardly a variable. */
const fromCron = ({ home }: Machine, env = {}) => ({
  ...{ cwd: home, env: { HOME: home, PATH: "/usr/bin:/bin", ...env }, extendEnv: false },
  ...{ reject: false, stripFinalNewline: false },
});
const watch = (machine: Machine, flags: string[], script: string, env = {}, options = {}) =>
  execa(process.execPath, [bin, "watch", ...flags, "--", "sh", "-c", script], {
    ...fromCron(machine, env),
    ...options,
  });

async function newBoard() {
  const { slug } = await plane.api.createBoard({ name: randomUUID() });
  const monitors = async () => (await plane.api.listMonitors({ slug })).items;
  return {
    slug,
    monitors,
    keyUrl: (await plane.api.preparePingKey({ slug })).url,
    pings: async () => (await plane.api.getMonitorHistory({ slug, id: (await monitors())[0].id })).items.toReversed(),
    async env(role: string) {
      const { token } = await plane.api.createToken({ name: randomUUID(), role, board: slug });
      return { SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: token };
    },
  };
}

test("watch makes the heartbeat, and reports the start, the status and the masked end of the output", async ({
  machine,
}) => {
  const { keyUrl, monitors, pings } = await newBoard();
  const input = Buffer.concat([Buffer.from([0, 255, 27]), Buffer.from("é".repeat(300_000))]);
  const env = { SIGNALBOX_PING_URL: keyUrl, DB_PASSWORD: "a-value-that-stays-here" };
  const script = 'cat; echo "bad login $DB_PASSWORD" > /dev/stdout; exit 3';
  const { exitCode, stdout, stderr } = await watch(machine, ["db_backup"], script, env, { input, encoding: "buffer" });

  expect([exitCode, stderr.length]).toEqual([3, 0]);
  expect(Buffer.concat([input, Buffer.from(`bad login ${env.DB_PASSWORD}\n`)]).equals(stdout)).toBe(true);
  expect(await monitors()).toMatchObject([{ pingSlug: "db_backup", state: "down", runningSince: null }]);
  expect(await pings()).toMatchObject([
    { result: "start" },
    { status: 3, durationMs: expect.any(Number), detail: expect.stringMatching(/^é+bad login \[masked]\n?$/) },
  ]);
});

test("watch sets the schedule when its token may, and otherwise says so and pings all the same", async ({
  machine,
}) => {
  const { slug, env, monitors, pings } = await newBoard();
  const [editor, ingest] = [await env("editor"), await env("ingest")];
  const run = (flags: string[], env: object) =>
    watch(machine, ["Nightly sync", "--board", slug, ...flags], "echo hi", env);

  expect(await run(["--cron", "30 2 * * *", "--grace", "45m"], { ...editor, TZ: "Asia/Tokyo" })).toMatchObject({
    stderr: "",
  });
  expect(await monitors()).toMatchObject([
    { name: "Nightly sync", state: "up", cron: "30 2 * * *", timeZone: "Asia/Tokyo", graceSeconds: 2700 },
  ]);
  expect(await run(["--period", "6h"], editor)).toMatchObject({ stderr: "" });

  for (const [period, env, why] of [
    ["1h", ingest, /schedule is not set.*role ingest/],
    ["soon", editor, /--period must be a time/],
  ]) {
    const { exitCode, stderr } = await run(["--period", period, "--no-output"], env);
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: expect.stringMatching(why) });
  }
  expect(await monitors()).toMatchObject([{ cron: null, periodSeconds: 21_600, graceSeconds: 2700 }]);
  const ends = (await pings()).filter(({ result }) => result === "up");
  expect(ends.map(({ detail }) => detail?.trim() ?? "")).toEqual(["hi", "hi", "", ""]);
});

test("watch passes a signal on, and ends as the job did", async ({ machine }) => {
  const { env, pings } = await newBoard();
  const ingest = await env("ingest");
  async function stop(script: string) {
    const job = watch(machine, ["stopped"], script, ingest);
    await once(job.stdout, "data");
    job.kill("SIGTERM");
    return job;
  }

  expect(await stop("trap 'exit 9' TERM; echo; for n in $(seq 600); do sleep 0.1; done")).toMatchObject({
    exitCode: 9,
  });
  expect(await stop("echo; exec sleep 60")).toMatchObject({ signal: "SIGTERM" });
  const missing = await execa(process.execPath, [bin, "watch", "stopped", "--", "absent"], fromCron(machine, ingest));
  expect(missing).toMatchObject({ exitCode: 127, stderr: expect.stringContaining("no such command") });
  expect((await pings()).flatMap(({ status }) => status ?? [])).toEqual([9, 143, 127]);
});

test("watch keeps the order of merged output, a daemon's output, and a closed pipe's effect", async ({ machine }) => {
  const { pingUrl } = await plane.api.createMonitor({
    ...{ slug: (await newBoard()).slug, kind: "heartbeat", name: "shell", periodSeconds: 600, graceSeconds: 600 },
  });
  const shell = (line: string, JOB: string) =>
    execa(
      "sh",
      ["-c", `"$0" "$1" watch shell --ping-url "$2" -- sh -c "$JOB" ${line}`, process.execPath, bin, pingUrl],
      fromCron(machine, { JOB }),
    );
  const log = () => readFile(join(machine.home, "log"), "utf8");

  const daemon = "(for n in $(seq 600); do [ -e go ] && break; sleep 0.1; done; echo late) &";
  await shell("> log 2>&1", `for n in $(seq 200); do echo out; echo err >&2; done; ${daemon}`);
  expect(await log()).toBe("out\nerr\n".repeat(200));
  await writeFile(join(machine.home, "go"), "");
  await eventually(async () => expect(await log()).toMatch(/err\nlate\n$/));

  expect(await shell("| head -n 1", "seq 50000000; echo $? >&2")).toMatchObject({ stdout: "1\n", stderr: "141\n" });
});

test("watch never changes the job's result, whatever is wrong with Signalbox", async ({ machine, onTestFinished }) => {
  const broken = createServer((request) => request.url.includes("hang") || request.destroy());
  onTestFinished(() => broken.close().closeAllConnections());
  await once(broken.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${broken.address().port}`;

  const faults = [
    [{}, /Found no Signalbox/],
    [{ SIGNALBOX_URL: "nonsense", TMPDIR: "/nowhere" }, /output is not reported.*SIGNALBOX_URL must be an address/s],
    [{ SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: "revoked" }, /unknown or has been revoked/],
    [{ SIGNALBOX_PING_URL: `${plane.url}/ping/${randomUUID()}` }, /404/],
    [{ SIGNALBOX_PING_URL: `${url}/ping/drop` }, /does not answer/],
    [{ SIGNALBOX_PING_URL: `${url}/ping/hang` }, /did not answer within 4 seconds/],
  ];
  const results = await Promise.all(
    faults.map(([env]) => watch(machine, ["job"], "echo out; echo err >&2; exit 5", env)),
  );
  for (const [index, { exitCode, stdout, stderr }] of results.entries()) {
    expect({ exitCode, stdout }).toEqual({ exitCode: 5, stdout: "out\n" });
    expect(stderr).toMatch(/^err\n(signalbox watch: .*\n)+$/);
    expect(stderr).toMatch(faults[index][1]);
  }
});
