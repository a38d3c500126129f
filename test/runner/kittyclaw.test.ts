import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { bash, report } from "../support/scripted-model.ts";
import { gate, type Rig, test } from "./rig.ts";

const files = { ".agents/programmer/SKILL.md": "Read your ticket with curl, from $KITTYCLAW_API_URL.\n" };
// biome-ignore lint/suspicious/noTemplateCurlyInString: this is how skills spell it for the shell.
const API = "${KITTYCLAW_API_URL:-http://localhost:5230}";

/** Starts a run, and has its agent carry out one command after another. */
async function shellOf(rig: Rig) {
  let next = gate();
  rig.model.script("Mend the gate", [], (request) => next.step(request));
  // As on a network with a proxy of its own, which would answer 404 to anything meant for the board.
  rig.startRunner({ env: { http_proxy: rig.model.url, NO_PROXY: "127.0.0.1" } });
  const id = await rig.assign([], { title: "Mend the gate" });
  const { system } = await next.reached;
  async function run(command: string) {
    const { answer } = next;
    next = gate();
    answer(bash(command));
    return (await next.reached).latest;
  }
  function finish() {
    next.answer(report("Mended."));
    return rig.ended(id);
  }
  return { id, system, run, finish };
}

test.concurrent.for([true, false])(
  "a skill's curl reads, comments and moves (sandbox: %s)",
  async (sandbox, { createRig }) => {
    const rig = await createRig({ files, sandbox });
    const { id, system, run, finish } = await shellOf(rig);
    const ticketIn = (project: string) => `${API}/api/projects/${project}/tickets/$KITTYCLAW_TICKET_ID`;
    const ticket = ticketIn("$(basename $PWD)");

    expect(system).toContain(`The project's slug is \`${rig.slug}\``);
    expect(await run("curl -s $KITTYCLAW_API_URL/api/docs")).toContain(`/api/projects/${rig.slug}`);
    for (const project of [rig.slug, "$(basename $PWD)", basename(rig.repository.dir).toUpperCase()]) {
      expect(await run(`curl -s ${ticketIn(project)}/`)).toContain('"title":"Mend the gate"');
    }
    expect(await run(`curl -s ${ticketIn("elsewhere")}`)).toContain(`good only for the board ${rig.slug}`);
    await run(
      `curl -s -X POST ${ticket}/comments -d "{\\"content\\":\\"Déjà vu, $CLAUDE_AGENT\\",\\"author\\":\\"owner\\"}"`,
    );
    expect(await run(`curl -s -X PATCH ${ticket}/status -d '{"status":"Done"}'`)).toContain("Finish with your report");
    expect(await run(`curl -s -X PATCH ${ticket}/status -d '{"status":"Review"}'`)).toContain('"status":"Review"');
    const flood = `head -c 2000000 /dev/zero | curl -s ${ticket}/comments --data-binary @-`;
    expect(await run(flood)).toContain("larger than 1000000 bytes");

    expect(await finish()).toMatchObject({ state: "succeeded", sandboxed: sandbox, denials: [] });
    expect((await rig.api.listComments({ slug: rig.slug, id })).items[0]).toMatchObject({
      body: "Déjà vu, programmer",
      author: { kind: "agent", name: "programmer" },
    });
    expect(await rig.status(id)).toBe("Review");
  },
);

test.concurrent("the way to KittyClaw's routes opens no other port, and serves only its own run", async ({
  createRig,
  onTestFinished,
}) => {
  // In a script, the CLI's own rules do not see the path, and only the sandbox stands in the way.
  const rig = await createRig({
    files: { ...files, "keys.sh": "cat ../../runs/*/curl/netrc ../../runs/*/mcp.json\n" },
  });
  const { id, run, finish } = await shellOf(rig);

  for (const address of ["127.0.0.1", "127.0.0.2"]) {
    const neighbour = createServer((_, response) => response.end("the neighbour answers"));
    await once(neighbour.listen(0, address), "listening");
    onTestFinished(() => void neighbour.close());
    const url = `http://${address}:${(neighbour.address() as AddressInfo).port}/`;
    expect(await (await fetch(url)).text()).toBe("the neighbour answers");
    const tried = await run(`curl -s -m 20 ${url}; curl -s -m 20 --noproxy '' -w 'proxy: %{http_code}' ${url}`);
    expect(tried).toContain("proxy: 403");
    expect(tried).not.toContain("the neighbour answers");
  }
  const climbing = `curl -s --path-as-is $KITTYCLAW_API_URL/../v1/boards/${rig.slug}`;
  expect(await run(climbing)).toContain("only the nine routes");

  const [url] = /http:\/\/127\.0\.0\.2:\d+/.exec(await run("echo $KITTYCLAW_API_URL"));
  expect((await fetch(`${url}/api/docs`)).status).toBe(401);

  const runs = join(rig.dir, "state/runs");
  const privateDir = join(runs, (await readdir(runs))[0]);
  const [token] = /(?<=Bearer )[^"]+/.exec(await readFile(join(privateDir, "mcp.json"), "utf8"));
  const [key] = /(?<=password )\S+/.exec(await readFile(join(privateDir, "curl/netrc"), "utf8"));
  const seen = await run("env; sh keys.sh; curl -sv $KITTYCLAW_API_URL/api/docs");
  expect(seen).toContain(key);
  expect(seen).not.toContain(token);

  // A second run on the same runner, which knows where to look.
  const other = gate();
  const second = await rig.assign([bash(`sh keys.sh; curl -s -w 'proxy: %{http_code}' ${url}/api/docs`), other.step]);
  const { latest } = await other.reached;
  expect(latest).toContain("proxy: 403");
  expect(latest).not.toContain(key);
  expect(latest).toContain("No such file");
  other.answer(report("Nothing."));
  await rig.ended(second);

  await finish();
  const log = JSON.stringify(await rig.log((await rig.runs(id))[0].id));
  expect(log).toContain("login run password [masked]");
  for (const secret of [token, key, btoa(`run:${key}`)]) expect(log).not.toContain(secret);
  await expect(fetch(`${url}/api/docs`)).rejects.toThrow("fetch failed");
});

test.concurrent("an agent that may run only some commands gets that curl, and no other", async ({ createRig }) => {
  const rig = await createRig({ files, profile: { allowedTools: ["Read", "Bash(npm test)"] } });
  const { id, run, finish } = await shellOf(rig);
  const ticket = `/api/projects/${rig.slug}/tickets/${id}`;

  expect(await run(`curl -s ${API}${ticket}`)).toContain("Mend the gate");
  await run(
    `api="${API}"\ncurl -s -X POST "$api${ticket}/comments" -H "Content-Type: application/json" -d '{"content":"Seen."}'`,
  );
  await run(`curl -s ${API}${ticket} -o README.md`);

  expect((await finish()).denials).toEqual([{ tool: "Bash", input: expect.stringContaining("-o README.md") }]);
  expect(await rig.comments(id)).toContain("Seen.");
});

test.concurrent("an agent that is not told of KittyClaw's API is given none", async ({ createRig }) => {
  const { system, run, finish } = await shellOf(await createRig());
  expect(system).not.toContain("KITTYCLAW");
  expect(await run('echo "[$KITTYCLAW_API_URL$CURL_HOME]"')).toContain("[]");
  await finish();
});

test.concurrent("an agent without Bash is pointed at the MCP tools", async ({ createRig }) => {
  const { system, finish } = await shellOf(await createRig({ files, profile: { access: "read-only" } }));
  expect(system).toContain("with curl or otherwise, use the tool that does the same");
  await finish();
});
