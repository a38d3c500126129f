import { expect, test } from "vitest";
import { newChannel, wait } from "../../../support/alerting.ts";
import { boardWith, change } from "../../../support/automations.ts";
import { inSeconds, newBoard, passSeconds, refusalOf } from "../../../support/workerd.ts";

test("a person's comment starts the assigned agent, unless it is a note or the ticket has not been started", async () => {
  const board = await newBoard();
  const commentOn = async (fields, comment = {}) => {
    const ticket = await board.createTicket({ title: "Talk", assignee: "programmer", ...fields });
    await board.createComment({ id: ticket.id, body: "Go on", ...comment });
    return (await board.jobsOf(ticket)).length;
  };
  expect([await commentOn({ status: "Review" }), await commentOn({ status: "Blocked" })]).toEqual([1, 1]);
  expect(await commentOn({ status: "Todo" })).toBe(1);
  expect(await commentOn({ status: "Review" }, { note: true })).toBe(0);
  expect([await commentOn({ status: "Backlog" }), await commentOn({ status: "Done" })]).toEqual([0, 1]);
  expect(await commentOn({ status: "Review", assignee: "owner" })).toBe(0);
});

test("a saved automation runs another agent on a ticket, which stays where it is", async () => {
  const board = await newBoard();
  const secondLook = {
    id: "second-look",
    trigger: { type: "ticketInColumn", columns: ["Review"] },
    conditions: [{ type: "labels", labels: ["trivial"], negate: true }],
    actions: [{ type: "runAgent", agent: "reviewer", context: "Look at the tests" }],
  };
  await board.putAutomations({ automations: [...(await board.getAutomations()).automations, secondLook] });
  await board.createTicket({ title: "Typo", status: "Review", labels: ["trivial"] });
  const ticket = await board.todo();
  await board.finish(await board.take());

  const review = await board.take();
  expect(review).toMatchObject({
    job: { ticketId: ticket.id, agent: "reviewer" },
    brief: { context: "Look at the tests" },
  });
  expect(await board.statusOf(ticket)).toBe("Review");
  await board.finish(review);
  expect(await board.take()).toBeNull();
});

test("a mention starts that agent, and not the assignee", async () => {
  const board = await boardWith();
  const { id } = await board.createTicket({ title: "Ask", status: "Review", assignee: "programmer" });
  await board.createComment({ id, body: "@reviewer is this safe?" });
  expect(await board.work()).toEqual(["reviewer"]);
  await board.createComment({ id, body: "@programmer and @auditor, again" });
  expect((await board.work()).sort()).toEqual(["auditor", "programmer"]);
});

test("the groomer works in Backlog, once, and again when a person answers", async () => {
  const board = await boardWith();
  const { id } = await board.createTicket({ title: "Make it better", assignee: "groomer" });
  const groom = (_, agent) => agent.updateTicket({ id, description: "It is better when…" }).then(() => ({}));
  expect([await board.work(groom), await board.statusOf({ id })]).toEqual([["groomer"], "Backlog"]);
  await board.createComment({ id, body: "I meant faster" });
  expect(await board.work(groom)).toEqual(["groomer"]);
});

test("a producer's ticket stays in progress until its sub-tickets are done", async () => {
  const board = await boardWith();
  const parent = await board.todo({ assignee: "producer" });
  const children = [];
  const agents = await board.work(async ({ job }, agent) => {
    for (const title of job.agent === "producer" ? ["One", "Two"] : []) {
      children.push(await agent.createTicket({ title, parentId: parent.id, status: "Todo", assignee: "programmer" }));
    }
  });
  expect(agents).toEqual(["producer", "programmer", "programmer"]);
  await board.moveTicket({ id: children[0].id, status: "Done" });
  expect(await board.statusOf(parent)).toBe("InProgress");
  await board.moveTicket({ id: children[1].id, status: "Done" });
  expect(await board.statusOf(parent)).toBe("Review");
});

test("a ticket in progress is not left with nobody on it", async () => {
  const board = await boardWith();
  const { id } = await board.createTicket({ title: "Dragged past Todo", assignee: "code-janitor" });
  await board.moveTicket({ id, status: "InProgress" });
  const agents = await board.work(async ({ job }, agent) => {
    if (job.agent === "code-janitor") await agent.updateTicket({ id, assignee: "programmer" });
    else await agent.createTicket({ title: "First this", parentId: id });
  });
  expect([agents, await board.statusOf({ id })]).toEqual([["code-janitor", "programmer"], "InProgress"]);

  await board.moveTicket({ id: id + 1, status: "Done" });
  expect([await board.work(), await board.statusOf({ id })]).toEqual([["programmer"], "Review"]);
});

test("a person hears of a report that moves no ticket, when the ticket is now theirs or the agent is blocked", async () => {
  const [board, phone] = [await boardWith(), await newChannel({ ticketUpdates: true })];
  const { id } = await board.todo({ title: "Yours" });
  await board.work((_, agent) => agent.updateTicket({ id, assignee: "owner" }).then(() => ({})));
  await wait(600, board);
  await board.moveTicket({ id, status: "Backlog" });
  await board.createComment({ id, body: "@reviewer look" });
  await board.work(async () => ({ report: { outcome: "blocked", summary: "At what?" } }));
  await wait(600, board);
  expect(phone.titles()).toEqual(["#1 has a report from programmer: Yours", "#1 needs an answer: Yours"]);
});

