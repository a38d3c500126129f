import { listDurableObjectIds } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { ITEM_ID_CHARS } from "../../protocol/briefing.ts";
import { limits } from "../../protocol/limits.ts";
import { operations, routes } from "../../protocol/operations.ts";
import { readEveryPage } from "../../protocol/paging.ts";
import { admin, fetchWorker, newBoard, passSeconds, refusalOf, send } from "../support/workerd.ts";

test.each([
  [{}, 422, "title"],
  [{ title: "  " }, 422, "title"],
  [{ title: "two\nlines" }, 422, "title"],
  [{ title: "a\u0000b" }, 422, "title"],
  ['{"title": "half \\ud83d"}', 422, "title"],
  [{ title: "x", description: "x".repeat(limits.descriptionChars + 1) }, 422, "description"],
  [{ title: "x", priority: "urgent" }, 422, "priority"],
  [{ title: "x", status: "Doing" }, 422, "status"],
  [{ title: "x", assignee: "nobody" }, 422, "assignee"],
  [{ title: "x", labels: ["fine", 7] }, 422, "labels[1]"],
  [{ title: "x", labels: ["fine"], parentId: 1e30 }, 422, "parentId"],
  [{ title: "x", scheduledAt: "tomorrow" }, 422, "scheduledAt"],
  [{ title: "x", scheduledAt: "0000-01-01T00:00:00+02:00" }, 422, "scheduledAt"],
  ["{title: x}", 400, undefined],
  ["[]", 400, undefined],
  [{ title: "x", padding: "x".repeat(limits.requestBytes) }, 413, undefined],
])("bad ticket %# gets a problem that names the field, and stores nothing", async (body, status, field) => {
  const board = await newBoard();
  const before = await board.listEvents();
  const response = await send("POST", `/boards/${board.slug}/tickets`, { body });

  expect([response.status, response.headers.get("Content-Type")]).toEqual([status, "application/problem+json"]);
  const problem = await response.json();
  expect([problem.status, problem.errors?.[0].field]).toEqual([status, field]);
  expect(await board.listEvents()).toEqual(before);
});

test("input at the limit, or saved with a BOM, is accepted", async () => {
  const board = await newBoard();
  const description = "é".repeat(limits.descriptionChars);
  const body = `\ufeff${JSON.stringify({ title: "x", description })}\r\n`;
  expect(await (await send("POST", `/boards/${board.slug}/tickets`, { body })).json()).toMatchObject({ description });
});

test("no odd value in any field of any route is a 500", async () => {
  const board = await newBoard();
  await board.todo();
  const lease = await board.take();
  for (const [name, { method, path }] of Object.entries(routes)) {
    if (/^(delete|halt)/.test(name)) continue;
    const target = path
      .replace("{slug}", board.slug)
      .replace("runs/{id}", `runs/${lease.id}`)
      .replace(/\{\w+\}/g, "1");
    for (const value of [null, -1, 1e300, "1:x", "%ff'\"", [[]], { a: 1 }]) {
      const fields = Object.keys(operations[name].input.shape).map((field) => [field, value]);
      const requests =
        method === "GET"
          ? fields.map((field) => send(method, `${target}?${new URLSearchParams([field])}`))
          : [send(method, target, { body: Object.fromEntries(fields) })];
      for (const { status } of await Promise.all(requests))
        expect([name, value, status < 500]).toEqual([name, value, true]);
    }
  }
});

test("a mistyped limit is refused, not ignored", async () => {
  const board = await newBoard();
  const { errors } = await refusalOf(board.updatePolicy({ dailyBudget: 1, leaseSeconds: 1 }));
  expect(errors.map(({ field }) => field).sort()).toEqual(["dailyBudget", "leaseSeconds"]);
});

test("an unknown board, route or method says so, and creates no object", async () => {
  const before = await listDurableObjectIds(env.BOARD);
  expect(await refusalOf(admin.getBoard({ slug: "typo" }))).toMatchObject({
    status: 404,
    detail: 'There is no board "typo".',
  });
  expect(await listDurableObjectIds(env.BOARD)).toHaveLength(before.length);
  expect((await send("GET", "/bords")).status).toBe(404);
  const response = await send("PUT", "/boards");
  expect([response.status, response.headers.get("Allow")]).toEqual([405, "GET, POST"]);
});

