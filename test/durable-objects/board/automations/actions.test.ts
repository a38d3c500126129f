import { expect, test } from "vitest";
import { newChannel, newReceiver, settle } from "../../../support/alerting.ts";
import { boardWith, change, file, inColumn, move, rule, run, say } from "../../../support/automations.ts";
import { admin, passSeconds } from "../../../support/workerd.ts";

const created = { type: "statusChange", to: "Backlog" };
const stepsOf = async (board, id) => (await board.firingsOf(id)).at(-1).steps.map(({ state }) => state);

test("a chain survives a restart between any two steps, and a save that removes it", async () => {
  const receiver = newReceiver();
  const board = await boardWith([
    rule(
      "ship",
      created,
      run("reviewer"),
      { type: "runCommand", command: "deploy" },
      { type: "askApproval", title: "Announce?" },
      { type: "httpRequest", url: receiver.url, body: "{}", allowLocalTargets: true },
      move("Done"),
    ),
  ]);
  const ticket = await board.createTicket({ title: "Release" });
  await board.putAutomations({ automations: [] });
  await board.restart();
  await board.finish(await board.take());
  await board.restart();
  await board.finish(await board.takeCommand());
  await board.restart();
  const [{ id, digest }] = (await board.listApprovals()).items;
  await board.decideApproval({ id, digest, decision: "approved" });
  await board.restart();
  await settle(board);
  expect([await board.statusOf(ticket), receiver.attempts]).toEqual(["Done", 1]);
  expect(await stepsOf(board, "ship")).toEqual(Array(5).fill("succeeded"));
});

test("a step says whether it needs the one before it, and by default only KittyClaw's go on after a failed run", async () => {
  const memory = { type: "commitAgentMemory", agent: "reviewer" };
  const board = await boardWith([
    rule(
      "careful",
      created,
      run("reviewer"),
      memory,
      move("Done"),
      say("Closed"),
      say("Anyway", { needsSuccess: false }),
    ),
    rule("carried-over", created, run("reviewer"), memory, say("It ended")),
  ]);
  const failing = await board.createTicket({ title: "Fails" });
  await board.finish(await board.take(), "permanent");
  expect(await stepsOf(board, "careful")).toEqual(["failed", "skipped", "skipped", "skipped", "succeeded"]);
  expect([await board.statusOf(failing), (await board.said(failing)).slice(1)]).toEqual([
    "Blocked",
    ["Anyway", "It ended"],
  ]);

  const passing = await board.createTicket({ title: "Passes" });
  await board.work();
  expect([await board.statusOf(passing), await board.said(passing)]).toEqual([
    "Done",
    ["Closed", "Anyway", "It ended"],
  ]);

  const moved = await board.createTicket({ title: "A person takes over" });
  await board.moveTicket({ id: moved.id, status: "Review" });
  expect([(await board.firingsOf("careful")).at(-1).state, await board.said(moved)]).toEqual(["cancelled", []]);
});

test("a retry takes up the steps that its failed job held back, once", async () => {
  const commented = { type: "ticketCommentAdded", authorKinds: ["person"] };
  const board = await boardWith([rule("ship", commented, run("reviewer"), say("Passed", { needsSuccess: true }))]);
  const { id } = await board.createTicket({ title: "Release" });
  for (const body of ["Ship it", "Please"]) await board.createComment({ id, body });
  for (const _ of ["fails", "fails again"]) {
    await board.finish(await board.take(), "permanent");
    await board.retryTicket({ id });
  }
  expect(await board.said({ id })).not.toContain("Passed");
  await board.work();
  expect((await board.said({ id })).filter((body) => body === "Passed")).toHaveLength(1);
  expect((await board.firingsOf("ship")).map(({ state }) => state)).toEqual(["succeeded", "cancelled"]);
});

test("an automation's move to Done waits while the ticket has an unmerged change", async () => {
  const board = await boardWith([rule("close", inColumn("Review"), move("Done"))]);
  const [plain, changed] = [await board.todo(), await board.todo()];
  await board.work(async ({ job }) => (job.ticketId === changed.id ? { change: change() } : {}));
  expect([await board.statusOf(plain), await board.statusOf(changed)]).toEqual(["Done", "Review"]);
  expect((await board.firingsOf("close")).at(-1).steps[0].detail).toBe("It moves to Done once its change is merged");

  const report = (commit) =>
    board.reportBase({ previous: null, head: commit, commits: [], merged: [{ ticketId: changed.id, commit }] });
  await report("0".repeat(40));
  expect(await board.statusOf(changed)).toBe("Review");
  await report(change().commit);
  expect(await board.statusOf(changed)).toBe("Done");
});

