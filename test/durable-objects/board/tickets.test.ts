import { describe, expect, test } from "vitest";
import {
  admin,
  adminToken,
  fetchWorker,
  inSeconds,
  newBoard,
  passSeconds,
  refusalOf,
  send,
} from "../../support/workerd.ts";

const idsOf = ({ items }) => items.map(({ id }) => id);
const fieldsOf = async (call) => (await refusalOf(call)).errors.map(({ field }) => field);

describe("tickets", () => {
  test("a ticket keeps what it was given, in the board's own spelling", async () => {
    const board = await newBoard();
    await board.putLabel({ name: "Bug", color: "#ff0000" });
    const description = "# Ünï\u202fcode 👩‍👩‍👧 שלום\r\n\r\n  indented";
    const fields = {
      title: " Fix it ",
      description,
      status: "review",
      assignee: "Owner",
      labels: ["bug", "BUG", "new"],
    };
    const { id } = await board.createTicket(fields);

    expect(await board.getTicket({ id })).toMatchObject({
      ...{ title: "Fix it", description, status: "Review", assignee: "owner", labels: ["Bug", "new"] },
      ...{ priority: "normal", revision: 1, createdBy: { kind: "person", name: "owner" } },
    });
    await board.deleteLabel({ name: "bug" });
    expect((await board.getTicket({ id })).labels).toEqual(["new"]);
  });

  test("the revision is the ETag, a stale If-Match is refused, and an edit that changes nothing is none", async () => {
    const board = await newBoard();
    const { id } = await board.createTicket({ title: "One" });
    const path = `/boards/${board.slug}/tickets/${id}`;
    const edit = (title, etag) => send("PATCH", path, { body: { title }, headers: { "If-Match": etag } });

    const etag = (await send("GET", path)).headers.get("ETag");
    expect((await edit("One", etag)).headers.get("ETag")).toBe(etag);
    expect((await edit("Two", etag)).headers.get("ETag")).toBe('"2"');
    expect((await edit("Three", etag)).status).toBe(412);
    expect((await board.getTicket({ id })).title).toBe("Two");
  });

  test("pages run through the whole board in order, and filters narrow them", async () => {
    const board = await newBoard();
    const made = [];
    for (const status of ["Done", "Backlog", "Todo", "Backlog", "Todo"])
      made.push(await board.createTicket({ title: status, status }));
    await board.updateTicket({ id: made[2].id, labels: ["ui"], priority: "high", assignee: "owner" });

    const seen = [];
    for (
      let page = await board.listTickets({ limit: 2 });
      ;
      page = await board.listTickets({ limit: 2, cursor: page.nextCursor })
    ) {
      seen.push(...idsOf(page));
      if (!page.nextCursor) break;
    }
    expect(seen).toEqual([2, 4, 3, 5, 1]);
    for (const filter of [{ label: "UI" }, { priority: "high" }, { assignee: "owner" }]) {
      expect(idsOf(await board.listTickets(filter))).toEqual([3]);
    }
    expect(idsOf(await board.listTickets({ status: "todo", q: "" }))).toEqual([3, 5]);
    expect((await board.getBoard()).columns.map((column) => column.ticketCount)).toEqual([2, 0, 2, 0, 0, 0, 1]);
  });

  test("order holds after more moves into one gap than a float can halve", async () => {
    const board = await newBoard({ maxConcurrentRuns: 9 });
    const [top, one, other, bottom] = [await board.todo(), await board.todo(), await board.todo(), await board.todo()];
    for (let move = 0; move < 60; move++) {
      const [mover, below] = move % 2 ? [one, other] : [other, one];
      await board.moveTicket({ id: mover.id, status: "Todo", beforeId: below.id });
      expect(idsOf(await board.listTickets())).toEqual([top.id, mover.id, below.id, bottom.id]);
    }
    for (const { id } of [top, one, other, bottom]) expect((await board.take()).job.ticketId).toBe(id);
  });

  test("search finds words in titles, descriptions and comments, follows edits, and takes any text as text", async () => {
    const board = await newBoard();
    const [titled, described, discussed] = [
      await board.createTicket({ title: "Café opening hours" }),
      await board.createTicket({ title: "Footer", description: "Show the hours NOT the map" }),
      await board.createTicket({ title: "Logo" }),
    ];
    await board.createComment({ id: discussed.id, body: "It took hours" });
    const find = async (q) => idsOf(await board.listTickets({ q }));

    expect(await find("HOUR")).toEqual([titled.id, described.id, discussed.id]);
    expect([await find("cafe hours"), await find("NOT map"), await find("#3")]).toEqual([[1], [2], [3]]);
    for (const q of ['"', "*", "title:x", "(", "a OR", "'; drop table tickets; --", "%".repeat(200)])
      expect(await find(q)).toEqual([]);

    await board.updateTicket({ id: titled.id, title: "Bakery" });
    await board.deleteTicket({ id: discussed.id });
    expect([await find("hours"), await find("bakery")]).toEqual([[2], [1]]);
  });

  test("sub-tickets show progress, outlive their parent, and cannot form a loop", async () => {
    const board = await newBoard();
    const parent = await board.createTicket({ title: "Parent" });
    const child = await board.createTicket({ title: "Child", parentId: parent.id, status: "Done" });
    await board.createTicket({ title: "Sibling", parentId: parent.id });
    const grandchild = await board.createTicket({ title: "Grandchild", parentId: child.id });

    expect((await board.getTicket({ id: parent.id })).subTickets).toEqual({ total: 2, done: 1 });
    for (const parentId of [grandchild.id, parent.id, 99]) {
      expect(await fieldsOf(board.updateTicket({ id: parent.id, parentId }))).toEqual(["parentId"]);
    }
    await board.deleteTicket({ id: parent.id });
    expect((await board.getTicket({ id: child.id })).parentId).toBeNull();
  });

  test("dependencies cannot form a loop, and a refused edit stores none of itself", async () => {
    const board = await newBoard();
    const first = await board.createTicket({ title: "First" });
    const second = await board.createTicket({ title: "Second", dependsOn: [first.id] });
    const third = await board.todo({ dependsOn: [second.id, second.id] });

    expect(await fieldsOf(board.updateTicket({ id: first.id, labels: ["half"], dependsOn: [third.id] }))).toEqual([
      "dependsOn",
    ]);
    expect(await fieldsOf(board.createTicket({ title: "Orphan", dependsOn: [99] }))).toEqual(["dependsOn"]);
    expect([(await board.getBoard()).labels, idsOf(await board.listTickets())]).toEqual([[], [1, 2, 3]]);

    expect(await board.take()).toBeNull();
    await board.deleteTicket({ id: second.id });
    expect((await board.take()).brief.ticket.dependsOn).toEqual([]);
  });

  test("a scheduled ticket moves to Todo on its date", async () => {
    const board = await newBoard();
    const ticket = await board.createTicket({ title: "Later", assignee: "programmer", scheduledAt: inSeconds(3600) });
    passSeconds(3599);
    expect([await board.statusOf(ticket), await board.take()]).toEqual(["Scheduled", null]);
    passSeconds(1);
    expect((await board.take()).job.ticketId).toBe(ticket.id);
  });
});

