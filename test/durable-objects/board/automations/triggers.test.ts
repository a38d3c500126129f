import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { raise, settle } from "../../../support/alerting.ts";
import { boardWith, change, file, inColumn, move, rule, run, say } from "../../../support/automations.ts";
import { inSeconds, passSeconds, refusalOf, send } from "../../../support/workerd.ts";

const each = (title) => file(title, { skipIfExists: false });

test("finished work is not done again", async () => {
  const board = await boardWith([rule("look", inColumn("Review"), run("reviewer"))]);
  const { id } = await board.createTicket({ title: "Look", status: "Review" });
  const saysSo = async () => ({ summary: "Looks fine" });
  expect(await board.work(saysSo)).toEqual(["reviewer"]);

  await board.updateTicket({ id, priority: "high", labels: ["seen"] });
  await board.createComment({ id, body: "For the record", note: true });
  await board.putAutomations(await board.getAutomations());
  await board.restart();
  passSeconds(86_400);
  expect(await board.work(saysSo)).toEqual([]);

  await board.updateTicket({ id, description: "And mind the locks" });
  expect(await board.work(saysSo)).toEqual(["reviewer"]);
  await board.moveTicket({ id, status: "Backlog" });
  await board.moveTicket({ id, status: "Review" });
  expect(await board.work(saysSo)).toEqual(["reviewer"]);
});

test("two automations on one event both see it", async () => {
  const arrival = { type: "statusChange", to: "Todo" };
  const board = await boardWith([
    rule("first", arrival, move("InProgress"), run("programmer", { context: "Be brief" })),
    {
      ...rule("second", arrival, say("Seen"), run("programmer", { context: "Add tests" })),
      conditions: [inColumn("Todo")],
    },
  ]);
  const ticket = await board.todo();
  expect(await board.said(ticket)).toEqual(["Seen"]);
  const lease = await board.take();
  expect([lease.brief.context, await board.take()]).toEqual(["Be brief\n\nAdd tests", null]);
  await board.finish(lease);
  expect(await board.jobsOf(ticket)).toHaveLength(1);
  const firings = [...(await board.firingsOf("first")), ...(await board.firingsOf("second"))];
  expect(firings.map(({ state }) => state)).toEqual(["succeeded", "succeeded"]);
});

test("comments made during a run lead to one follow-up", async () => {
  const board = await boardWith([
    rule("thank", { type: "ticketCommentAdded", authors: ["OWNER"] }, run("{assignee}"), say("Answered")),
  ]);
  const ticket = await board.todo();
  const lease = await board.take();
  for (let count = 1; count <= 8; count++) await board.createComment({ id: ticket.id, body: `Thought ${count}` });
  await board.finish(lease);

  const heard = [];
  expect(await board.work(async ({ brief }) => void heard.push(...brief.comments))).toEqual(["programmer"]);
  expect(heard).toHaveLength(8);
  expect((await board.said(ticket)).filter((body) => body === "Answered")).toHaveLength(1);
});

test("a column's trigger waits for its conditions, in priority order, without polling", async () => {
  const oneAtATime = { type: "ticketCountInColumn", columns: ["InProgress"], sameAssignee: true };
  const board = await boardWith([
    { ...rule("pull", inColumn("Backlog"), move("InProgress")), conditions: [oneAtATime] },
  ]);
  const queue = (title, priority) => board.createTicket({ title, assignee: "owner", priority });
  const [first, low, high] = [await queue("First", "low"), await queue("Low", "low"), await queue("High", "high")];
  const statuses = () => Promise.all([first, low, high].map(board.statusOf));
  expect(await statuses()).toEqual(["InProgress", "Backlog", "Backlog"]);
  await board.moveTicket({ id: first.id, status: "Done" });
  expect(await statuses()).toEqual(["Done", "Backlog", "InProgress"]);
  await board.deleteTicket({ id: high.id });
  expect(await board.statusOf(low)).toBe("InProgress");
});

test("a ticket's age and a debounce are deadlines", async () => {
  const board = await boardWith([
    { ...rule("stale", inColumn("Blocked"), say("Still blocked")), conditions: [{ type: "ticketAge", hours: 2 }] },
    rule("slowly", { ...inColumn("Review"), debounceSeconds: 600 }, say("In review")),
  ]);
  const blocked = await board.createTicket({ title: "Old", status: "Blocked" });
  const bounced = await board.createTicket({ title: "Back and forth", status: "Review" });
  await board.moveTicket({ id: bounced.id, status: "Backlog" });
  await board.moveTicket({ id: bounced.id, status: "Review" });
  const counts = async (seconds) => {
    passSeconds(seconds);
    return [(await board.said(blocked)).length, (await board.said(bounced)).length];
  };
  expect([await counts(599), await counts(1), await counts(6599), await counts(1), await counts(86_400)]).toEqual([
    [0, 1],
    [0, 2],
    [0, 2],
    [1, 2],
    [1, 2],
  ]);
});

