import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { followToken } from "../../runner/lease/token.ts";
import { silentLogger } from "../../runner/logger.ts";
import { startProxy } from "../runner/proxy.ts";
import { claudePath } from "../support/claude.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { createRepository, git } from "../support/repository.ts";
import { report, write } from "../support/scripted-model.ts";
import { eventually, type Machine, readJson, test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

const works = (token: string) =>
  plane
    .apiFor(token)
    .getMe({})
    .then(
      () => true,
      () => false,
    );
const tokensOf = async (slug: string) =>
  (await plane.api.listTokens({ limit: 200 })).items.filter(({ board }) => board === slug);

async function attached(machine: Machine, url = plane.url) {
  const slug = randomUUID();
  const repository = await createRepository(machine.folder);
  const admin = { SIGNALBOX_URL: url, SIGNALBOX_TOKEN: plane.adminToken };
  const asAdmin = (...args: string[]) => machine.signalbox(args, { cwd: repository.dir, env: admin });
  await asAdmin("init", "--yes", "--board", slug, "--no-subscription");
  const folder = join(machine.home, ".signalbox/repositories");
  const saved = async () => (await readJson(join(folder, (await readdir(folder))[0]))).token;
  return { ...repository, slug, asAdmin, saved };
}

test("a token is rotated under a live run, which ends well on its first attempt", async ({ machine }) => {
  const { slug, dir, origin, asAdmin, saved } = await attached(machine);
  await plane.api.updatePolicy({ slug, requireReview: false });
  const [reached, rotated] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  machine.model.script("Greet", [
    write("greeting.txt", "Hello\n"),
    () => {
      reached.resolve();
      return rotated.promise.then(() => report("Greeted."));
    },
  ]);
  const runner = machine.signalbox(["runner", "--claude", claudePath], { cwd: dir });
  const { id } = await plane.api.createTicket({ slug, title: "Greet", assignee: "programmer", status: "Todo" });
  await reached.promise;

  const old = await saved();
  expect(await asAdmin("token", "rotate")).toMatchObject({ exitCode: 0 });
  expect([await works(old), await works(await saved())]).toEqual([false, true]);
  await runner.printed(/Switched to the runner's new token/);
  rotated.resolve();

  await eventually(async () => expect((await plane.api.getTicket({ slug, id })).status).toBe("Review"));
  const runs = (await plane.api.listRuns({ slug, ticketId: id })).items.filter(({ agent }) => agent === "programmer");
  expect(runs).toMatchObject([{ state: "succeeded" }]);
  expect(await git(origin, "show", "signalbox/1:greeting.txt")).toBe("Hello");
  expect((await plane.api.listRunners({ slug })).items).toMatchObject([{ state: "online" }]);
  runner.kill();
  expect(await runner).toMatchObject({ exitCode: 0, all: expect.not.stringContaining("error") });
});

test("a request whose token is revoked on its way is sent again with the new one, and only then", async () => {
  const [old, next] = await Promise.all(["old", "next"].map((name) => plane.api.createToken({ name, role: "viewer" })));
  await plane.api.revokeToken({ id: old.id });
  const ask = (...saved: string[]) =>
    followToken(old.token, () => saved.shift(), silentLogger).fetch(`${plane.url}/api/v1/me`, {});
  expect(await (await ask(old.token, next.token)).json()).toMatchObject({ name: "next" });
  expect((await ask()).status).toBe(401);
});

test("a rotation that is cut short leaves a working token, and the next one finishes it", async ({ machine }) => {
  const proxy = await startProxy(plane.url);
  onTestFinished(proxy.close);
  const { slug, asAdmin, saved } = await attached(machine, proxy.url);
  const old = await saved();

  proxy.fault = (path) => (path.endsWith("/tokens") ? "lose-reply" : undefined);
  expect(await asAdmin("token", "rotate")).toMatchObject({ exitCode: 1 });
  expect([await saved(), await works(old), (await tokensOf(slug)).length]).toEqual([old, true, 2]);

  proxy.fault = (path) => (path.includes("/tokens/") ? "refuse" : undefined);
  expect(await asAdmin("token", "rotate")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("again to finish"),
  });
  const next = await saved();
  expect([next === old, await works(next), await works(old)]).toEqual([false, true, true]);

  proxy.fault = () => undefined;
  const { items } = JSON.parse((await asAdmin("token", "rotate", "--all", "--json")).stdout);
  expect([await saved(), await works(old)]).toEqual([next, false]);
  expect(await tokensOf(slug)).toMatchObject([{ id: items[0].id }]);
});

test("tokens are made, listed and revoked, and a revoked runner's is replaced", async ({ machine }) => {
  const { slug, dir, asAdmin, saved } = await attached(machine);
  const { stdout: token } = await asAdmin("token", "create", "Nightly backup", "--role", "ingest", "--board", slug);
  expect(await plane.apiFor(token).getMe({})).toMatchObject({ name: "Nightly backup", role: "ingest", board: slug });
  const { stdout: listed } = await asAdmin("token", "list", "--board", slug);
  expect(listed.split("\n").slice(1)).toEqual([
    expect.stringContaining(dir),
    expect.stringMatching(/Nightly backup +ingest/),
  ]);

  const twin = await plane.api.createToken({ name: "Nightly backup", role: "ingest" });
  expect(await asAdmin("token", "revoke", "Nightly backup")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(twin.id),
  });
  await asAdmin("token", "revoke", twin.id);
  expect([await works(twin.token), await works(token)]).toEqual([false, true]);

  expect((await asAdmin("token", "revoke", await saved())).stdout).toContain(`The runner for ${dir} used it`);
  expect(await works(await saved())).toBe(false);
  await asAdmin("token", "rotate");
  expect(await works(await saved())).toBe(true);
});

test("a token in SIGNALBOX_TOKEN is not rotated, and the way to replace it is given", async ({ machine }) => {
  const { slug, dir, saved } = await attached(machine);
  const { token } = await plane.api.createToken({ name: "by hand", role: "runner", board: slug });
  const [env, before] = [{ SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: token }, await saved()];
  const rotate = (more = {}) => machine.signalbox(["token", "rotate"], { cwd: dir, env: { ...env, ...more } });

  expect(await rotate()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("the role of SIGNALBOX_TOKEN is runner"),
  });
  const nothingSaved = await rotate({ SIGNALBOX_HOME: join(machine.folder, "empty") });
  expect(nothingSaved).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("restart it with the new value") });
  expect([await works(token), await saved()]).toEqual([true, before]);
});