describe("comments and the timeline", () => {
  test("the author comes from the credential, and mentions from the prose", async () => {
    const board = await newBoard();
    const { id } = await board.createTicket({ title: "Talk" });
    const body = "@Reviewer, look. Not `@programmer`, not me@owner.example, not @nobody";
    const comment = await board.createComment({ id, body, author: { kind: "agent", name: "programmer" } });

    expect(comment).toMatchObject({ author: { kind: "person", name: "owner" }, mentions: ["reviewer"] });
    expect(idsOf(await board.listMentions({ name: "reviewer" }))).toEqual([comment.id]);
    expect(idsOf(await board.listMentions({ name: "programmer" }))).toEqual([]);
  });

  test("the timeline tells the story in order, each event with its cause", async () => {
    const board = await newBoard();
    const { id } = await board.todo();
    await board.finish(await board.take(), "succeeded", { summary: "Done" });
    const { items } = await board.getTimeline({ id });
    const typeOf = (seq) => items.find((event) => event.seq === seq)?.type;

    expect(items.map(({ type, actor, causeSeq }) => [type, actor.kind, typeOf(causeSeq)])).toEqual([
      ["ticket.created", "person", undefined],
      ["job.proposed", "automation", "ticket.created"],
      ["run.started", "runner", "ticket.created"],
      ["ticket.changed", "agent", "run.started"],
      ["run.ended", "runner", "run.started"],
      ["comment.added", "agent", "run.started"],
      ["ticket.changed", "agent", "run.started"],
      ["job.ended", "runner", "run.started"],
    ]);
    expect(items[5].comment.body).toBe("Done");
  });
});

