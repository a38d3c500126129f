import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { crew } from "../../protocol/crew.ts";
import { builtInSkill } from "../../runner/agents/built-in.ts";
import { findRepository } from "../../runner/git/repository.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { createRepository, writeFiles } from "../support/repository.ts";
import { type Machine, test } from "./command.ts";

const FILE = ".agents/automations.json";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

/** A repository with a board, and the command as the local admin or with a token. */
async function checkout(machine: Machine, name: string) {
  const { dir } = await createRepository(machine.folder, { remote: false, files: { "README.md": name } });
  const { identity } = await findRepository(dir, machine.env);
  const { slug } = await plane.api.createBoard({ name, repository: identity });
  return {
    dir,
    slug,
    run: (...args: string[]) => machine.signalbox([...args, "--data", plane.dataFolder], { cwd: dir }),
    runWith: (token: string, ...args: string[]) =>
      machine.signalbox(args, { cwd: dir, env: { SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: token } }),
    read: (path: string) => readFile(join(dir, path), "utf8"),
    saved: () => plane.api.getAutomations({ slug }),
  };
}

const failed = (words: string) => ({ exitCode: 1, stderr: expect.stringContaining(words) });
const said = (words: string) => ({ exitCode: 0, stdout: expect.stringContaining(words) });

const handWritten = `\uFEFF{\r
  // Ours.\r
  "Automations": [\r
    { "ID": "notes", "trigger": { "type": "statusChange", "to": "Done" },\r
      "Actions": [{ "type": "runAgent", "agent": "scribe", "env": { "API_KEY": "open-sesame" } }], },\r
  ],\r
}`;

test.concurrent("check names each mistake's line, and only an admin pushes or writes a file", async ({ machine }) => {
  const { dir, slug, run, runWith, read, saved } = await checkout(machine, "Checked");
  const { token } = await plane.api.createToken({ name: "runner", role: "runner", board: slug });
  await writeFiles(dir, { [FILE]: handWritten.replace("Done", "Dome").replace("runAgent", "walkAgent") });
  const mistaken = await runWith(token, "automations", "check");
  expect(mistaken).toMatchObject(failed("2 mistakes"));
  expect(mistaken.stderr).toContain(`${FILE}:4: automations[0].trigger.to: There is no column "Dome"`);
  expect(mistaken.stderr).toContain(`${FILE}:5: automations[0].actions[0].type`);

  await writeFiles(dir, { [FILE]: handWritten });
  expect(await runWith(token, "automations", "check")).toMatchObject(said("would create 1 agent"));
  expect(await runWith(token, "automations", "push")).toMatchObject(failed("Only an admin"));
  expect((await saved()).revision).toBe(1);
  expect((await run("automations", "push")).stdout).toMatch(
    /add +notes\n +remove +dispatch.*\nCreated 1 agent.*scribe/,
  );

  expect(await runWith(token, "automations", "pull", "--force")).toMatchObject(failed("nothing was written"));
  expect(await read(FILE)).toBe(handWritten);
  expect(await runWith(token, "automations", "pull", "-")).toMatchObject(said('"API_KEY": "…"'));

  const other = await plane.api.createBoard({ name: "Other", repository: "example.com/owner/other" });
  const stray = await plane.api.createToken({ name: "other", role: "admin", board: other.slug });
  expect(await runWith(stray.token, "automations", "push")).toMatchObject(failed("is for example.com/owner/other"));
});

