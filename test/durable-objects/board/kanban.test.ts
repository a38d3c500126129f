import { runInDurableObject } from "cloudflare:test";
import { describe, expect, test } from "vitest";
import { attachmentPath } from "../../../protocol/attachment-links.ts";
import { limits } from "../../../protocol/limits.ts";
import { admin, newBoard, passSeconds, refusalOf, spyOnSql } from "../../support/workerd.ts";

async function boardWith(count) {
  const board = await newBoard();
  for (let id = 1; id <= count; id++) await board.createTicket({ title: `Ticket ${id}` });
  const sam = board.as((await admin.createToken({ name: "sam", role: "editor" })).token);
  const ids = async (filter, client = board) => (await client.listTickets(filter)).items.map(({ id }) => id);
  async function edit(fields) {
    const { changed } = await board.updateTickets(fields);
    return async () => (await board.undoEdits({ seqs: changed.map(({ seq }) => seq) })).outcomes;
  }
  return { board, sam, ids, edit };
}

async function rowsWrittenBy(board, act) {
  const exec = await runInDurableObject(board.object(), (_, { storage }) => spyOnSql(storage.sql));
  await act();
  const rows = await runInDurableObject(board.object(), () =>
    exec.mock.results.reduce((sum, { value }) => sum + value.rowsWritten, 0),
  );
  exec.mockRestore();
  return rows;
}

describe("a bulk edit", () => {
  test("changes every ticket, in the order given, and leaves out those that are already so", async () => {
    const { board, ids } = await boardWith(4);
    await board.updateTicket({ id: 1, labels: ["Bug", "old"] });
    await board.updateTickets({ ids: [4], status: "Blocked" });
    const fields = { status: "blocked", assignee: "owner", addLabels: ["bug"], removeLabels: ["OLD"] };
    await board.updateTickets({ ids: [3, 1, 3], beforeId: 4, ...fields });
    expect(await ids({ status: "Blocked" })).toEqual([3, 1, 4]);
    expect(await board.getTicket({ id: 1 })).toMatchObject({ assignee: "owner", labels: ["Bug"] });
    expect(await ids({ unassigned: true })).toEqual([2, 4]);
    expect((await board.updateTickets({ ids: [1, 2, 3], ...fields })).changed).toMatchObject([{ ticketId: 2 }]);
  });

  test("that is refused changes nothing, and names the tickets in the way", async () => {
    const { board, ids } = await boardWith(3);
    await board.updateTicket({ id: 2, labels: Array.from({ length: limits.labelsPerTicket }, (_, n) => `l${n}`) });
    const why = async (fields) => (await refusalOf(board.updateTickets({ status: "Done", ...fields }))).detail;
    expect(await why({ ids: [1, 8, 9] })).toContain("has no #8, #9");
    expect(await why({ ids: [1, 2, 3], addLabels: ["more"] })).toContain("#2 would have more than 20 labels");
    expect(await why({ ids: [1], assignee: "nobody" })).toContain('no member "nobody"');
    expect(await why({ ids: Array.from({ length: limits.ticketsPerEdit + 1 }, () => 1) })).toContain("200");
    expect(await ids({ status: "Backlog" })).toEqual([1, 2, 3]);
  });
});

