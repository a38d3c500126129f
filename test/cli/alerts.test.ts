import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { writeFiles } from "../support/repository.ts";
import { eventually, test } from "./command.ts";

// The status is the whole workspace's, so these tests take turns.
let plane: ControlPlane;
const site = createServer((_, response) => response.end("Welcome"));
beforeAll(async () => {
  plane = await startControlPlane();
  await once(site.listen(0, "127.0.0.1"), "listening");
});
afterAll(async () => {
  await plane.stop();
  site.close();
});

test("status tells by its exit code how things are, as alert changes them", async ({ machine }) => {
  const { api } = plane;
  const run = (args: string[], input?: string) => machine.signalbox([...args, "--data", plane.dataFolder], { input });
  const url = `http://127.0.0.1:${site.address().port}/`;
  const { slug } = await api.createBoard({ name: "Shop" });
  expect(await run(["status"])).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/^ATTENTION +Nobody/) });

  await api.createChannel({ type: "webhook", name: "phone", url });
  const canary = await api.createMonitor({ slug, kind: "canary", name: "Storefront", url, intervalSeconds: 1 });
  await api.createMonitor({ slug, kind: "heartbeat", name: "Backup", periodSeconds: 600, graceSeconds: 600 });
  await api.claim({ slug, runner: "attic" });
  await eventually(async () => expect((await api.getMonitor({ slug, id: canary.id })).state).toBe("up"));
  await eventually(async () => expect((await api.getStatus({})).alerting.lastSweepAt).not.toBeNull());
  const fine = await run(["status"]);
  expect(fine.exitCode).toBe(0);
  expect(fine.stdout.split("\n")).toEqual([
    "OK  Everything is all right",
    "",
    "Shop  $0.00 of $50.00 today",
    expect.stringMatching(/^ {2}up +Storefront {2}[▁-█]+ 100% in 30 days, \d+ ms$/),
    "  new     Backup      never pinged",
    "  online  attic       runner, idle",
    "",
    expect.stringMatching(/^As of [\d:]+, last sweep \d+ \w+ ago, 1 working channel$/),
  ]);

  const log = `first\n${"x".repeat(50_000)}\nlast\n`;
  const raised = await run(
    ["alert", "Disk is\nfull", "--severity", "critical", "--key", "disk", "--body", "-", "--json"],
    log,
  );
  expect(JSON.parse(raised.stdout)).toMatchObject({
    ...{ title: "Disk is full", key: "disk", state: "firing", board: null },
    body: expect.stringMatching(/^first\nx+\n\[…]\nx+\nlast$/),
  });
  const hostile = "Red \x1b[31m\x1b]0;title\x07\x9b2J\u202e\b alert";
  const { id } = await api.raiseAlert({ title: hostile, severity: "critical", board: slug });
  const [words, json] = await Promise.all([run(["status"]), run(["status", "--json"])]);
  expect([words.exitCode, json.exitCode]).toEqual([2, 2]);
  expect(words.stdout).toMatch(/^DOWN +2 problems.*down +Red alert \(shop, firing\)/s);
  expect(words.stdout + json.stdout).not.toMatch(/[^\P{Cc}\n]/u);
  expect(JSON.parse(json.stdout).findings).toEqual((await api.getStatus({})).findings);

  await api.resolveAlert({ id });
  expect((await run(["alert", "Disk has room", "--key", "disk", "--resolve"])).stdout).toMatch(
    /^Alert \d+ is resolved/,
  );
  expect((await api.getStatus({})).health).toBe("ok");
  expect(await run(["alert", "Never raised", "--resolve"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("none to resolve"),
  });
});

test("status is unknown, and alert fails, when Signalbox cannot be asked", async ({
  machine: { signalbox, model },
}) => {
  const env = { SIGNALBOX_URL: model.url, SIGNALBOX_TOKEN: "a-token" };
  const [unconfigured, absent, mistyped, alert] = await Promise.all([
    signalbox(["status"]),
    signalbox(["status", "--json"], { env }),
    signalbox(["status", "--jsno"]),
    signalbox(["alert", "Lost"], { env }),
  ]);
  expect([unconfigured, absent, mistyped, alert].map(({ exitCode }) => exitCode)).toEqual([3, 3, 3, 1]);
  expect(unconfigured.stdout).toMatch(/^UNKNOWN +Found no Signalbox/);
  expect(JSON.parse(absent.stdout)).toMatchObject({ health: "unknown" });
});

test("what init saved is found by the folder, by the board's name, or by being all there is", async ({ machine }) => {
  const { home, folder, signalbox } = machine;
  async function attach(name: string) {
    const { slug: board } = await plane.api.createBoard({ name });
    const { token } = await plane.api.createToken({ name, role: "runner", board });
    const saved = { repository: join(folder, name), url: plane.url, board, token };
    await writeFiles(home, {
      [`.signalbox/repositories/${name}.json`]: JSON.stringify(saved),
      [`../${name}/src/a`]: "",
    });
  }
  const alert = (flags: string[], cwd = home) =>
    signalbox(["alert", "Note", "--severity", "info", "--json", ...flags], { cwd });
  const boardOf = ({ stdout }) => JSON.parse(stdout).board;

  await attach("blog");
  expect(boardOf(await alert([]))).toBe("blog");
  await attach("blog-two");
  const [inside, named, neither] = await Promise.all([
    alert([], join(folder, "blog-two/src")),
    alert(["--board", "blog"]),
    alert([]),
  ]);
  expect([inside, named].map(boardOf)).toEqual(["blog-two", "blog"]);
  expect(neither).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("with --board (blog") });
});