test("a board's slug comes from its name, and is taken once", async () => {
  const [made, lost] = await Promise.allSettled([1, 2].map(() => admin.createBoard({ name: "Crème Brûlée (v2)" })));
  expect([made, lost].map((result) => result.value?.slug ?? result.reason.problem.status).sort()).toEqual([
    409,
    "creme-brulee-v2",
  ]);
  expect((await refusalOf(admin.createBoard({ name: "看板" }))).errors).toMatchObject([{ field: "slug" }]);
});

test("an Idempotency-Key belongs to one body, one route and one credential, for a day", async () => {
  const board = await newBoard();
  const key = { idempotencyKey: "k" };
  const { token } = await admin.createToken({ name: "other", role: "editor" });
  const first = await board.createTicket({ title: "One" }, key);

  expect(await refusalOf(board.createTicket({ title: "Two" }, key))).toMatchObject({
    status: 422,
    name: "idempotency-key-reused",
  });
  expect((await board.as(token).createTicket({ title: "One" }, key)).id).toBe(2);
  for (const id of [1, 2]) expect((await board.createComment({ id, body: "Hello" }, key)).ticketId).toBe(id);
  expect(await board.createTicket({ title: "One" }, key)).toEqual(first);
  passSeconds(24 * 3600);
  expect((await board.createTicket({ title: "Two" }, key)).id).toBe(3);
});

test("a request that answers 204 has one effect too, but a claim that found nothing may be repeated", async () => {
  const board = await newBoard();
  const key = { idempotencyKey: "k" };
  for (const _ of [1, 2]) await board.releaseBrake({ key: "blocked" }, key);
  const { items } = await board.listEvents({});
  expect(items.filter(({ type }) => type === "brake.released")).toHaveLength(1);

  await admin.unmarkBriefingItems({ ids: ["a".repeat(ITEM_ID_CHARS)] }, key);
  expect(await admin.unmarkBriefingItems({ ids: ["a".repeat(ITEM_ID_CHARS)] }, key)).toBeNull();
  expect(await refusalOf(admin.unmarkBriefingItems({ ids: ["b".repeat(ITEM_ID_CHARS)] }, key))).toMatchObject({
    status: 422,
  });

  expect(await board.claim({ runner: "workshop" }, key)).toBeNull();
  await board.createTicket({ title: "One", status: "Todo", assignee: "programmer" });
  expect(await board.claim({ runner: "workshop" }, key)).toMatchObject({ job: { ticketId: 1 } });
});

test("a short list comes whole, or a page at a time when it is given a limit", async () => {
  const board = await newBoard();
  const whole = await board.listMembers({});
  expect(whole.nextCursor).toBeNull();
  expect((await board.listMembers({ limit: 2 })).items).toEqual(whole.items.slice(0, 2));
  expect(await readEveryPage(({ cursor }) => board.listMembers({ limit: 2, cursor }))).toEqual(whole.items);
  expect((await refusalOf(board.listMembers({ cursor: "-1" }))).errors).toMatchObject([{ field: "cursor" }]);
});

test("the OpenAPI document offers an Idempotency-Key only where a record is kept", async () => {
  const { paths } = await (await send("GET", "/openapi.json", { token: null })).json();
  const offersKey = (name) => paths[routes[name].path].post.parameters.some((each) => each.name === "Idempotency-Key");
  expect(["createTicket", "claim", "releaseBrake", "startBackup"].filter(offersKey)).toEqual([
    "createTicket",
    "claim",
    "releaseBrake",
  ]);
});

test("the OpenAPI document and its page describe every route, and replies match their schemas", async () => {
  const { paths } = await (await send("GET", "/openapi.json", { token: null })).json();
  const page = await (await fetchWorker("/api/docs")).text();
  for (const [name, { method, path }] of Object.entries(routes)) {
    expect(paths[path][method.toLowerCase()].operationId).toBe(name);
    expect(page).toContain(`id="${name}"`);
  }
  const claim = paths["/boards/{slug}/claim"].post;
  expect(Object.keys(claim.responses)).toEqual(["201", "204", "default"]);
  expect(claim.requestBody.content["application/json"].schema.required).toEqual(["runner"]);

  const board = await newBoard();
  await board.todo();
  const lease = await board.take();
  expect(operations.claim.reply.parse(lease)).toEqual(lease);
  await board.finish(lease, "permanent", { summary: "No" });
  for (const name of [
    "getBoard",
    "listTickets",
    "listJobs",
    "listRuns",
    "listRunners",
    "getTimeline",
    "listAudit",
    "listTokens",
  ]) {
    const reply = await board[name]({ id: 1 });
    expect(operations[name].reply.parse(reply)).toEqual(reply);
  }
});