test("labels, assignees and placeholders", async () => {
  const board = await boardWith([
    rule(
      "lend",
      { type: "statusChange", to: "Review" },
      { type: "setLabels", add: ["checked", "both"], remove: ["NEW", "both"] },
      { type: "assignTicket", slug: "reviewer" },
      say("#{ticketId} {ticketTitle} is in {ticketStatus} with {assignee} on {slug}"),
      { type: "assignTicket", slug: "{previousAssignee}" },
    ),
  ]);
  const ticket = await board.createTicket({
    title: "{assignee} $&",
    status: "Review",
    labels: ["new", "old"],
    assignee: "owner",
  });
  expect(await board.getTicket(ticket)).toMatchObject({ labels: ["old", "checked"], assignee: "owner" });
  expect(await board.said(ticket)).toEqual([`#1 {assignee} $& is in Review with reviewer on ${board.slug}`]);
});

test("a group runs one job at a time, and exclusion holds in both directions", async () => {
  const on = (label, action) => ({
    ...rule(label, created, action),
    conditions: [{ type: "labels", labels: [label] }],
  });
  const board = await boardWith(
    [
      on("a", run("reviewer", { concurrencyGroup: "git", model: "haiku", maxTurns: 7, env: { MODE: "strict" } })),
      on("b", run("groomer", { concurrencyGroup: "Git" })),
      on("c", run("auditor", { mutuallyExclusiveWith: ["producer"] })),
      on("d", run("producer")),
      on("e", run("evaluator", { mutuallyExclusiveWith: ["git"] })),
    ],
    { maxConcurrentRuns: 9 },
  );
  for (const label of "abcde") await board.createTicket({ title: label, labels: [label] });
  const [first, second] = [await board.take(), await board.take()];
  expect(first.brief).toMatchObject({
    profile: { model: "haiku", maxTurns: 7, access: "read-only" },
    env: { MODE: "strict" },
  });
  expect([second.job.agent, await board.take()]).toEqual(["auditor", null]);
  expect(await board.waitOf({ id: 2 })).toEqual({ kind: "group", message: 'It may not run beside job 1 of "git"' });
  await board.finish(first);
  await board.finish(second);
  expect(await board.work()).toEqual(["groomer", "producer", "evaluator"]);
});

test("a ticket title cannot inject into a command or request", async () => {
  const receiver = newReceiver();
  const request = (contentType, body) => ({
    ...{ type: "httpRequest", contentType, body, allowLocalTargets: true },
    ...{ url: `${receiver.url}/{ticketTitle}?title={ticketTitle}`, headers: { "X-Title": "{ticketTitle}" } },
  });
  const board = await boardWith([
    rule("json", created, request("application/json", '{"title":"{ticketTitle}","admin":false}')),
    rule("form", created, request("application/x-www-form-urlencoded", "title={ticketTitle}&admin=no")),
    rule("shell", created, { type: "runCommand", command: "notify", env: { SIGNALBOX_LINE: "New: {ticketTitle}" } }),
  ]);
  const title = '../x?a=1&admin=yes#","admin":true,"é🙂":"$(reboot)\\';
  await board.createTicket({ title });
  await settle(board);

  const [json, form] = receiver.requests;
  const url = new URL(json.url);
  expect([url.pathname.split("/").map(decodeURIComponent), [...url.searchParams]]).toEqual([
    ["", "a-secret-path", title],
    [["title", title]],
  ]);
  expect(decodeURIComponent(json.headers.get("X-Title"))).toBe(title);
  expect(JSON.parse(json.bytes)).toEqual({ title, admin: false });
  expect(Object.fromEntries(new URLSearchParams(`${form.bytes}`))).toEqual({ title, admin: "no" });
  expect((await board.takeCommand()).brief).toMatchObject({
    command: "notify",
    env: { SIGNALBOX_TICKET_TITLE: title, SIGNALBOX_LINE: `New: ${title}` },
  });
});

