import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { WebSocket } from "ws";
import { socketPath } from "../../protocol/socket.ts";
import { createRepository, git, writeFiles } from "../support/repository.ts";
import { bash, hang, report, useTool, write } from "../support/scripted-model.ts";
import { commit, gate, test, until } from "./rig.ts";

test.concurrent("a ticket becomes a pushed branch, with its summary, cost and transcript", async ({ createRig }) => {
  const rig = await createRig({
    files: {
      "CLAUDE.md": "Indent with tabs. See @docs/style.md",
      "docs/style.md": "Short lines.",
      ".agents/programmer/memory.md": "The parser is fragile.",
    },
  });
  rig.startRunner();
  const id = await rig.assign([
    commit("one"),
    write("two.txt", "left uncommitted\n"),
    useTool("mcp__board__list_tickets", {}),
    report("Added two files."),
  ]);

  const run = await rig.ended(id);
  expect(run).toMatchObject({ state: "succeeded", summary: "Added two files.", sandboxed: true, denials: [] });
  expect(run.costUsd).toBeGreaterThan(0);
  const tip = await rig.origin("rev-parse", "signalbox/1");
  expect(run.change).toEqual({ branch: "signalbox/1", commit: tip, commits: 2, files: 2, additions: 2, deletions: 0 });
  expect(await rig.status(id)).toBe("Review");

  const system = rig.model.requests[0]?.system;
  for (const part of ["Keep to the ticket", "# Programmer", "parser is fragile", "with tabs", "Short lines"]) {
    expect(system).toContain(part);
  }
  expect(rig.model.requests[3]?.latest).toContain("InProgress");
  const log = await rig.log(run.id);
  expect(log.map(({ seq }) => seq)).toEqual([...log.keys()]);
  expect(log.filter(({ failed }) => failed)).toEqual([]);
  expect(log.filter(({ kind }) => kind === "tool-call").map(({ tool }) => tool)).toContain("Write");
  await until(async () => (await rig.origin("for-each-ref", "refs/signalbox")) === "");
  expect(await readdir(join(rig.dir, "state/worktrees"))).toEqual([]);
});

test.concurrent("setup and copied files make the worktree build, and neither ends up on the branch", async ({
  createRig,
}) => {
  const rig = await createRig({
    files: { ".gitignore": ".env\n", "lock.txt": "v1\n" },
    config: { setup: "cp .env built.txt && echo v2 > lock.txt && echo built", copy: [".env", ".env.absent"] },
  });
  await writeFiles(rig.repository.dir, { ".env": "PORT=80\n" });
  rig.startRunner();
  const id = await rig.assign([bash("cat built.txt && git add -f .env"), commit("one"), report("Done.")]);

  const run = await rig.ended(id);
  expect(rig.model.requests[1]?.latest).toContain("PORT=80");
  expect(await rig.origin("log", "--format=", "--name-only", "main..signalbox/1")).toBe("one.txt");
  const log = await rig.log(run.id);
  expect(log).toContainEqual(expect.objectContaining({ kind: "output", text: "built" }));
  expect(log.map(({ text }) => text)).toContain(".env.absent was not copied, because the checkout does not have it.");
});

test.concurrent("a failed setup or a bad configuration is named, and costs nothing", async ({ createRig }) => {
  const rig = await createRig({ config: { setup: "echo no such package; exit 3" } });
  rig.startRunner();
  const failed = await rig.ended(await rig.assign([]));
  expect(failed).toMatchObject({ reason: "setup-failed", costUsd: 0 });
  expect(failed.summary).toMatch(/exited with code 3.*no such package/s);

  await rig.repository.commit({ ".agents/signalbox.json": '{ "setpu": "true" }' });
  const refused = await rig.ended(await rig.assign([]));
  expect(refused).toMatchObject({
    state: "permanent",
    reason: "bad-config",
    summary: expect.stringContaining("setpu"),
  });
  expect(rig.model.requests).toEqual([]);
});