test("a new automation takes up the tickets that are already there, and says so", async () => {
  const board = await boardWith();
  const ticket = await board.createTicket({ title: "Waiting", status: "Review" });
  const { notices } = await board.putAutomations({ automations: [rule("look", inColumn("Review"), say("Seen"))] });
  expect([await board.said(ticket), notices[0].message]).toEqual([
    ["Seen"],
    "It fired for 1 ticket that was already there.",
  ]);
});

test("moves, comments and mentions set off only the triggers that describe them", async () => {
  const board = await boardWith([
    rule("reopened", { type: "statusChange", from: "done" }, say("Reopened")),
    rule("echo", { type: "ticketCommentAdded", authors: ["owner", "echo"] }, say("Echo: {eventText}")),
    rule("page", { type: "mention", members: ["owner"] }, say("Paging {mentioned}", { author: "system" })),
  ]);
  const { id } = await board.createTicket({ title: "Talk", status: "Done" });
  await board.moveTicket({ id, status: "Backlog" });
  await board.moveTicket({ id, status: "Blocked" });
  await board.createComment({ id, body: "`@owner`" });
  await board.createComment({ id, body: "@owner", note: true });
  expect(await board.said({ id })).toEqual(["Reopened", "`@owner`", "Echo: `@owner`", "@owner"]);
  await board.createComment({ id, body: "@owner!" });
  expect((await board.commentsOn({ id })).at(-1)).toMatchObject({
    body: "Paging owner",
    author: { kind: "automation", name: "system" },
  });
});

test("another automation's job ending is a trigger", async () => {
  const board = await boardWith([
    rule("then", { type: "jobEnded", automationId: "dispatch" }, run("reviewer")),
    rule("else", { type: "jobEnded", states: ["failed"] }, file("Look into #{ticketId}: {eventText}")),
  ]);
  await board.todo();
  expect(await board.work()).toEqual(["programmer", "reviewer"]);
  await board.todo();
  await board.finish(await board.take(), "permanent", { summary: "No disk" });
  expect([await board.take(), (await board.titles())[0]]).toEqual([null, "Look into #2: No disk"]);
});

test("a title whose placeholders are all empty names its automation", async () => {
  const board = await boardWith([rule("hourly", { type: "interval", seconds: 3600 }, file("{eventText} {assignee}"))]);
  passSeconds(3600);
  await board.fireAlarm();
  expect(await board.titles()).toEqual(['From the automation "hourly"']);
});

test("saving automations neither drops nor repeats a schedule", async () => {
  const board = await boardWith([rule("hourly", { type: "interval", seconds: 3600 }, each("Tick"))]);
  const dueAt = inSeconds(3600);
  passSeconds(3000);
  const { automations, revision } = await board.getAutomations();
  const renamed = automations.map((automation) => ({ ...automation, name: "Renamed" })).reverse();
  await board.putAutomations({ automations: renamed, ifRevision: revision });
  expect((await board.listAutomationStates()).items[0]).toEqual({ id: "hourly", nextAt: dueAt, lastFiring: null });

  passSeconds(600);
  await board.putAutomations({ automations: renamed });
  expect(await board.titles()).toEqual(["Tick"]);
  expect((await refusalOf(board.putAutomations({ automations: [], ifRevision: revision }))).status).toBe(412);
  passSeconds(3600);
  expect(await board.titles()).toEqual(["Tick", "Tick"]);

  await board.putAutomations({ automations: renamed.map((automation) => ({ ...automation, enabled: false })) });
  passSeconds(7200);
  expect(await board.titles()).toHaveLength(2);
});

test("a missed schedule fires once", async () => {
  const morning = { type: "interval", cron: "30 8 * * *", timeZone: "Pacific/Auckland" };
  const board = await boardWith([
    rule("daily", morning, each("{now} {date} {monday} {firstOfMonth} {time} {unknown}")),
    rule("often", { type: "interval", seconds: 60 }, each("Often")),
  ]);
  passSeconds(3 * 86_400 + 4 * 3600);
  await board.restart();
  expect(await board.titles()).toEqual(["2041-03-08 02:00 2041-03-08 2041-03-04 2041-03-01 02:00 {unknown}", "Often"]);
  const nextTimes = (await board.listAutomationStates()).items.slice(-2).map(({ nextAt }) => nextAt);
  expect(nextTimes).toEqual(["2041-03-07T19:30:00.000Z", inSeconds(60)]);
});

test("a recurring ticket is not filed again while it is unfinished", async () => {
  const board = await boardWith([
    rule("weekly", { type: "interval", cron: "0 9 * * TUE" }, file("Update dependencies")),
  ]);
  const afterAWeek = () => {
    passSeconds(7 * 86_400);
    return board.titles();
  };
  expect([await afterAWeek(), await afterAWeek()].map(({ length }) => length)).toEqual([1, 1]);
  await board.moveTicket({ id: 1, status: "Done" });
  expect(await afterAWeek()).toHaveLength(2);
});

