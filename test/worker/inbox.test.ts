import { runInDurableObject } from "cloudflare:test";
import { expect, test } from "vitest";
import { limits } from "../../protocol/limits.ts";
import { raise, settle } from "../support/alerting.ts";
import { boardForChanges } from "../support/changes.ts";
import { admin, clientFor, newBoard, passSeconds, send } from "../support/workerd.ts";

const inbox = (client = admin) => client.getInbox({});
const lines = async (client = admin) => (await inbox(client)).items.map(({ kind, title }) => `${kind}: ${title}`);

test("one inbox holds what waits on every board, most urgent first, and each item leaves at its answer", async () => {
  const [shop, blog] = [await newBoard(), await newBoard()];
  await shop.createTicket({ title: "Read the report", status: "Review" });
  await shop.todo({ title: "Fails" });
  await shop.finish(await shop.take(), "permanent", { reason: "turn-limit" });
  await blog.updateMember({ name: "programmer", profile: { autonomy: "ask" } });
  await blog.todo({ title: "Asks" });
  await raise("Disk is filling", { severity: "warning" });
  await raise("Only news", { severity: "info" });
  passSeconds(1);
  await raise("Blog is down", { board: blog.slug });
  await settle(shop);

  const { items, total } = await inbox();
  expect(items).toMatchObject([
    { kind: "alert", title: "Blog is down", board: blog.slug },
    { kind: "approval", title: expect.stringContaining("Asks"), path: `/boards/${blog.slug}/approvals/1` },
    { kind: "blocked", title: "Fails", canRetry: true, detail: expect.stringContaining("after 1 failed run") },
    { kind: "alert", title: "Disk is filling", board: null },
    { kind: "review", title: "Read the report", merge: null },
  ]);
  expect([total, (await admin.listAlerts({ board: shop.slug })).items[0].state]).toEqual([5, "firing"]);

  await admin.acknowledgeAlert({ id: items[0].alertId });
  await blog.decideApproval({
    ...(await blog.getApproval({ id: items[1].approvalId })),
    decision: "approved",
    note: "Go",
  });
  await shop.retryTicket({ id: items[2].ticketId });
  await admin.snoozeAlert({ id: items[3].alertId, seconds: 60 });
  await shop.moveTicket({ id: items[4].ticketId, ...items[4].finish });
  await settle(shop);
  expect(await inbox()).toEqual({ items: [], unlisted: [], total: 0, unreachable: [] });
  passSeconds(61);
  expect(await lines()).toEqual(["alert: Disk is filling"]);
});

test("a change reaches the inbox only when it is a person's, and offers a merge only when the gate has nothing against it", async () => {
  const board = await boardForChanges();
  await board.todo();
  await board.runner.push(1);
  expect(await lines()).toEqual([]);
  await board.runner.check();
  await board.runner.review();
  await board.approved(2, { protectedPaths: ["infra/main.tf"] });

  const items = (await inbox()).items.sort((one, other) => one.ticketId - other.ticketId);
  expect(items).toMatchObject([
    { detail: "1 check passed · reviewer approved this commit", finish: null },
    { detail: "Only a person may merge a change to infra/main.tf", merge: null, finish: null },
  ]);
  await board.mergeChange(items[0].merge);
  expect((await inbox()).items).toMatchObject([{ ticketId: 2 }]);
});

test("the inbox counts what it does not list, and a board that cannot be asked is named, never empty", async () => {
  const [full, broken] = [await newBoard(), await newBoard()];
  const count = limits.inboxItemsPerKind + 2;
  for (let made = 0; made < count; made++) await full.createTicket({ title: "Stuck", status: "Blocked" });
  await runInDurableObject(broken.object(), (_, { storage }) => void storage.sql.exec("drop table runners"));
  expect(await inbox()).toMatchObject({
    items: { length: limits.inboxItemsPerKind },
    unlisted: [{ board: full.slug, count: 2 }],
    total: count,
    unreachable: [`board/${broken.slug}`],
  });
});

test("a mention is its person's alone, and leaves once it is read or answered", async () => {
  const board = await newBoard();
  const { token } = await admin.createToken({ name: "importer", role: "editor" });
  const mention = (id, body = "@owner, have a look") => board.as(token).createComment({ id, body });
  for (const title of ["Read", "Answered", "Deleted", "Left"]) await mention((await board.createTicket({ title })).id);
  await mention(4, "@Owner, once more");
  expect((await inbox()).total).toBe(4);
  expect(await lines(clientFor(token))).toEqual([]);

  await board.markRead({ id: 1 });
  await board.createComment({ id: 2, body: "A note for @owner, by the same" });
  await board.deleteTicket({ id: 3 });
  await board.as(token).markRead({ id: 4 });
  expect((await inbox()).items).toMatchObject([{ title: "Left", author: "importer", detail: "@Owner, once more" }]);

  await mention(1);
  expect((await inbox()).total).toBe(2);
  await board.markAllRead();
  expect(await lines()).toEqual([]);
});

test("a person who is kept to some boards finds nothing of the others, in the inbox, the status or a search", async () => {
  const [mine, theirs] = [await newBoard(), await newBoard()];
  await admin.createPerson({ name: "guest", role: "editor", boards: [mine.slug] });
  for (const board of [mine, theirs]) {
    await board.createMember({ name: "guest", kind: "person" });
    await board.createTicket({ title: "Salaries", status: "Blocked" });
    await board.createComment({ id: 1, body: "@guest, look" });
    await raise("Payroll is down", { board: board.slug });
  }
  await raise("The office is on fire");

  const code = new URL((await admin.createSignInLink({ person: "guest" })).url).hash.slice(1);
  const signedIn = await send("POST", "/session", { body: { code }, token: null });
  const headers = { Cookie: signedIn.headers.get("Set-Cookie").split(";")[0] };
  const get = async (path) => (await send("GET", path, { token: null, headers })).json();

  const { items } = await get("/inbox");
  expect(items).toMatchObject(["alert", "blocked", "mention"].map((kind) => ({ kind, board: mine.slug })));
  expect((await get("/status")).inbox).toEqual({ items, unlisted: [], total: 3, unreachable: [] });
  expect((await get("/search?q=salaries")).items).toMatchObject([{ board: mine.slug }]);
});
