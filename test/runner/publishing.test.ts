import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { runNamedCommand } from "../../runner/host/named-command.ts";
import { createSecrets } from "../../runner/secrets.ts";
import { writeFiles } from "../support/repository.ts";
import { bash, report, useTool } from "../support/scripted-model.ts";
import { cloned } from "./cloned.ts";
import { gate, type Rig, test, until } from "./rig.ts";

const KEY = "the-account's-own-key";
const KEYS_FILE = ".config/signalbox/queues/social.env";

async function approveAndWait({ api }: Rig, { id, digest }) {
  await api.decidePublication({ id, digest, decision: "approved" });
  return until(async () => {
    const item = await api.getPublication({ id });
    return !["approved", "sending"].includes(item.state) && item;
  });
}

test("an agent's item goes out unchanged by a command, whose key the agent cannot read", async ({ createRig }) => {
  const rig = await createRig({
    config: { commands: { post: "sh .agents/post.sh" } },
    files: {
      "look.sh": `env; cat ~/open.txt ~/${KEYS_FILE}`,
      ".agents/post.sh": `echo "using $SOCIAL_KEY"; node -p 'JSON.stringify(process.env)' >> ~/posted`,
    },
  });
  const { api, slug, home } = rig;
  await writeFiles(home, {
    [KEYS_FILE]: `\uFEFF# The shop's account\r\n\r\nSOCIAL_KEY="${KEY}"\r\n`,
    "open.txt": "anyone-may-read",
  });
  await api.createQueue({ name: "social", destination: { type: "command", board: slug, command: "post" } });
  rig.startRunner();

  const content = `-n "; touch ~/broken; $(touch ~/broken) \`touch ~/broken\` ' \\ %s $HOME 🔥\n\n`;
  const last = gate();
  await rig.assign([
    useTool("mcp__board__list_publishing_queues", {}),
    useTool("mcp__board__submit_publication", { queue: "social", content }),
    // From a script, so that it is the sandbox which is put to the test, and not the rule on reading.
    bash("sh look.sh"),
    useTool("Read", { file_path: join(home, KEYS_FILE) }),
    last.step,
  ]);
  const { conversation, tools } = await last.reached;
  expect(conversation).toContain("anyone-may-read");
  expect(conversation).not.toContain(KEY);
  expect(tools.filter((tool) => /publi|queue/.test(tool)).sort()).toEqual(
    ["list_publications", "list_publishing_queues", "submit_publication"].map((tool) => `mcp__board__${tool}`),
  );
  last.answer(report("Submitted."));
  expect(existsSync(join(home, "posted"))).toBe(false);

  const { state, job } = await approveAndWait(rig, (await api.listPublications({ board: slug })).items[0]);
  expect(state).toBe("published");
  const env = JSON.parse(await readFile(join(home, "posted"), "utf8"));
  expect(env).toMatchObject({ SIGNALBOX_PUBLICATION_CONTENT: content, SOCIAL_KEY: KEY });
  expect(existsSync(join(home, "broken"))).toBe(false);
  const log = await rig.log((await api.getJob({ slug, id: job.id })).lastRunId);
  expect(log).toContainEqual(expect.objectContaining({ kind: "output", text: "using [masked]" }));
});

test("a command that fails may have published, and one that does not exist has not", async ({ createRig }) => {
  const rig = await createRig({
    config: { commands: { flaky: "echo ran >> ~/runs; exit 7" } },
    policy: { maxAttempts: 3 },
  });
  const { api, slug } = rig;
  rig.startRunner();
  async function releaseBy(command: string) {
    await api.createQueue({ name: command, destination: { type: "command", board: slug, command } });
    return approveAndWait(rig, await api.submitPublication({ slug, queue: command, content: "Hello" }));
  }
  expect(await releaseBy("flaky")).toMatchObject({ state: "unknown", error: "`flaky` exited with code 7" });
  expect(await releaseBy("missing")).toMatchObject({ state: "failed", error: expect.stringContaining("no command") });
  expect(await readFile(join(rig.home, "runs"), "utf8")).toBe("ran\n");
});

test("a command whose time has passed since the claim is not started", async () => {
  const { dir, clone, base } = await cloned({
    ".agents/signalbox.json": '{ "commands": { "post": "touch ~/posted" } }',
  });
  const order = { command: "post", env: {}, timeLimitSeconds: 10, startBy: Date.now() };
  await expect(runNamedCommand(clone, base, order, { secrets: createSecrets({}) })).rejects.toMatchObject({
    reason: "too-late",
  });
  expect(existsSync(join(dir, "posted"))).toBe(false);
});