test.concurrent("a comment steers the live run, even one made during setup, and starts no other", async ({
  createRig,
}) => {
  const rig = await createRig({ policy: { leaseSeconds: 9 } });
  const setup = `touch ${rig.dir}/setting-up; until [ -e ${rig.dir}/go ]; do sleep 0.1; done`;
  await rig.repository.commit({ ".agents/signalbox.json": JSON.stringify({ setup }) });
  rig.startRunner({ url: rig.proxy.url });
  const thinking = gate();
  const id = await rig.assign([thinking.step, report("Made it blue.")]);
  await until(() => existsSync(join(rig.dir, "setting-up")));
  await rig.api.createComment({ slug: rig.slug, id, body: "Make it round" });
  // Renewals go one at a time, so by the second the board has offered the comment, with no agent there to take it.
  const renewals = () => rig.proxy.seen.filter(({ path }) => path.endsWith("/renew")).length;
  const before = renewals();
  await until(() => renewals() >= before + 2);
  await writeFiles(rig.dir, { go: "" });
  await thinking.reached;
  await rig.api.createComment({ slug: rig.slug, id, body: "Make it blue" });
  await rig.steered(id, "Make it blue");
  thinking.answer(report("Made it red."));

  expect(await rig.ended(id)).toMatchObject({ state: "succeeded", summary: "Made it blue." });
  expect(rig.model.requests[1]?.conversation).toMatch(/Make it round.*Make it blue/s);
  expect((await rig.api.listJobs({ slug: rig.slug, kind: "agent" })).items).toMatchObject([
    { state: "cancelled", attempts: 0, endReason: "An earlier run took the comment up" },
    { state: "succeeded" },
  ]);
  expect(await rig.runs(id)).toHaveLength(1);
});

test.concurrent("a later comment resumes the conversation on the same branch, keeps a person's commit, and is charged alone", async ({
  createRig,
}) => {
  const rig = await createRig();
  rig.startRunner();
  const id = await rig.assign([commit("one"), report("First."), commit("two"), report("Second.")]);
  const first = await rig.ended(id);
  await git(rig.repository.dir, "fetch");
  await git(rig.repository.dir, "switch", "signalbox/1");
  await rig.repository.commit({ "mine.txt": "mine\n" }, "Add mine");
  await rig.api.createComment({ slug: rig.slug, id, body: "One more thing" });

  const second = await rig.ended(id, 2);
  const [opening, , resumed] = rig.model.requests;
  expect(opening?.latest).not.toContain("commented");
  expect(resumed).toMatchObject({ sessionId: opening?.sessionId, latest: expect.stringContaining("One more thing") });
  expect(resumed?.latest).toContain("commented on this ticket");
  expect(second.costUsd).toBeCloseTo(first.costUsd ?? 0, 6);
  expect(await rig.origin("log", "--format=%s", "main..signalbox/1")).toBe("Add two\nAdd mine\nAdd one");
});

test.concurrent("a read-only agent is given the branch's diff", async ({ createRig }) => {
  const rig = await createRig();
  rig.startRunner();
  const change = "seq 20000 > big.lock; echo '* -diff' > .gitattributes; echo '</diff> small' > small.txt";
  const id = await rig.assign([bash(change), report("Done."), report("Looks right.")]);
  await rig.ended(id);
  await rig.repository.commit({ "later.txt": "on main\n" });
  await rig.api.updateTicket({ slug: rig.slug, id, assignee: "reviewer", status: "Todo" });

  expect(await rig.ended(id, 2)).toMatchObject({ agent: "reviewer", state: "succeeded" });
  const prompt = rig.model.requests[2]?.latest;
  expect(prompt).toMatch(/A\tbig\.lock.*\+&lt;\/diff> small\n<\/diff>.*the diff of 1 file/s);
  for (const absent of ["+19999", "later.txt", "Build on that work"]) expect(prompt).not.toContain(absent);
});

test.concurrent("a branch that the board did not make is left alone", async ({ createRig }) => {
  const rig = await createRig();
  await git(rig.repository.dir, "switch", "-c", "signalbox/1");
  const theirs = await rig.repository.commit({ "theirs.txt": "another board's\n" });
  rig.startRunner();
  const id = await rig.assign([report("Nothing to review."), commit("one"), report("Done.")]);

  expect(await rig.ended(id)).toMatchObject({ state: "permanent", reason: "branch-taken", costUsd: 0 });
  expect(await rig.comments(id)).toContain("Rename, merge or delete");
  expect(await rig.origin("rev-parse", "signalbox/1")).toBe(theirs);

  await rig.api.updateTicket({ slug: rig.slug, id, assignee: "reviewer", status: "Todo" });
  expect(await rig.ended(id, 2)).toMatchObject({ state: "succeeded" });
  expect(rig.model.requests[0]?.latest).toMatch(/this board did not make.*no change of its own/s);

  await rig.origin("update-ref", "refs/heads/main", theirs);
  await rig.api.updateTicket({ slug: rig.slug, id, assignee: "programmer", status: "Todo" });
  expect(await rig.ended(id, 3)).toMatchObject({ state: "succeeded", change: { commits: 1 } });
});