test("a command takes no slot and no budget, and still obeys a halt", async () => {
  const board = await boardWith([rule("lint", created, { type: "runCommand", command: "lint" })], {
    dailyBudgetUsd: 0,
  });
  await board.todo();
  await board.createTicket({ title: "Lint" });
  await board.haltBoard({});
  expect(await board.takeCommand()).toBeNull();
  await board.resumeBoard();
  expect(await board.takeCommand()).toMatchObject({ budgetUsd: 0, job: { kind: "command", ticketId: 2 } });
  expect((await board.getBoard()).today).toEqual({ runs: 0, spentUsd: 0 });
});

test("a step that fails is one problem, without the address's secret, until the automation succeeds", async () => {
  const receiver = Object.assign(newReceiver(), { answer: () => new Response("No", { status: 503 }) });
  const request = { type: "httpRequest", url: receiver.url, body: "{}", allowLocalTargets: true, abortOnFailure: true };
  const board = await boardWith([rule("tell", created, request, say("Told"))]);
  const add = async () => board.said(await board.createTicket({ title: "News" }).finally(() => settle(board)));
  expect([await add(), await add()]).toEqual([[], []]);
  expect(await board.problems()).toMatchObject([
    { key: "automation-failed:tell", detail: `${new URL(receiver.url).host} answered 503` },
  ]);
  receiver.answer = undefined;
  expect([await add(), await board.problems()]).toEqual([["Told"], []]);

  const viewer = board.as((await admin.createToken({ name: "viewer", role: "viewer" })).token);
  const visible = JSON.stringify([
    await viewer.getAutomations(),
    await viewer.listFirings(),
    await viewer.listEvents({ limit: 200 }),
  ]);
  expect([
    visible.includes("a-secret-path"),
    JSON.stringify(await board.getAutomations()).includes("a-secret-path"),
  ]).toEqual([false, true]);
});

test("an automation files a ticket on another board, and two boards cannot keep each other busy", async () => {
  const [here, there] = [await boardWith(), await boardWith()];
  const passTo = ({ slug }) => ({
    automations: [rule("pass", created, file("Ball", { board: slug, skipIfExists: false }))],
  });
  await here.putAutomations(passTo(there));
  await there.putAutomations(passTo(here));
  await here.createTicket({ title: "Serve" });
  await settle(here, there);

  expect((await there.getTicket({ id: 1 })).createdBy).toEqual({ kind: "automation", name: `${here.slug}/pass` });
  expect([(await here.titles()).length, (await there.titles()).length]).toEqual([7, 6]);
  expect(await here.problems()).toMatchObject([{ key: "brake:depth" }]);
});

test("an automation raises an alert, and ends it", async () => {
  const phone = await newChannel();
  const alert = (fields) => ({
    type: "raiseAlert",
    title: "{ticketTitle} is stuck",
    key: "stuck-{ticketId}",
    severity: "critical",
    ...fields,
  });
  const board = await boardWith([
    rule("raise", { type: "statusChange", to: "Blocked" }, alert()),
    rule("end", { type: "statusChange", from: "Blocked" }, alert({ resolved: true })),
  ]);
  const { id } = await board.createTicket({ title: "Checkout", status: "Blocked" });
  await settle(board);
  expect(phone.titles()).toEqual([expect.stringContaining("Checkout is stuck")]);
  await board.moveTicket({ id, status: "Done" });
  await settle(board);
  expect((await admin.listAlerts({ board: board.slug, state: "resolved" })).items).toMatchObject([
    { key: "stuck-1", source: "automation" },
  ]);
});

test("a failed job without a ticket is one problem, and a failed one on a finished ticket leaves it done", async () => {
  const board = await boardWith([
    rule("nightly", { type: "interval", seconds: 60 }, run("auditor")),
    rule("score", { type: "statusChange", to: "Done" }, run("evaluator")),
  ]);
  const done = await board.createTicket({ title: "Shipped", status: "Done" });
  for (let count = 0; count < 3; count++) {
    await board.finish(await board.take(), "permanent");
    passSeconds(60);
  }
  const keys = async () => (await board.problems()).map(({ key }) => key).sort();
  expect([await board.statusOf(done), await keys()]).toEqual([
    "Done",
    ["job-failed:automation-nightly", "job-failed:ticket-1"],
  ]);
  await board.finish(await board.take());
  expect(await keys()).toEqual(["job-failed:ticket-1"]);
});
