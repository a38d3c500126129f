import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { bash, hang, report, write } from "../support/scripted-model.ts";
import { commit, gate, type Rig, sleeper, test, until } from "./rig.ts";

const leaseSeconds = 6;
const savedResults = async (rig: Rig) =>
  (await readdir(join(rig.dir, "state/results"))).filter((name) => name.endsWith(".json"));
const requestsTo = (rig: Rig, ending: string) => rig.proxy.seen.filter(({ path }) => path.endsWith(ending));

test.concurrent.for(["the same runner", "another runner"])(
  "work committed before a crash is kept and continued (by %s)",
  async (who, { createRig }) => {
    const rig = await createRig({ policy: { leaseSeconds, maxAttempts: 2 } });
    const doomed = await rig.spawnRunner({ url: rig.proxy.url });
    const crash = gate();
    const id = await rig.assign([
      commit("one"),
      write("draft.txt", "draft\n"),
      crash.step,
      commit("two"),
      report("Done."),
    ]);
    await crash.reached;
    // Renewals go one at a time, so by the second the first has been stored.
    await until(() => requestsTo(rig, "/renew").filter(({ body }) => body.includes("refs/signalbox/")).length >= 2);
    await doomed.kill();

    const same = who === "the same runner";
    rig.startRunner(same ? {} : { stateDir: join(rig.dir, "elsewhere") });
    expect(await rig.ended(id)).toMatchObject({ state: "unknown" });
    expect(await rig.ended(id, 2)).toMatchObject({ state: "succeeded" });
    const [first, , , retried] = rig.model.requests;
    expect(retried?.latest).toContain("the outcome is unknown");
    expect(retried?.sessionId === first?.sessionId).toBe(same);
    expect(await rig.origin("diff", "--name-only", "main", "signalbox/1")).toBe(
      `${same ? "draft.txt\n" : ""}one.txt\ntwo.txt`,
    );
    expect(await rig.origin("log", "--format=%s", "signalbox/1")).toContain("Add one");
    expect(await rig.origin("branch", "--format=%(refname:short)")).toBe("main\nsignalbox/1");
  },
);

test.concurrent("lost replies to a claim and a completion make one run", async ({ createRig }) => {
  const rig = await createRig();
  const id = await rig.assign([commit("one"), report("Done.")]);
  rig.proxy.fault = (path) => {
    const kind = /\/(claim|complete)$/.exec(path)?.[0];
    return kind && requestsTo(rig, kind).length === 1 ? "lose-reply" : undefined;
  };
  rig.startRunner({ url: rig.proxy.url });

  await until(() => rig.logged.some((line) => line.endsWith("ended: succeeded.")));
  const [lost, repeated] = requestsTo(rig, "/claim");
  expect(repeated?.idempotencyKey).toBe(lost?.idempotencyKey);
  const runs = await rig.runs(id);
  expect(runs).toMatchObject([{ state: "succeeded" }]);
  expect(requestsTo(rig, `${runs[0].id}/complete`)).toHaveLength(2);
});

test.concurrent("a runner that cannot renew stops its agent before the lease ends", async ({ createRig }) => {
  const rig = await createRig({ policy: { leaseSeconds: 12 } });
  // A day fast at first, which must not cost the lease; then set back, which must not stretch it.
  const runner = await rig.spawnRunner({ url: rig.proxy.url, skewMs: 86_400_000 });
  const child = sleeper();
  const id = await rig.assign([bash(child.command)]);
  await until(child.isRunning);
  rig.proxy.fault = (path) => (path.endsWith("/renew") ? "refuse" : undefined);
  await runner.ask({ skewMs: -86_400_000 });

  // The board takes a result only under a live lease; left to run out, the state would be unknown.
  const run = await rig.ended(id);
  expect(run).toMatchObject({ state: "retryable", summary: expect.stringContaining("could not renew") });
  expect(await child.isRunning()).toBe(false);
});

test.concurrent("a runner that cannot renew stops its agent before the lease ends (on waking, when only the wall clock has moved)", async ({
  createRig,
}) => {
  const rig = await createRig({ policy: { leaseSeconds: 600 } });
  const runner = await rig.spawnRunner();
  const child = sleeper();
  const id = await rig.assign([bash(child.command), hang]);
  await until(child.isRunning);
  await runner.ask({ skewMs: 3_600_000 });

  expect(await rig.ended(id)).toMatchObject({ reason: "slept" });
  expect(await child.isRunning()).toBe(false);
});

test.concurrent("a sleeping laptop fails no ticket", async ({ createRig }) => {
  const rig = await createRig({ policy: { leaseSeconds, maxAttempts: 2 } });
  const runner = await rig.spawnRunner();
  const lidClosed = gate();
  const id = await rig.assign([commit("one"), lidClosed.step, report("Done after the nap.")]);
  await lidClosed.reached;
  expect(existsSync(join(rig.dir, "awake"))).toBe(true);
  runner.freeze();
  await rig.ended(id);
  runner.thaw();

  expect(await rig.ended(id, 2)).toMatchObject({ state: "succeeded", change: { commits: 1 } });
  expect((await rig.runs(id))[0]).toMatchObject({
    lateResult: expect.stringContaining("slept"),
    costUsd: expect.any(Number),
  });
  const { items: jobs } = await rig.api.listJobs({ slug: rig.slug, ticketId: id });
  expect(jobs.filter(({ kind }) => kind === "agent")).toMatchObject([{ attempts: 1 }]);
  expect((await rig.api.getBoard({ slug: rig.slug })).problems).toEqual([]);
  await until(() => !existsSync(join(rig.dir, "awake")));
});