test("nothing that spends money on a timer is on", async () => {
  const board = await boardWith();
  expect((await board.listAutomationStates()).items.filter(({ nextAt }) => nextAt)).toEqual([]);
  passSeconds(8 * 86_400);
  expect([await board.take(), await board.titles()]).toEqual([null, []]);
});

test("a scheduled ticket wakes on its date and never counts as blocked", async () => {
  const board = await boardWith([], { blockedToSlow: 1, blockedToStop: 1 });
  const dated = await board.createTicket({ title: "Later", assignee: "programmer", scheduledAt: inSeconds(3600) });
  const datedAfterwards = await board.createTicket({ title: "Much later", assignee: "programmer" });
  await board.updateTicket({ id: datedAfterwards.id, scheduledAt: inSeconds(90_000) });
  const inTodo = await board.todo({ scheduledAt: inSeconds(90_000) });

  passSeconds(3599);
  expect([await board.take(), await board.statusOf(datedAfterwards)]).toEqual([null, "Scheduled"]);
  expect([(await board.waitOf(inTodo)).kind, await board.problems()]).toEqual(["scheduled", []]);
  passSeconds(1);
  expect(await board.take()).toMatchObject({
    job: { ticketId: dated.id },
    brief: { cause: { kind: "woke", byPerson: true } },
  });
});

test("an agent can ask to be woken later, and is told why it runs again", async () => {
  const board = await boardWith();
  const { id } = await board.todo();
  await board.work(async (_, agent) => {
    expect((await refusalOf(agent.scheduleTicket({ id, at: inSeconds(-1) }))).errors[0].field).toBe("at");
    await agent.scheduleTicket({ id, inSeconds: 600, note: "See whether the release is out" });
  });
  expect(await board.statusOf({ id })).toBe("Scheduled");
  passSeconds(600);
  const { brief } = await board.take();
  expect(brief.cause).toMatchObject({ kind: "woke", byPerson: false });
  expect(brief.comments.at(-1).body).toBe("See whether the release is out");
});

test("an agent closes its own ticket if its profile allows, once its run has ended and its change is merged", async () => {
  const board = await boardWith();
  const other = await board.createTicket({ title: "Not its own" });
  const closing =
    (fields) =>
    async ({ job }, agent) => {
      expect(await agent.moveTicket({ id: job.ticketId, status: "Done" })).toMatchObject({
        status: "InProgress",
        closing: true,
      });
      expect((await refusalOf(agent.moveTicket({ id: other.id, status: "Done" }))).status).toBe(403);
      return fields;
    };
  const refused = await board.todo();
  await board.work(async (_, agent) => {
    expect((await refusalOf(agent.moveTicket({ id: refused.id, status: "Done" }))).status).toBe(403);
  });

  await board.updateMember({ name: "programmer", profile: { canClose: true } });
  const report = await board.todo();
  await board.work(closing({}));
  expect(await board.statusOf(report)).toBe("Done");

  const [code, overruled] = [await board.todo(), await board.todo()];
  await board.work(closing({ change: change() }));
  expect(await board.getTicket(code)).toMatchObject({ status: "Review", closing: true, unmerged: true });
  expect((await board.moveTicket({ id: overruled.id, status: "Backlog" })).closing).toBe(false);
  const { unmerged } = await board.getBase();
  await board.reportBase({ previous: null, head: "b".repeat(40), commits: [], merged: unmerged });
  expect(await board.getTicket(code)).toMatchObject({ status: "Done", closing: false, unmerged: false });
});

test("the auditor is given the failures, and no other agent is", async () => {
  const board = await boardWith();
  await board.todo();
  await board.finish(await board.take(), "permanent", { reason: "max-turns", summary: "Went in circles" });
  await board.todo({ assignee: "auditor" });
  await board.todo();
  expect((await board.take()).brief.failures).toMatchObject([{ agent: "programmer", summary: "Went in circles" }]);
  expect((await board.take()).brief.failures).toEqual([]);
});

test("the orchestrator reads and files tickets on the boards granted to it, while its lease lasts", async () => {
  const [home, granted, foreign] = [await boardWith(), await boardWith(), await boardWith()];
  await home.updateMember({ name: "orchestrator", profile: { boards: [granted.slug] } });
  await home.todo({ assignee: "orchestrator" });
  const lease = await home.take();
  const guest = granted.as(lease.token);

  const { id, createdBy } = await guest.createTicket({ title: "From afar", status: "Todo", assignee: "programmer" });
  expect(createdBy).toEqual({ kind: "agent", name: `${home.slug}/orchestrator` });
  expect((await guest.listJobs()).items).toMatchObject([{ ticketId: id, cause: { depth: 2, byPerson: false } }]);
  const refusals = [
    guest.updateTicket({ id, title: "Mine" }),
    guest.createComment({ id, body: "Hi" }),
    foreign.as(lease.token).listTickets(),
  ];
  expect((await Promise.all(refusals.map(refusalOf))).map(({ status }) => status)).toEqual([403, 403, 403]);
  await home.finish(lease);
  expect((await refusalOf(guest.listTickets())).name).toBe("lease-lost");
});