describe("undo", () => {
  test("puts tickets back in their places, through several edits, and only once", async () => {
    const { board, ids, edit } = await boardWith(4);
    const undoOrder = await edit({ ids: [4], status: "Backlog", beforeId: 1 });
    const undoMove = await edit({ ids: [3, 4, 1], status: "Done", priority: "high", addLabels: ["x"] });
    const undoAssignment = await edit({ ids: [1], assignee: "owner" });
    await board.createTicket({ title: "Takes the place of #3" });
    await undoAssignment();
    expect(await undoMove()).toMatchObject([3, 4, 1].map((ticketId) => ({ ticketId, undone: true, note: null })));
    expect(await ids({})).toEqual([4, 1, 2, 3, 5]);
    expect(await board.getTicket({ id: 1 })).toMatchObject({ assignee: null, priority: "normal", labels: [] });
    await undoOrder();
    expect(await ids({})).toEqual([1, 2, 3, 5, 4]);
    expect((await undoMove()).map(({ undone }) => undone)).toEqual([false, false, false]);
  });

  test("leaves a later change alone, even one back to the same value, and undoes the rest", async () => {
    const { board, sam, ids, edit } = await boardWith(5);
    const undo = await edit({ ids: [1, 2, 3, 4, 5], status: "Blocked" });
    await sam.updateTicket({ id: 1, status: "Done" });
    await sam.updateTicket({ id: 1, status: "Blocked" });
    await sam.updateTicket({ id: 2, title: "Reworded", priority: "low" });
    await board.updateTicket({ id: 3, status: "Done" });
    await board.deleteTicket({ id: 4 });
    expect((await undo()).map(({ note }) => note)).toEqual([
      "#1 was left as it is: sam has changed it since.",
      null,
      "#3 was left as it is: you have changed it since.",
      "#4 has been deleted.",
      null,
    ]);
    expect(await ids({ status: "Backlog" })).toEqual([2, 5]);
    expect(await board.getTicket({ id: 2 })).toMatchObject({ title: "Reworded", priority: "low" });

    const [{ seq }] = (await sam.updateTickets({ ids: [5], priority: "high" })).changed;
    expect(await refusalOf(board.undoEdits({ seqs: [seq] }))).toMatchObject({ status: 403 });
    expect(await refusalOf(board.undoEdits({ seqs: [1] }))).toMatchObject({ status: 422 });
  });

  test("stops the run that the move started and says so, but leaves finished work in Review", async () => {
    const { board, edit } = await boardWith(3);
    const undo = await edit({ ids: [1, 2, 3], status: "Todo", assignee: "programmer" });
    const [finished, live] = [await board.take(), await board.take()];
    await board.finish(finished);
    expect(await undo()).toEqual([
      { ticketId: 1, undone: false, note: "#1 was left as it is: programmer has changed it since." },
      { ticketId: 2, undone: true, note: expect.stringMatching(/already started on #2. Its run is now stopped/) },
      { ticketId: 3, undone: true, note: null },
    ]);
    expect(await refusalOf(board.renew(live))).toMatchObject({ reason: "cancelled" });
    expect(await Promise.all([1, 2, 3].map((id) => board.statusOf({ id })))).toEqual(["Review", "Backlog", "Backlog"]);
    expect(await board.take()).toBeNull();
  });

  test("says when the move stopped a run, and when the way back is gone", async () => {
    const { board, edit } = await boardWith(0);
    await board.todo();
    await board.take();
    const [{ note }] = await (await edit({ ids: [1], status: "Backlog" }))();
    expect(note).toContain("was already stopped");

    await board.createMember({ name: "kim", kind: "person" });
    await board.updateTicket({ id: 1, assignee: "kim" });
    const undo = await edit({ ids: [1], assignee: null });
    await board.deleteMember({ name: "kim" });
    expect(await undo()).toMatchObject([{ undone: false, note: expect.stringContaining('no member "kim"') }]);
  });
});

describe("unread marks", () => {
  test("show others' news to each reader until they have seen it", async () => {
    const { board, sam, ids } = await boardWith(3);
    expect(await ids({ unread: true })).toEqual([]);
    expect(await ids({ unread: true }, sam)).toEqual([1, 2, 3]);

    await sam.createComment({ id: 1, body: "Seen" });
    const { seq } = (await board.getTimeline({ id: 1 })).items.at(-1);
    await sam.createComment({ id: 1, body: "Not yet seen" });
    await sam.updateTicket({ id: 2, priority: "high" });
    await sam.moveTicket({ id: 3, status: "Backlog", beforeId: 1 });
    await board.markRead({ id: 1, seq });
    expect(await ids({ unread: true })).toEqual([1, 2]);
    await board.markRead({ id: 1 });
    expect((await board.listTickets()).items.map(({ unread }) => unread)).toEqual([false, false, true]);

    await sam.markAllRead();
    await board.createComment({ id: 2, body: "Later" });
    expect(await ids({ unread: true }, sam)).toEqual([2]);
    expect(await ids({ unread: true })).toEqual([2]);
  });

  test("cost a few written rows when there was news, and none when there was not", async () => {
    const { board, sam } = await boardWith(20);
    expect(await rowsWrittenBy(board, () => sam.markRead({ id: 1 }))).toBe(3);
    expect(await rowsWrittenBy(board, () => sam.markRead({ id: 1 }))).toBe(0);
    expect(await rowsWrittenBy(board, () => sam.markAllRead())).toBeLessThanOrEqual(5);
  });
});

test("a kanban is read once, and then only what has changed", async () => {
  const { board, sam } = await boardWith(5);
  const idsOf = (tickets) => tickets.map(({ id }) => id);
  const filter = { priority: "normal", limit: 2 };
  const first = await board.getKanban(filter);
  expect(first.pages.map(({ items }) => idsOf(items))).toEqual([[1, 2], [], [], [], [], [], []]);

  await board.updateTicket({ id: 1, priority: "low" });
  await board.updateTicket({ id: 4, parentId: 2 });
  await board.deleteTicket({ id: 5 });
  await sam.markAllRead();
  const next = await board.getKanban({ ...filter, after: first.seq, cursor: first.pages[0].nextCursor });
  expect(next.updates).toMatchObject({ ids: [1, 4, 2, 5], deletedIds: [5] });
  expect(idsOf(next.updates.tickets).sort()).toEqual([2, 4]);
  expect(next.pages).toMatchObject([{ status: "Backlog", items: [{ id: 3 }, { id: 4 }], nextCursor: null }]);
  expect((await board.getKanban({ after: next.seq })).updates.ids).toEqual([]);

  await board.updateColumn({ id: 1, name: "Ideas" });
  expect((await board.getKanban({ after: next.seq })).updates).toBeNull();
  expect((await board.getKanban({ after: 1e9 })).updates).toBeNull();
});

test("an upload joins the first ticket whose text links to it, before its agent starts", async () => {
  const { board, sam } = await boardWith(0);
  const upload = async (name) => (await sam.createLooseAttachment({ name, content: new Uint8Array([1]) })).id;
  const image = (id) => `![](${attachmentPath(board.slug, id)})`;
  const names = async (id) => (await board.listAttachments({ id })).items.map(({ name }) => name);
  const [a, b, c, abandoned] = [await upload("a.png"), await upload("b.png"), await upload("c.png"), await upload("d")];

  await board.createTicket({ title: "First", description: `${image(a)} ${attachmentPath("other", b)}` });
  await board.todo({ description: image(b) });
  await board.createComment({ id: 2, body: image(a) });
  await board.updateTicket({ id: 1, acceptanceCriteria: image(c) });
  expect([await names(1), await names(2)]).toEqual([["a.png", "c.png"], ["b.png"]]);
  expect((await board.take()).brief.attachmentIds).toEqual([b, a]);

  passSeconds(limits.looseAttachmentDays * 86_400 + 1);
  for (let count = 0; count < limits.looseAttachments; count++) await upload("more.png");
  expect(await refusalOf(upload("more.png"))).toMatchObject({ status: 409 });
  expect(await refusalOf(board.getAttachmentContent({ id: abandoned }))).toMatchObject({ status: 404 });
  expect(await names(2)).toEqual(["b.png"]);
});