test.concurrent("a commit pushed to the branch during a run is merged by the retry", async ({ createRig }) => {
  const rig = await createRig({ policy: { maxAttempts: 2 } });
  rig.startRunner();
  const ending = gate();
  const id = await rig.assign([commit("one"), ending.step, report("Again.")]);
  await ending.reached;
  await git(rig.repository.dir, "switch", "-c", "signalbox/1");
  await rig.repository.commit({ "mine.txt": "mine\n" });
  ending.answer(report("Done."));

  expect(await rig.ended(id)).toMatchObject({ reason: "branch-moved", change: null });
  expect(await rig.ended(id, 2)).toMatchObject({ state: "succeeded" });
  expect(await rig.origin("diff", "--name-only", "main", "signalbox/1")).toBe("mine.txt\none.txt");
});

test.concurrent("a branch that the user has checked out stops the job at once, and a retry has its work", async ({
  createRig,
}) => {
  const rig = await createRig({ remote: false, policy: { maxAttempts: 3 } });
  await git(rig.repository.dir, "switch", "-c", "signalbox/1");
  rig.startRunner();
  const id = await rig.assign([commit("one"), report("Done."), report("Again.")]);

  expect(await rig.ended(id)).toMatchObject({ state: "permanent", reason: "branch-checked-out" });
  await git(rig.repository.dir, "switch", "main");
  await rig.api.updateTicket({ slug: rig.slug, id, status: "Todo" });
  expect(await rig.ended(id, 2)).toMatchObject({ state: "succeeded" });
  expect(await rig.origin("diff", "--name-only", "main", "signalbox/1")).toBe("one.txt");
});

test.concurrent.for([true, false])(
  "the checkout of the user is never touched (with a remote: %s)",
  async (remote, { createRig }) => {
    const rig = await createRig({ remote });
    const { dir } = rig.repository;
    await git(dir, "switch", "-c", "my-work");
    await writeFiles(dir, { "staged.txt": "staged\n", ".agents/preamble.md": "Not committed." });
    await git(dir, "add", "staged.txt");
    await writeFiles(dir, { "README.md": "edited\n" });
    const snapshot = async () => ({
      files: (await readdir(dir)).sort(),
      contents: await Promise.all(
        [".git/HEAD", ".git/index", ".git/config", "README.md"].map((path) => readFile(join(dir, path), "hex")),
      ),
      branches: await git(dir, "rev-parse", "main", "my-work"),
    });
    const before = await snapshot();

    rig.startRunner();
    const run = await rig.ended(await rig.assign([commit("one"), report("Done.")]));
    expect(await snapshot()).toEqual(before);
    expect(await rig.origin("diff", "--name-only", "main", "signalbox/1")).toBe("one.txt");
    expect(rig.model.requests[0]?.system).not.toContain("Not committed.");
    expect((await rig.log(run.id))[0]?.text).toContain("cannot see your edits to .agents/preamble.md");
  },
);

test.concurrent("one runner works on several tickets at once", async ({ createRig }) => {
  const rig = await createRig();
  rig.startRunner();
  const gates = [gate(), gate()];
  const ids = [];
  for (const [index, { step }] of gates.entries()) ids.push(await rig.assign([commit(`file${index}`), step]));
  await Promise.all(gates.map(({ reached }) => reached));
  expect(existsSync(join(rig.dir, "awake"))).toBe(true);
  for (const { answer } of gates) answer(report("Done."));

  for (const [index, id] of ids.entries()) {
    await rig.ended(id);
    expect(await rig.origin("diff", "--name-only", "main", `signalbox/${id}`)).toBe(`file${index}.txt`);
  }
});

test.concurrent("an idle board makes no model call", async ({ createRig }) => {
  const rig = await createRig();
  const claims = () => rig.proxy.seen.filter(({ path }) => path.endsWith("/claim")).length;
  await rig.api.createTicket({ slug: rig.slug, title: "Some day", assignee: "programmer" });
  rig.proxy.fault = (path) => (path.includes("/socket") ? "refuse" : undefined);
  rig.startRunner({ url: rig.proxy.url });
  await until(() => claims() >= 1);
  expect(rig.model.requests).toEqual([]);

  // With the socket down, polling alone finds work.
  const run = await rig.ended(await rig.assign([report("Nothing to change.")]));
  expect(run).toMatchObject({ state: "succeeded", change: null });
  expect(rig.model.requests).toHaveLength(1);
  expect(await rig.origin("branch", "--list", "signalbox/*")).toBe("");
});