test("a timer's agent runs without a ticket, never piles up, and gets a ticket for its change", async () => {
  const board = await boardWith([
    rule("tidy-up", { type: "interval", seconds: 60 }, run("code-janitor", { context: "Only docs" })),
  ]);
  for (let minute = 0; minute < 5; minute++) {
    passSeconds(60);
    await board.getBoard();
  }
  const lease = await board.take();
  expect(lease.brief).toMatchObject({
    ticket: null,
    context: "Only docs",
    cause: { kind: "schedule" },
    branch: { name: "signalbox/job-1" },
  });
  expect(await board.take()).toBeNull();

  await board.finish(lease, "succeeded", {
    summary: "Mend links\n\nFour of them.",
    change: { ...change(), branch: "signalbox/job-1" },
  });
  expect(await board.getTicket({ id: 1 })).toMatchObject({ title: "Mend links", status: "Review", unmerged: true });
  await board.createComment({ id: 1, body: "One more" });
  expect((await board.take()).brief.branch).toMatchObject({ name: "signalbox/job-1", head: change().commit });
});

test("a board that becomes idle, and agents that stay idle, are triggers", async () => {
  const board = await boardWith([
    rule("empty", { type: "boardIdle" }, file("Idle", { status: "Done" })),
    rule("quiet", { type: "agentInactivity", minutesIdle: 10 }, file("Quiet", { status: "Done" })),
  ]);
  passSeconds(500);
  await board.todo();
  const lease = await board.take();
  expect(await board.titles()).toEqual(["A task"]);
  await board.finish(lease);
  passSeconds(599);
  expect(await board.titles()).toEqual(["A task", "Idle"]);
  passSeconds(1);
  expect(await board.titles()).toEqual(["A task", "Idle", "Quiet"]);
});

test("each new commit is news once, however many runners report it, and the history is none", async () => {
  const board = await boardWith([rule("docs", { type: "gitCommit" }, run("code-janitor"))]);
  const commit = (digit, authorEmail = "dev@example.com") => ({
    commit: digit.repeat(40),
    authorEmail,
    subject: `Change ${digit}`,
  });
  await board.reportBase({ previous: null, head: "1".repeat(40), commits: [commit("1")] });
  const push = {
    previous: "1".repeat(40),
    head: "4".repeat(40),
    commits: [commit("2"), commit("3", "NoReply@anthropic.com"), commit("4")],
  };
  await board.reportBase(push);
  const { brief } = await board.take();
  expect(brief.cause.detail.match(/Change \d/g)).toEqual(["Change 2", "Change 4"]);
  await board.reportBase(push);
  expect((await board.listJobs()).items).toHaveLength(1);
});

test("an alert is a trigger when it begins or gets worse, and an automation's own alerts are not", async () => {
  const again = { type: "raiseAlert", title: "Again: {eventText}", severity: "critical" };
  const board = await boardWith([
    rule("on-call", { type: "alert", severities: ["critical"] }, each("{eventText}"), again),
  ]);
  for (const severity of ["info", "critical", "critical"])
    await raise("The disk is full", { board: board.slug, severity });
  await raise("Elsewhere");
  await settle(board);
  expect(await board.titles()).toEqual(["The disk is full"]);
});

test("a webhook fires only when it is signed and fresh, and a redelivery has one effect", async () => {
  const deploys = { type: "textMatches", field: "event", pattern: "deploy" };
  const board = await boardWith([
    { ...rule("ci hook", { type: "webhook" }, each("{eventText}")), conditions: [deploys] },
  ]);
  const { url, secret } = await board.getWebhook({ id: "ci hook" });
  const post = async (body, headers) =>
    (await send("POST", url.split("/api/v1")[1], { body, headers, token: null })).status;
  const standard = (body, id, age = 0) => {
    const timestamp = String(Date.now() / 1000 - age);
    const signature = createHmac("sha256", Buffer.from(secret.slice(6), "base64"))
      .update(`${id}.${timestamp}.${body}`)
      .digest("base64");
    return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,old v1,${signature}` };
  };
  const gitHub = (body, key) => ({
    "X-Hub-Signature-256": `sha256=${createHmac("sha256", key).update(body).digest("hex")}`,
  });

  const refused = [{}, standard("deploy other", "a"), standard("deploy 0", "a", 301), gitHub("deploy 0", "wrong")];
  expect(await Promise.all(refused.map((headers) => post("deploy 0", headers)))).toEqual([401, 401, 401, 401]);
  for (const [body, id] of [
    ["deploy 1", "a"],
    ["deploy 1", "a"],
    ["build", "b"],
  ])
    expect(await post(body, standard(body, id))).toBe(202);

  await board.setWebhookSecret({ id: "ci hook", secret: "what the sender gave us" });
  expect([
    await post("deploy 2", gitHub("deploy 2", secret)),
    await post("deploy 2", gitHub("deploy 2", "what the sender gave us")),
  ]).toEqual([401, 202]);
  expect(await board.titles()).toEqual(["deploy 1", "deploy 2"]);
});
