import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { claudePath } from "../support/claude.ts";
import { apiError, bash, hang, report, say, write } from "../support/scripted-model.ts";
import { sleeper, test, until } from "./rig.ts";

test.concurrent("an error printed on stdout reaches the ticket", async ({ createRig }) => {
  const rig = await createRig();
  rig.startRunner();
  const id = await rig.assign([apiError(429, "rate_limit_error", "Too many tokens this minute")]);

  expect(await rig.ended(id)).toMatchObject({ state: "retryable", reason: "rate-limited" });
  expect(await rig.comments(id)).toMatch(/429.*Too many tokens this minute/);
});

test.concurrent.for([
  ["bad-login", apiError(401, "authentication_error", "invalid x-api-key")],
  ["no-credit", apiError(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API.")],
] as const)("a bad login is not retried (%s)", async ([reason, refusal], { createRig }) => {
  const rig = await createRig();
  const ids = [await rig.assign([refusal, report("Done.")]), await rig.assign([report("Done.")])];
  rig.startRunner({ slots: 1, env: { CLAUDE_CODE_MAX_RETRIES: "10" } });

  expect(await rig.ended(ids[0])).toMatchObject({ state: "deferred", reason });
  const [runner] = (await rig.api.listRunners({ slug: rig.slug })).items;
  expect(runner.state).toBe("out-of-service");
  expect(await rig.api.claim({ slug: rig.slug, runner: runner.name })).toBeNull();
  expect((await rig.api.getBoard({ slug: rig.slug })).problems).toHaveLength(1);
  expect(rig.model.requests).toHaveLength(1);

  await rig.api.resumeRunner({ slug: rig.slug, name: runner.name });
  for (const id of ids) await until(async () => (await rig.status(id)) === "Review");
});

test.concurrent("exit code zero is not success", async ({ createRig }) => {
  const rig = await createRig();
  const wrapper = await rig.addCommand("claude", `echo $$ > ${rig.dir}/pid; exec ${claudePath} "$@"`);
  rig.startRunner({ claudePath: wrapper });

  const silent = await rig.ended(await rig.assign([say("All done!"), say("Really.")]));
  expect(silent).toMatchObject({ reason: "no-report", summary: expect.stringContaining("Really.") });

  const child = sleeper();
  const id = await rig.assign([bash(child.command)]);
  await until(child.isRunning);
  process.kill(Number(await readFile(join(rig.dir, "pid"), "utf8")), "SIGINT");
  expect(await rig.ended(id)).toMatchObject({ state: "retryable", reason: "interrupted" });

  await rig.addCommand("claude", `${claudePath} "$@"; exit 0`);
  const failed = await rig.ended(await rig.assign([apiError(500, "api_error", "Internal server error")]));
  expect(failed).toMatchObject({ state: "retryable", reason: "api-error" });
});

test.concurrent("a usage limit halts the board until it resets", async ({ createRig }) => {
  const rig = await createRig();
  const message =
    "You have reached your specified API usage limits. You will regain access on 2099-01-01 at 00:00 UTC.";
  rig.model.script("", [], apiError(400, "invalid_request_error", message));
  rig.startRunner();

  expect(await rig.ended(await rig.assign([]))).toMatchObject({ state: "deferred", reason: "usage-limit" });
  expect((await rig.api.getBoard({ slug: rig.slug })).halts).toMatchObject([{ source: "usage-limit" }]);
});

test.concurrent("the turn limit and the budget end a run, and its work is kept off the branch", async ({
  createRig,
}) => {
  const rig = await createRig({ profile: { maxTurns: 1 } });
  rig.startRunner();
  const limited = await rig.ended(await rig.assign([write("half.txt", "half\n"), bash("true")]));
  expect(limited).toMatchObject({ state: "permanent", reason: "turn-limit", change: null });
  expect(await rig.origin("show", `refs/signalbox/1/${limited.id}:half.txt`)).toBe("half");

  await rig.api.updatePolicy({ slug: rig.slug, runBudgetUsd: 0.001 });
  const spent = await rig.ended(await rig.assign([bash("true"), bash("true")]));
  expect(spent).toMatchObject({ state: "permanent", reason: "run-budget" });
  expect(spent.costUsd).toBeGreaterThan(0.001);
});

test.concurrent("a hung agent is stopped", async ({ createRig }) => {
  const rig = await createRig({ profile: { silenceLimitSeconds: 2 } });
  rig.startRunner();
  expect(await rig.ended(await rig.assign([hang]))).toMatchObject({ state: "retryable", reason: "silent" });

  await rig.api.updateMember({
    slug: rig.slug,
    name: "programmer",
    profile: { silenceLimitSeconds: 600, timeLimitSeconds: 2 },
  });
  rig.model.script("Busy", [], bash("sleep 0.2"));
  expect(await rig.ended(await rig.assign([], { title: "Busy" }))).toMatchObject({ reason: "time-limit" });
});

test.concurrent.for([true, false])(
  "no agent process outlives its run (sandbox: %s)",
  async (sandbox, { createRig }) => {
    const rig = await createRig({ sandbox });
    const runner = await rig.spawnRunner();
    /** One command in the foreground, and a daemon in a session of its own. */
    async function startChildren(foreground = (command: string) => command) {
      const [daemon, waited] = [sleeper(), sleeper()];
      const detach = `node -e 'require("child_process").spawn("sleep", ["${daemon.command.slice(6)}"], { detached: true, stdio: "ignore" }).unref()'`;
      const id = await rig.assign([bash(`${detach}; ${foreground(waited.command)}`), report("Done.")]);
      await until(async () => (await daemon.isRunning()) && (await waited.isRunning()));
      return { id, gone: async () => !(await daemon.isRunning()) && !(await waited.isRunning()) };
    }

    const stopped = await startChildren();
    await rig.api.stopJob({ slug: rig.slug, id: (await rig.runs(stopped.id))[0].jobId });
    await until(stopped.gone);

    const finished = await startChildren(
      (command) => `nohup ${command} >/dev/null 2>&1 & until [ -e ${rig.dir}/go ]; do sleep 0.1; done`,
    );
    await rig.addCommand("../go", "");
    expect(await rig.ended(finished.id)).toMatchObject({ state: "succeeded", sandboxed: sandbox });
    expect(await finished.gone()).toBe(true);

    const orphaned = await startChildren();
    await runner.kill();
    await until(orphaned.gone);
  },
);

test.concurrent("no agent process outlives its run (time-out, and setup's children)", async ({ createRig }) => {
  const [fromSetup, fromAgent] = [sleeper(), sleeper()];
  const rig = await createRig({
    sandbox: false,
    config: { setup: `${fromSetup.command} &` },
    profile: { timeLimitSeconds: 10 },
  });
  rig.startRunner();
  const id = await rig.assign([bash(`trap '' TERM; ${fromAgent.command}`)]);

  const run = await rig.ended(id);
  expect(run.reason).toBe("time-limit");
  expect((await rig.log(run.id)).map(({ tool }) => tool)).toContain("Bash");
  expect([await fromSetup.isRunning(), await fromAgent.isRunning()]).toEqual([false, false]);
  const [runner] = (await rig.api.listRunners({ slug: rig.slug })).items;
  expect(runner.details?.sandbox).toEqual({ on: false, detail: expect.stringContaining("not permitted") });
});