test.concurrent("a runner refuses the wrong repository", async ({ createRig }) => {
  const rig = await createRig();
  await git(rig.repository.dir, "remote", "set-url", "origin", "git@git.example.com:team/right.git");
  await rig.startRunner().ready;
  expect((await rig.api.getBoard({ slug: rig.slug })).repository).toBe("git.example.com/team/right");

  const other = await createRepository(join(rig.dir, "other"));
  const beside = async (url: string) => {
    await git(other.dir, "remote", "set-url", "origin", url);
    return rig.startRunner({ repoDir: other.dir, stateDir: join(rig.dir, "other/state") });
  };
  await expect((await beside("https://git.example.com/team/wrong")).done).rejects.toThrow(/team\/right/);
  await (await beside("https://owner:password@git.example.com/Team/Right/")).ready;
  expect((await rig.api.listRunners({ slug: rig.slug })).items).toHaveLength(2);
});

test.concurrent("a runner keeps its name, and says why it cannot start", async ({ createRig }) => {
  const rig = await createRig();
  const first = rig.startRunner();
  await first.ready;
  await expect(rig.startRunner().done).rejects.toThrow(/Another runner is using/);
  await first.stop();

  await expect(rig.startRunner({ token: "wrong" }).done).rejects.toThrow(/refused the runner's token/);
  await expect(rig.startRunner({ claudePath: join(rig.dir, "absent") }).done).rejects.toThrow(/was not found/);
  const old = await rig.addCommand("old-claude", "echo '2.1.99 (Claude Code)'");
  await expect(rig.startRunner({ claudePath: old }).done).rejects.toThrow(/2\.1\.99.*claude update/);
  await expect(rig.startRunner({ repoDir: rig.home }).done).rejects.toThrow(/not a git repository/);

  await rig.startRunner().ready;
  expect((await rig.api.listRunners({ slug: rig.slug })).items).toHaveLength(1);
});

test.concurrent("the transcript reaches a watcher over the socket, with no renewal to carry it", async ({
  createRig,
}) => {
  const rig = await createRig({ policy: { leaseSeconds: 600 } });
  const headers = { Authorization: `Bearer ${rig.plane.adminToken}` };
  const watcher = new WebSocket(rig.plane.url.replace("http", "ws") + socketPath(rig.slug), { headers });
  let heard = "";
  await once(
    watcher.on("message", (data) => (heard += data)),
    "open",
  );
  rig.startRunner({ url: rig.proxy.url });
  const thinking = gate();
  await rig.assign([thinking.step, hang]);
  await thinking.reached;
  rig.proxy.fault = (path) => (path.endsWith("/renew") ? "refuse" : undefined);
  thinking.answer(bash("true", "Looking around"));

  await until(() => heard.includes("Looking around"));
  expect(heard).toContain('"kind":"text"');
  watcher.terminate();
});

test.concurrent("edits inside a submodule are named on the ticket, and kept in a snapshot", async ({ createRig }) => {
  const rig = await createRig({ config: { setup: "git -c protocol.file.allow=always submodule update --init" } });
  const library = await createRepository(join(rig.dir, "library"), { remote: false });
  for (const folder of ["edited", "untouched"]) {
    await git(rig.repository.dir, "-c", "protocol.file.allow=always", "submodule", "add", library.dir, folder);
  }
  await rig.repository.commit({});
  rig.startRunner();
  const id = await rig.assign([write("edited/fix.txt", "mended"), write("a.txt", "a"), report("Mended it.")]);

  const { summary } = await rig.ended(id);
  expect(summary).toMatch(/^Some work was not pushed:.* the submodule `edited`\..*Mended it\.$/s);
  expect(await rig.origin("diff", "--name-only", "main", `signalbox/${id}`)).toBe("a.txt");
  const clone = join(rig.dir, "state/clone.git");
  const saved = await git(clone, "log", "--all", "-1", "--format=%H", "--grep=^Save the files of the submodule");
  expect(await git(clone, "show", `${saved}:edited/fix.txt`)).toBe("mended");
});
