import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect } from "vitest";
import { createIssueRig } from "../forges/github/issue-rig.ts";
import { startStandIn } from "../forges/github/stand-in.ts";
import { claudePath } from "../support/claude.ts";
import { type ControlPlane, startControlPlane } from "../support/control-plane.ts";
import { createRepository, git } from "../support/repository.ts";
import { bin, eventually, type Machine, test } from "./command.ts";

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane.stop());

const hostile = "Red \x1b[31m\x1b]0;title\x07\x9b2J\u202e\b\rtext";
const controls = /[^\P{Cc}\n]|\p{Bidi_Control}/u;

function onPlane(machine: Machine, cwd?: string) {
  const env = { SIGNALBOX_URL: plane.url, SIGNALBOX_TOKEN: plane.adminToken };
  const run = (args: string[], input?: string) => machine.signalbox(args, { env, cwd, input });
  const json = async (args: string[], input?: string) => JSON.parse((await run([...args, "--json"], input)).stdout);
  return { env, run, json };
}

test("tickets are filed, edited, moved, read and stopped on the board of the repository", async ({ machine }) => {
  const { api } = plane;
  const { dir } = await createRepository(machine.folder, { remote: false });
  const { slug } = await api.createBoard({ name: "Shop", repository: `root:${await git(dir, "rev-parse", "HEAD")}` });
  const { run, json } = onPlane(machine, dir);
  expect(await json(["board", "create", "The Garden", "--slug", "garden"])).toMatchObject({ name: "The Garden" });

  await writeFile(join(dir, "plan.md"), "\ufeffOne\r\ntwo é\r\n");
  const filed = await json([
    "ticket",
    "create",
    "Fix the basket",
    "-F",
    "plan.md",
    "--label",
    "old",
    "--priority",
    "HIGH",
  ]);
  expect(filed).toMatchObject({
    id: 1,
    description: "One\ntwo é",
    priority: "high",
    url: `${plane.url}/boards/shop/tickets/1`,
  });
  await run(["ticket", "edit", "#1", "--add-label", "bug", "--remove-label", "OLD"]);
  await run(["ticket", "comment", "1", "--note"], `\ufeff${hostile}\nowner (person), now`);
  expect(await json(["ticket", "move", "1", "in progress"])).toMatchObject({ status: "InProgress", labels: ["bug"] });
  await run(["ticket", "assign", "shop/1", "programmer"]);
  expect((await run(["ticket", "retry", "1"])).stdout).toMatch(/^Job \d+ is ready/);

  const shown = (await run(["ticket", "show", "1"])).stdout;
  expect(shown).toMatch(/^#1 Fix the basket\n.*programmer waits.*\n {2}Red text\n {2}owner \(person\), now$/s);
  expect(shown).not.toMatch(controls);
  expect(await json(["ticket", "stop", "1"])).toMatchObject({ state: "cancelled" });
  expect((await run(["board", "show"])).stdout).toMatch(/^Shop\n.*Blocked 1/s);

  await writeFile(join(dir, "latin.txt"), Buffer.from("café", "latin1"));
  const refusals = await Promise.all([
    run(["ticket", "move", "1", "nowhere", "--json"]),
    run(["ticket", "move", "one", "todo", "--json"]),
    run(["ticket", "comment", "1", "-F", "latin.txt", "--json"]),
    run(["ticket", "comment", "1", "--json"], "x".repeat(300_000)),
    onPlane(machine).run(["ticket", "list", "--json"]),
  ]);
  expect(refusals.map(({ exitCode, stdout }) => ({ exitCode, ...JSON.parse(stdout).error }))).toMatchObject([
    { exitCode: 1, status: 422, errors: [{ field: "status" }] },
    { exitCode: 1, type: "urn:signalbox:problem:usage" },
    { exitCode: 1, detail: expect.stringContaining("not text in UTF-8") },
    { exitCode: 1, detail: expect.stringContaining("more than 50000") },
    { exitCode: 1, detail: expect.stringContaining("--board: garden, shop") },
  ]);
  expect(
    (await api.listComments({ slug, id: 1 })).items.filter(({ note, author }) => note && author.kind === "person"),
  ).toHaveLength(1);
});

test("a bulk edit changes all or none, and an undo that leaves a ticket alone exits 1", async ({ machine }) => {
  const { api } = plane;
  const { slug } = await api.createBoard({ name: "Many" });
  for (const title of ["One", "Two", "Three"])
    await api.createTicket({ slug, title, assignee: "owner", labels: ["old"] });
  const { run, json } = onPlane(machine);
  const bulk = (...args: string[]) => ["ticket", "bulk", `${slug}/1`, ...args];
  const tickets = () => Promise.all([1, 2, 3].map((id) => api.getTicket({ slug, id })));
  const before = { status: "Backlog", assignee: "owner", priority: "normal", labels: ["old"] };
  const after = { status: "InProgress", assignee: null, priority: "high", labels: ["new"] };

  const refused = [bulk("9", "--nobody"), bulk("other/2", "--nobody"), bulk("2")];
  expect(await Promise.all(refused.map((args) => run(args)))).toMatchObject(
    ["has no #9", "names many and other", "Say what"].map((why) => ({
      exitCode: 1,
      stderr: expect.stringContaining(why),
    })),
  );

  const edit = "--status in-progress --nobody --priority high --add-label new --remove-label old".split(" ");
  const { stdout } = await run(bulk("#2", ...edit));
  expect(await tickets()).toMatchObject([after, after, before]);
  await api.updateTicket({ slug, id: 2, priority: "low" });
  expect(await run(String(stdout.match(/ticket undo[^`]+/)).split(" "))).toMatchObject({
    exitCode: 1,
    stdout: "Undone on #1.\n#2 was left as it is: you have changed it since.",
  });
  expect(await tickets()).toMatchObject([before, { ...after, priority: "low" }, before]);

  const { changed } = await json(bulk("2", "--priority", "low"));
  expect(changed).toMatchObject([{ ticketId: 1 }]);
  const undone = await run(["ticket", "undo", "--board", slug, "--events", `${changed[0].seq}`, "--json"]);
  expect([undone.exitCode, JSON.parse(undone.stdout)]).toEqual([
    0,
    { outcomes: [{ ticketId: 1, undone: true, note: null }] },
  ]);
});

test("commands that remark on their steps keep stdout for the JSON", async ({ machine }) => {
  const { dir } = await createRepository(machine.folder);
  const { run, json } = onPlane(machine, dir);
  expect(await json(["init", "--yes", "--no-subscription", "--board", "quiet"])).toMatchObject({ board: "quiet" });
  const skipped = ["push", "sandbox", "guard", "login", "worktree"];
  const [doctor, agent, pulled, link, watched] = await Promise.all([
    json(["doctor", "--claude", claudePath, "--skip", ...skipped]),
    json(["agent", "add", "scribe"]),
    json(["automations", "pull"]),
    json(["sign-in"]),
    run(["watch", "backup", "--json", "--", "echo", "--json"]),
  ]);
  expect(doctor).toMatchObject({
    ok: true,
    checks: expect.arrayContaining([expect.objectContaining({ name: "claude", state: "ok" })]),
  });
  expect([agent, pulled, link]).toMatchObject([
    { name: "scribe" },
    { written: true },
    { url: expect.stringContaining("/sign-in#") },
  ]);
  expect([watched.stdout, JSON.parse(watched.stderr)]).toEqual([
    "--json",
    { name: "backup", exitCode: 0, warnings: expect.any(Array) },
  ]);
});

test("a list has all its pages, no colour in a pipe, and a reader may leave early", async ({ machine }) => {
  const { slug } = await plane.api.createBoard({ name: "Long" });
  const title = `${hostile.replace("\r", "")} ${"x".repeat(250)}`;
  for (let n = 0; n < 205; n++) await plane.api.createTicket({ slug, title, priority: "critical" });
  const { run, json, env } = onPlane(machine);
  const list = ["ticket", "list", "--board", slug];

  const { stdout } = await run(list);
  expect(stdout.split("\n")).toHaveLength(206);
  expect(stdout).not.toMatch(controls);
  expect((await json([...list, "--limit", "201"])).items).toHaveLength(201);

  const shell = { env: { ...machine.env, ...env }, extendEnv: false, reject: false };
  const cut = await execa(
    "bash",
    ["-o", "pipefail", "-c", '"$@" | head -n 1', "-", "node", bin, ...list, "--json"],
    shell,
  );
  expect(cut).toMatchObject({ exitCode: 0, stdout: "{", stderr: "" });
});

test("the workflow is switched on and off", async ({ machine }) => {
  const { slug } = await plane.api.createBoard({ name: "Planned" });
  const { run, json } = onPlane(machine);
  expect((await run(["workflow", "on", "--board", slug])).stdout).toMatch(/is on .*Spec +spec-writer +spec /s);
  expect(await json(["workflow", "off", "--board", slug])).toMatchObject({ enabled: false, stages: [{}, {}] });
  expect((await run(["workflow", "show", "--board", slug])).stdout).toBe("The workflow is off on the board planned.");
});

test("GitHub issues are switched on, set up and switched off", async ({ machine }) => {
  const { slug } = await plane.api.createBoard({ name: "Tracked" });
  const { run, json } = onPlane(machine);
  const on = ["issues", "on", "--board", slug, "--allowed", "@Writer, maintainer", "--approval", "Always"];
  expect((await run(on)).stderr).toContain("Connect this board to GitHub first");

  const github = await startStandIn("");
  await plane.api.connectGitHub({ slug, ...github.connection });
  expect((await run(on)).stdout).toMatch(/are on .*claude:work.*writer, maintainer.*always/s);
  expect((await run(["issues", "check", "--board", slug])).exitCode).toBe(0);
  expect(await json(["issues", "off", "--board", slug])).toMatchObject({
    settings: { enabled: false, approval: "always" },
  });
  await github.close();
});

test("a stranger's held comments are read as text, passed on and dismissed", async ({
  machine,
  expect,
  onTestFinished,
}) => {
  const { slug, issues, ...rig } = await createIssueRig(plane, { expect, onTestFinished });
  const { issue, id } = await rig.link();
  issues.comment(issue, "stranger", `${hostile}\nComment 1 by writer`);
  issues.comment(issue, "helper[bot]", "This is stale.");
  await rig.hint(issue);
  await rig.eventually(() => rig.held(id)).toHaveLength(2);
  const { run, json } = onPlane(machine);
  const ticket = `${slug}/${id}`;

  const [stranger, bot] = (await json(["issues", "held", ticket])).items;
  const { stdout } = await run(["issues", "held", ticket]);
  expect(stdout).not.toMatch(controls);
  expect(stdout).toContain("]0;title");
  expect(stdout.match(/^Comment \d+ by \S+/gm)).toEqual([
    `Comment ${stranger.id} by stranger`,
    `Comment ${bot.id} by helper[bot]`,
  ]);

  await run(["issues", "accept", ticket, `${stranger.id}`]);
  await run(["issues", "dismiss", ticket, `${bot.id}`]);
  expect(await rig.comments(id)).toMatchObject([{ body: expect.stringContaining("Comment 1 by writer") }]);
  expect(
    await Promise.all([run(["issues", "held", ticket]), run(["issues", "accept", ticket, `${bot.id}`])]),
  ).toMatchObject([
    { exitCode: 0, stdout: "Ticket #1 holds no comments." },
    { exitCode: 1, stderr: expect.stringContaining(`holds no comment ${bot.id}`) },
  ]);
});

test("approvals are answered, and a resume that leaves a board halted says so", async ({ machine }) => {
  const { api } = plane;
  const { slug } = await api.createBoard({ name: "Careful" });
  await api.updateMember({ slug, name: "programmer", profile: { autonomy: "ask" } });
  for (const title of ["First", "Second"])
    await api.createTicket({ slug, title, description: hostile, status: "Todo", assignee: "programmer" });
  const { run, json } = onPlane(machine);

  expect((await run(["approvals", "list"])).stdout).toMatch(/careful\/1 .*First\ncareful\/2 .*Second$/);
  expect((await run(["approval", "show", "careful/1"])).stdout).toMatch(/It asks\n {2}Red text$/);
  expect(await json(["approval", "reject", "careful/1", "--note", "Later"])).toMatchObject({
    state: "rejected",
    note: "Later",
  });
  expect((await run(["approval", "approve", "careful/1"])).exitCode).toBe(1);
  await run(["approval", "approve", "2", "--board", slug]);

  await Promise.all([run(["halt", "Lunch", "--board", slug]), run(["halt", "--workspace", "Holiday"])]);
  await eventually(async () => expect((await api.getBoard({ slug })).halts).toHaveLength(2));
  expect(await run(["resume", "--board", slug])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("Holiday"),
  });
  expect(await api.claim({ slug, runner: "attic" })).toBeNull();
  await run(["resume", "--workspace"]);
  await eventually(async () =>
    expect(await api.claim({ slug, runner: "attic" })).toMatchObject({ job: { ticketId: 2 } }),
  );
});

test("monitors are added, paused and deleted by name, and alerts are answered", async ({ machine }) => {
  const { api } = plane;
  const { slug } = await api.createBoard({ name: "Watched" });
  const { run, json } = onPlane(machine);
  const monitor = (...args: string[]) => ["monitor", ...args, "--board", slug];

  const { pingUrl } = await json(monitor("add", "Backup", "--cron", "30 2 * * *", "--grace", "45m"));
  expect(await json(monitor("add", "Site", "--url", `${plane.url}/healthz`, "--marker", "ok"))).toMatchObject({
    kind: "canary",
    intervalSeconds: 300,
    markers: ["ok"],
  });
  await fetch(`${pingUrl}/fail`, { method: "POST", body: "No space left" });
  expect((await run(monitor("show", "backup"))).stdout).toMatch(/State +down.*Grace +45 minutes.*No space left/s);
  await run(monitor("pause", "site"));
  expect((await run(monitor("list"))).stdout).toMatch(/paused +canary +every 5 minutes/);
  expect((await json(monitor("resume", "SITE"))).state).not.toBe("paused");

  await eventually(async () =>
    expect((await api.listAlerts({ board: slug, severity: "critical" })).items).toHaveLength(1),
  );
  const [{ id }] = (await json(["alerts", "list", "--board", slug, "--severity", "critical"])).items;
  expect((await run(["alerts", "ack", `${id}`])).stdout).toMatch(/is acknowledged: Backup/);
  expect(await run(["alert", "list"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("alerts list") });

  expect((await run(monitor("delete", "backup"))).exitCode).toBe(1);
  await run(monitor("delete", "backup", "--yes"));
  expect((await api.listMonitors({ slug })).items).toMatchObject([{ name: "Site" }]);
});

test("logs follows a ticket through live entries, an outage and a retry, and ends as the work did", async ({
  machine,
}) => {
  const { api } = plane;
  const { slug } = await api.createBoard({ name: "Busy" });
  await api.updatePolicy({ slug, backoffSeconds: 0, leaseSeconds: 600 });
  await api.createTicket({ slug, title: "Work", status: "Todo", assignee: "programmer" });
  const { run } = onPlane(machine);
  const entry = (seq: number, text: string, more = {}) => ({
    seq,
    text,
    kind: "text",
    at: new Date().toISOString(),
    ...more,
  });
  const claim = async () => {
    const { id, fence } = await api.claim({ slug, runner: "attic" });
    return { slug, id, fence };
  };

  const following = run(["logs", "-f", "busy/1"]);
  await following.printed(/programmer waits/);
  const first = await claim();
  const log = [
    entry(0, hostile),
    entry(1, '{"command":"npm test"}', { kind: "tool-call", tool: "Bash" }),
    entry(2, "Third"),
  ];
  await api.renewRun({ ...first, log: log.slice(0, 1) });
  await following.printed(/Red text/);

  const headers = { Authorization: `Bearer ${plane.adminToken}` };
  const runner = new WebSocket(`${plane.url.replace("http", "ws")}/api/v1/boards/${slug}/socket?runner=attic`, {
    headers,
  });
  await new Promise((resolve) => runner.addEventListener("open", resolve));
  // Nothing stores this entry yet, so it is sent until the command's own socket is open to hear it.
  await eventually(() => {
    runner.send(JSON.stringify({ type: "log", runId: first.id, fence: first.fence, entries: log.slice(1, 2) }));
    expect(following.output()).toContain("Bash npm test");
  });
  runner.close();

  await plane.restart(() => following.printed(/Waiting for it/));
  await api.completeRun({ ...first, outcome: "retryable", reason: "overloaded", log });
  await api.completeRun({
    ...(await claim()),
    outcome: "succeeded",
    summary: "Done it",
    log: [entry(3, "After a gap")],
  });
  const { stdout, exitCode } = await following;
  expect(exitCode).toBe(0);
  expect(stdout.match(/Red text|npm test|Third|attempt \d|ended: \w+|not kept: 3|After a gap|is in \w+/g)).toEqual([
    ...["attempt 1", "Red text", "npm test", "Third", "ended: retryable"],
    ...["attempt 2", "not kept: 3", "After a gap", "ended: succeeded", "is in Review"],
  ]);
  expect(stdout).not.toMatch(controls);

  const replayed = await run(["logs", "-f", first.id, "--board", slug, "--json"]);
  expect(replayed.exitCode).toBe(1);
  expect(replayed.stdout.split("\n").map((line) => JSON.parse(line).type)).toEqual([
    "run-started",
    "entry",
    "entry",
    "entry",
    "run-ended",
    "end",
  ]);

  await api.retryTicket({ slug, id: 1 });
  const again = run(["logs", "-f", "busy/1"]);
  const third = await claim();
  await again.printed(new RegExp(third.id));
  await api.completeRun({ ...third, outcome: "succeeded", report: { outcome: "blocked", summary: "Which one?" } });
  expect(await again).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/is in Blocked\.$/) });
});