test.concurrent("push and pull overwrite nobody's changes unless forced", async ({ machine }) => {
  const { dir, slug, run, read, saved } = await checkout(machine, "Synced");
  async function renameOnBoard(name: string) {
    const [first] = (await saved()).automations;
    await plane.api.putAutomations({ slug, automations: [{ ...first, name }] });
  }
  await writeFiles(dir, { [FILE]: handWritten });
  await renameOnBoard("Before any push");
  expect(await run("automations", "push")).toMatchObject(failed("never pulled"));
  expect(await run("automations", "push", "--force")).toMatchObject(said("Saved 1 automation"));
  expect(await run("automations", "pull")).toMatchObject(said("already says the same"));

  await renameOnBoard("Theirs");
  expect(await run("automations", "push")).toMatchObject(failed("change  notes"));
  expect(await run("automations", "pull")).toMatchObject(failed("has comments"));
  expect([await read(FILE), (await saved()).automations[0]?.name]).toEqual([handWritten, "Theirs"]);
  const forced = await run("automations", "pull", "--force");
  expect(forced.stdout).toContain("Look for secrets");
  expect(await readFile(/kept in (.*)\./.exec(forced.stdout)?.[1] ?? "", "utf8")).toBe(handWritten);

  await renameOnBoard("Theirs again");
  expect(await run("automations", "pull")).toMatchObject(said("Wrote 1 automation"));
  await writeFiles(dir, { [FILE]: (await read(FILE)).replace("Theirs again", "Mine") });
  expect(await run("automations", "pull")).toMatchObject(failed("edits that were not pushed"));
  expect(await run("automations", "push")).toMatchObject({ exitCode: 0 });
  expect((await saved()).automations).toMatchObject([{ name: "Mine", actions: [{ env: { API_KEY: "open-sesame" } }] }]);
});

test.concurrent("agent add makes a recurring owner that is off until asked, and can be run again", async ({
  machine,
}) => {
  const { dir, slug, run, read, saved } = await checkout(machine, "Crewed");
  const { api } = plane;
  const member = async (name: string) => (await api.listMembers({ slug })).items.find((each) => each.name === name);
  const problem = "Keep the links alive";
  const add = (cron: string, ...more: string[]) =>
    run("agent", "add", "links", "--owns", problem, "--every", cron, "--time-zone", "Asia/Tokyo", ...more);
  const skill = ".agents/links/SKILL.md";

  expect(await add("weekly")).toMatchObject(
    failed('--every: Use five fields, such as "30 2 * * 1-5" for 02:30 on weekdays (in'),
  );
  expect([await member("links"), existsSync(join(dir, skill))]).toEqual([undefined, false]);

  const before = (await saved()).automations;
  expect((await add("0 6 * * MON")).stdout).toMatch(/default branch.*It is off.*--enable/s);
  expect((await member("links"))?.profile).toMatchObject({ access: "read-only", canClose: true });
  expect(await read(skill)).toContain(problem);
  const schedule = { id: "links-schedule", trigger: { cron: "0 6 * * MON", timeZone: "Asia/Tokyo" } };
  expect((await saved()).automations).toMatchObject([...before, { ...schedule, enabled: false }]);

  await writeFiles(dir, { [skill]: "Mine" });
  await api.updateMember({ slug, name: "links", profile: { maxTurns: 7 } });
  expect(await add("* * * * *", "--enable")).toMatchObject(failed("another problem or schedule"));
  expect(await add("0 6 * * MON", "--enable", "--access", "scratch")).toMatchObject(said("It is on"));
  const enabled = await saved();
  expect(await add("0 6 * * MON")).toMatchObject(said("Kept the agent"));
  expect(await saved()).toEqual(enabled);
  expect(enabled.automations).toMatchObject([...before, { ...schedule, enabled: true }]);
  expect(await read(skill)).toBe("Mine");
  expect((await member("links"))?.profile).toMatchObject({
    maxTurns: 7,
    allowedTools: ["Read", "Grep", "Glob", "Bash"],
  });

  for (const _ of ["due", "due again"]) await api.fireAutomation({ slug, id: schedule.id });
  expect((await api.listTickets({ slug })).items).toMatchObject([
    { title: problem, assignee: "links", status: "Todo" },
  ]);

  await api.deleteMember({ slug, name: "orchestrator" });
  expect(await run("agent", "add", "Orchestrator")).toMatchObject(said("Added the agent orchestrator"));
  expect(await member("orchestrator")).toMatchObject(crew.orchestrator);
  expect(await read(".agents/orchestrator/SKILL.md")).toBe(builtInSkill("orchestrator"));
  expect(await run("agent", "add", "writer")).toMatchObject(said("To start writer"));
  const [dispatch] = before;
  await api.putAutomations({
    slug,
    automations: [{ ...dispatch, conditions: [{ type: "assignedTo", slugs: ["links"] }] }],
  });
  expect(await run("agent", "add", "writer")).toMatchObject(said("No automation that is on would start writer"));
  expect(await run("agent", "add", "owner")).toMatchObject(failed("is a person"));
});
