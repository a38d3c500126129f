import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, readFile, rename } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { apiError, report, useTool } from "../support/scripted-model.ts";
import { gate, type Rig, test, until } from "./rig.ts";

/** Channels belong to the workspace, so each test has its own for as long as it runs, and they take turns. */
async function addChannel({ api, slug }: Rig, onTestFinished, fields: object) {
  const { id } = await api.createChannel({ name: slug, ...fields });
  onTestFinished(() => api.deleteChannel({ id }).then(() => {}));
  return id;
}

async function tryChannel({ api }: Rig, id: number) {
  const sent = await api.testChannel({ id });
  return until(async () => {
    const delivery = await api.getDelivery({ id: sent.id });
    return delivery.state !== "pending" && delivery;
  });
}

const readIfThere = async (path: string) => existsSync(path) && readFile(path, "utf8");

test("a warning goes to an agent before a person, who hears with its diagnosis", async ({
  createRig,
  onTestFinished,
}) => {
  const rig = await createRig({ triage: true });
  const { api, slug, model } = rig;
  const heard = [];
  const receiver = createServer(async (request, response) => {
    heard.push(await json(request));
    response.end();
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void receiver.close());
  await addChannel(rig, onTestFinished, { type: "webhook", url: `http://127.0.0.1:${receiver.address().port}/` });

  const last = gate();
  const diagnosis = "The prompt is too large for the rate limit. Repair: #3.";
  model.script("Triage: Ticket #1", [
    ({ latest }) => useTool("mcp__board__get_alert", { id: Number(/\[alert (\d+)]/.exec(latest)[1]) }),
    useTool("mcp__board__list_monitors", {}),
    useTool("mcp__board__list_runs", { ticketId: 1 }),
    ({ latest }) => useTool("mcp__board__get_run_log", { id: /"id":"([^"]+)"/.exec(latest)[1] }),
    useTool("mcp__board__create_ticket", { title: "Shorten the preamble" }),
    last.step,
  ]);
  rig.startRunner();
  await rig.assign([apiError(429, "rate_limit_error", "Too many tokens this minute")]);

  const { system, tools, body } = await last.reached;
  expect(system).toContain("# Triage");
  const named = system.slice(system.indexOf("# Triage")).match(/(?<=`)[a-z]+_[a-z_]+(?=`)/g);
  expect(tools).toEqual(expect.arrayContaining(named.map((tool) => `mcp__board__${tool}`)));
  expect(tools.filter((tool) => ["Bash", "Edit", "Write"].includes(tool))).toEqual([]);
  const results = body.messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result");
  expect(results.filter(({ is_error }) => is_error)).toEqual([]);
  expect(JSON.stringify(results[3])).toContain("Too many tokens this minute");
  expect(heard).toEqual([]);

  last.answer(report(diagnosis));
  await until(() => heard.length > 0);
  expect(heard).toMatchObject([{ kind: "firing", severity: "warning", body: expect.stringContaining(diagnosis) }]);
  expect(await api.getTicket({ slug, id: 3 })).toMatchObject({ status: "Backlog", createdBy: { name: "triage" } });
});

test("a command is given hostile text unchanged, while agents and automations' commands take every slot", async ({
  createRig,
  onTestFinished,
}) => {
  const rig = await createRig({
    config: { commands: { text: "sh tools/text.sh", slow: "sleep 100" }, copy: [".env"] },
    files: {
      ".gitignore": ".env\n",
      ".env": "PHONE_KEY=a-value-that-stays-here\n",
      "tools/text.sh": `cat .env; node -p 'JSON.stringify(process.env)' > ~/draft && mv ~/draft ~/sent`,
    },
  });
  const { api, slug, home } = rig;
  await addChannel(rig, onTestFinished, { type: "command", board: slug, command: "text" });
  const busy = gate();
  await rig.assign([busy.step]);
  rig.startRunner({ slots: 1 });
  await busy.reached;
  const slow = { trigger: { type: "webhook" }, actions: [{ type: "runCommand", command: "slow" }] };
  const automations = ["a", "b", "c", "d", "e"].map((id) => ({ id, ...slow }));
  await api.putAutomations({ slug, automations });
  for (const { id } of automations) await api.fireAutomation({ slug, id });
  const commandWorktrees = async () =>
    (await readdir(join(rig.dir, "state/worktrees"))).filter((name) => name.includes("command"));
  await until(async () => (await commandWorktrees()).length === 4);

  const title = `-n "; touch ~/broken; $(touch ~/broken) \`touch ~/broken\` ' \\ %s $HOME * 🔥`;
  const body = "first\n\nPATH=/nowhere\n\t$(touch ~/broken) && exit 7";
  const { id } = await api.raiseAlert({ title, body, severity: "critical" });
  await until(async () => (await api.getAlert({ id })).notifiedAt);

  const env = JSON.parse(await readFile(join(home, "sent"), "utf8"));
  expect(env).toMatchObject({
    SIGNALBOX_ALERT_KIND: "firing",
    SIGNALBOX_ALERT_SEVERITY: "critical",
    SIGNALBOX_ALERT_TITLE: expect.stringContaining(title),
    SIGNALBOX_ALERT_BODY: expect.stringContaining(body),
    SIGNALBOX_ALERT_URL: `${rig.plane.url}/alerts/${id}`,
  });
  expect(env).not.toHaveProperty("ANTHROPIC_API_KEY");
  expect(existsSync(join(home, "broken"))).toBe(false);

  const [run] = (await api.listRuns({ slug })).items;
  expect(await rig.log(run.id)).toContainEqual(expect.objectContaining({ kind: "output", text: "PHONE_KEY=[masked]" }));
  expect([(await commandWorktrees()).length, (await api.listJobs({ slug, state: "ready" })).items.length]).toEqual([
    4, 1,
  ]);
  await api.resolveAlert({ id });
});

test("a runner with a bad login delivers the alert about itself", async ({ createRig, onTestFinished }) => {
  const rig = await createRig({ config: { commands: { text: 'echo "$SIGNALBOX_ALERT_TITLE" >> ~/sent' } } });
  await addChannel(rig, onTestFinished, { type: "command", board: rig.slug, command: "text" });
  await rig.assign([apiError(401, "authentication_error", "invalid x-api-key")]);
  rig.startRunner({ name: "attic" });

  expect(await until(() => readIfThere(join(rig.home, "sent")))).toContain("Runner attic is out of service");
});

test("a command that is missing or fails says why, and one that is there works with the remote gone", async ({
  createRig,
  onTestFinished,
}) => {
  const rig = await createRig();
  const id = await addChannel(rig, onTestFinished, { type: "command", board: rig.slug, command: "constructor" });
  const define = (script: string) =>
    rig.repository.commit({ ".agents/signalbox.json": JSON.stringify({ commands: { constructor: script } }) });
  rig.startRunner();

  expect((await tryChannel(rig, id)).lastError).toContain('Add "commands": { "constructor": "<shell command>" }');
  expect((await rig.api.listRuns({ slug: rig.slug })).items.at(-1)).toMatchObject({ state: "permanent" });

  await define("test -e ~/phone || { echo no phone; exit 4; }");
  expect((await tryChannel(rig, id)).lastError).toMatch(/exited with code 4.*no phone/s);

  await rename(rig.repository.origin, join(rig.home, "phone"));
  expect(await tryChannel(rig, id)).toMatchObject({ state: "sent" });
});

test("a runner that can reach neither Signalbox nor its remote runs the outage command once, and again when contact is back", async ({
  createRig,
}) => {
  const say = 'echo "$SIGNALBOX_ALERT_KIND: $SIGNALBOX_ALERT_TITLE" >> ~/said';
  const rig = await createRig({ config: { commands: { say }, outageCommand: "say", outageSeconds: 1 } });
  const { proxy } = rig;
  const said = () => readIfThere(join(rig.home, "said"));
  const first = rig.startRunner();
  await until(() => existsSync(join(rig.dir, "state/clone.git/refs/heads/base")));
  await first.stop();

  await rename(rig.repository.origin, join(rig.dir, "gone"));
  proxy.fault = () => "refuse";
  rig.startRunner({ url: proxy.url });
  await until(said);
  const asked = proxy.seen.length;
  await until(() => proxy.seen.length > asked);
  proxy.fault = () => undefined;
  await until(async () => (await said()).includes("resolved"));

  proxy.fault = () => "refuse";
  proxy.cut();
  await until(async () => (await said()).endsWith("reached\n"));
  const [firing, resolved] = ["firing: Signalbox cannot be reached\n", "resolved: Signalbox answers again\n"];
  expect(await said()).toBe(firing + resolved + firing);
});