describe("columns and members", () => {
  test("a renamed column keeps its tickets, its meaning and its automations", async () => {
    const board = await newBoard();
    const { columns } = await board.getBoard();
    for (const [role, name] of [
      ["todo", "Ready"],
      ["review", "To check"],
    ]) {
      await board.updateColumn({ id: columns.find((column) => column.role === role).id, name });
    }
    const ticket = await board.todo({ status: "Ready" });
    await board.finish(await board.take());
    expect(await board.statusOf(ticket)).toBe("To check");
  });

  test("columns are added, ordered and deleted, but never from under a ticket, the ledger or an automation", async () => {
    const board = await newBoard();
    const { id } = await board.createColumn({ name: "Ideas", index: 0 });
    const names = async () => (await board.getBoard()).columns.map(({ name }) => name).slice(0, 3);
    expect(await names()).toEqual(["Ideas", "Backlog", "Scheduled"]);
    await board.updateColumn({ id, index: 1 });
    expect(await names()).toEqual(["Backlog", "Ideas", "Scheduled"]);
    expect(await fieldsOf(board.createColumn({ name: "IDEAS" }))).toEqual(["name"]);

    const whyNot = async (columnId) => (await refusalOf(board.deleteColumn({ id: columnId }))).detail;
    expect(await whyNot(1)).toContain("can be renamed, but not deleted");
    const ticket = await board.createTicket({ title: "An idea", status: "Ideas" });
    expect(await whyNot(id)).toContain("holds 1 ticket");
    await board.deleteTicket({ id: ticket.id });
    await board.putAutomations({
      automations: [{ id: "muse", trigger: { type: "ticketInColumn", columns: ["ideas"] } }],
    });
    expect(await whyNot(id)).toContain('The automation "muse"');

    await board.putAutomations({ automations: [] });
    await board.deleteColumn({ id });
    expect(await names()).toEqual(["Backlog", "Scheduled", "Todo"]);
  });

  test("an agent's profile reaches its lease, and removing the agent ends its work", async () => {
    const board = await newBoard();
    await board.createMember({ name: "writer", kind: "agent", profile: { model: "sonnet", env: ["DOCS_KEY"] } });
    await board.updateMember({ name: "writer", profile: { effort: "high" } });
    const ticket = await board.todo({ assignee: "writer" });
    const lease = await board.take();
    expect(lease.brief.profile).toMatchObject({ model: "sonnet", env: ["DOCS_KEY"], effort: "high", access: "write" });

    const profile = { model: "--help", env: ["SIGNALBOX_TOKEN"], maxTurn: 1 };
    expect(await fieldsOf(board.updateMember({ name: "writer", profile }))).toEqual([
      "profile.model",
      "profile.env[0]",
      "profile.maxTurn",
    ]);

    await board.deleteMember({ name: "writer" });
    expect((await board.getTicket({ id: ticket.id })).assignee).toBeNull();
    expect(await refusalOf(board.renew(lease))).toMatchObject({ reason: "cancelled" });
  });
});

test("an ingest token starts no agent and finishes nothing, and an agent cannot reopen what is done", async () => {
  const board = await newBoard();
  const ingest = board.as((await admin.createToken({ name: "form", role: "ingest" })).token);
  for (const fields of [{ status: "Done" }, { status: "Todo", assignee: "programmer" }]) {
    expect((await refusalOf(ingest.createTicket({ title: "A wish", ...fields }))).name).toBe("forbidden");
  }
  const { id } = await ingest.createTicket({ title: "A wish", assignee: "owner" });

  await board.todo();
  const agent = board.as((await board.take()).token);
  await agent.updateTicket({ id, priority: "high" });
  await board.moveTicket({ id, status: "Done" });
  expect((await refusalOf(agent.moveTicket({ id, status: "Todo" }))).detail).toContain("only a person can reopen");
});

test("a date long past wakes a ticket at once, and text that is not UTF-8 is refused", async () => {
  const board = await newBoard();
  const ticket = await board.createTicket({ title: "Overdue", scheduledAt: "0001-01-01T00:00:00Z" });
  expect(await board.statusOf(ticket)).toBe("Todo");

  const response = await fetchWorker(`/api/v1/boards/${board.slug}/tickets`, {
    method: "POST",
    headers: { Authorization: `Bearer ${adminToken}` },
    body: Buffer.from('{"title":"café"}', "latin1"),
  });
  expect([response.status, (await response.json()).detail]).toEqual([400, expect.stringContaining("UTF-8")]);
});

test("a label's new name reaches its tickets and automations, and is no edit of a ticket", async () => {
  const board = await newBoard();
  const ticket = await board.createTicket({ title: "Tagged", labels: ["ui", "bugg", "docs"] });
  const rule = (label) => ({
    conditions: [{ type: "labels", labels: [label] }],
    actions: [{ type: "setLabels", remove: [label] }],
  });
  await board.putAutomations({ automations: [{ id: "tidy", trigger: { type: "statusChange" }, ...rule("BUGG") }] });

  expect((await refusalOf(board.updateLabel({ name: "bugg", newName: "Docs" }))).errors[0].field).toBe("newName");
  await board.updateLabel({ name: "Bugg", newName: "bug" });
  expect(await board.getTicket(ticket)).toMatchObject({ labels: ["ui", "bug", "docs"], revision: ticket.revision });
  expect((await board.getAutomations()).automations).toMatchObject([rule("bug")]);
});