test.concurrent("a stale runner cannot move the branch", async ({ createRig }) => {
  const rig = await createRig({ policy: { leaseSeconds, maxAttempts: 2 } });
  // The worst moment to freeze: the board has confirmed the lease, and the push is about to start.
  const hold = `touch ${rig.dir}/pushing; until [ -e ${rig.dir}/go ]; do sleep 0.1; done`;
  await rig.addCommand(
    "git",
    `case "$STALE $*" in yes*--force-with-lease*) ${hold};; esac; PATH=\${PATH#*:} exec git "$@"`,
  );
  const stale = await rig.spawnRunner({ env: { STALE: "yes" } });
  const id = await rig.assign([commit("stale"), report("Stale."), commit("fresh"), report("Fresh.")]);
  await until(() => existsSync(join(rig.dir, "pushing")));
  stale.freeze();

  rig.startRunner({ stateDir: join(rig.dir, "elsewhere") });
  const { change } = await rig.ended(id, 2);
  await rig.addCommand("../go", "");
  stale.thaw();

  expect(await until(async () => (await rig.runs(id))[0]?.lateResult)).toContain("got other commits");
  expect(await rig.origin("rev-parse", "signalbox/1")).toBe(change?.commit);
  expect(await rig.status(id)).toBe("Review");
});

test.concurrent("a stale runner cannot move the branch (it does not even try once the lease is gone)", async ({
  createRig,
}) => {
  const rig = await createRig({ policy: { leaseSeconds: 600 } });
  const ending = gate();
  rig.startRunner({ url: rig.proxy.url });
  const id = await rig.assign([commit("one"), ending.step]);
  await ending.reached;
  rig.proxy.fault = () => "refuse";
  ending.answer(report("Too late."));
  await until(async () => (await savedResults(rig)).length === 1);
  await rig.api.stopJob({ slug: rig.slug, id: (await rig.runs(id))[0].jobId });
  rig.proxy.fault = () => undefined;

  expect(await until(async () => (await rig.runs(id))[0]?.lateResult)).toContain("Too late.");
  expect(await rig.origin("branch", "--list", "signalbox/*")).toBe("");
});

test.concurrent("slow work does not cost the lease", async ({ createRig }) => {
  const rig = await createRig({ policy: { leaseSeconds } });
  const hold = `until [ -e ${rig.dir}/go ]; do sleep 0.1; done`;
  await rig.addCommand("git", `case "$*" in *" fetch "*) ${hold};; esac; PATH=\${PATH#*:} exec git "$@"`);
  const wholeLease = async () => {
    const before = requestsTo(rig, "/renew").length;
    await until(() => requestsTo(rig, "/renew").length >= before + 4);
  };
  rig.startRunner({ url: rig.proxy.url });
  const thinking = gate();
  const id = await rig.assign([thinking.step]);

  await wholeLease();
  expect(rig.model.requests).toEqual([]);
  await rig.addCommand("../go", "");
  await thinking.reached;
  await wholeLease();
  thinking.answer(report("Done."));
  expect(await rig.ended(id)).toMatchObject({ state: "succeeded", attempt: 1 });
});

test.concurrent("a runner that is shut down hands its run back, and the next goes on even if the conversation is gone", async ({
  createRig,
}) => {
  const rig = await createRig();
  const first = rig.startRunner();
  const busy = gate();
  const id = await rig.assign([write("half.txt", "half\n"), busy.step, report("Done.")]);
  await busy.reached;
  await first.stop();
  await first.done;
  expect(await rig.runs(id)).toMatchObject([
    { state: "deferred", reason: "runner-stopped", costUsd: expect.any(Number) },
  ]);

  await rm(join(rig.home, ".claude/projects"), { recursive: true });
  rig.startRunner();
  const run = await rig.ended(id, 2);
  expect(run).toMatchObject({ state: "succeeded", change: { files: 1 } });
  expect((await rig.log(run.id)).map(({ text }) => text).join()).toContain("cannot be resumed");
});

test.concurrent("a revoked token ends the runner", async ({ createRig }) => {
  const rig = await createRig();
  const runner = rig.startRunner();
  await runner.ready;
  const ended = expect(runner.done).rejects.toThrow(/refused the runner's token/);
  await rig.api.revokeToken({ id: rig.credential.id });
  await ended;
});

// Alone, since it takes the control plane down.
test("a result survives an outage and a runner restart", async ({ createRig }) => {
  const rig = await createRig({ policy: { leaseSeconds: 600 } });
  const first = await rig.spawnRunner();
  const ending = gate();
  const id = await rig.assign([commit("one"), ending.step]);
  await ending.reached;

  await rig.plane.restart(async () => {
    ending.answer(report("Finished in the dark."));
    await until(async () => (await savedResults(rig)).length === 1);
    await first.kill();
    expect(await rig.origin("branch", "--list", "signalbox/*")).toBe("");
    rig.startRunner();
    await until(() => rig.logged.some((line) => line.includes("does not answer")));
  });

  expect(await rig.ended(id)).toMatchObject({
    state: "succeeded",
    summary: "Finished in the dark.",
    change: { commits: 1 },
  });
  expect(rig.model.requests).toHaveLength(2);
  await until(async () => (await savedResults(rig)).length === 0);
});
