import { expect, onTestFinished, test } from "vitest";
import { KITTYCLAW_PATH } from "../../protocol/kittyclaw-routes.ts";
import { limits } from "../../protocol/limits.ts";
import { adminToken, fetchWorker, newBoard, passSeconds } from "../support/workerd.ts";

/** A board whose programmer is at work on ticket 1, and its calls as a runner's relay would pass them on. */
async function atWork(profile = {}) {
  const board = await newBoard();
  await board.updateMember({ name: "programmer", profile });
  await board.todo({ title: "Mend the gate", labels: ["bug"], priority: "high" });
  const lease = await board.take();
  const send = (method, path, body?, token = lease.token) =>
    fetchWorker(`${KITTYCLAW_PATH}${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}` },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
  const on = (slug) => async (method, path, body?) => {
    const response = await send(method, `/api/projects/${slug}${path}`, body);
    return { status: response.status, body: await response.json() };
  };
  const call = on(board.slug);
  return { board, lease, send, on, call, get: async (path) => (await call("GET", path)).body };
}

const refused = (status, words) => ({ status, body: { error: expect.stringContaining(words) } });
const time = expect.stringMatching(/^\d{4}-.*Z$/);

test("a ticket is read in KittyClaw's shape, with its history", async () => {
  const { board, call, get } = await atWork();
  await board.createTicket({ title: "Buy a hinge", parentId: 1 });
  await board.createComment({ id: 1, body: "It squeaks.", note: true });
  await call("PATCH", "/tickets/1/status", { status: "Review", author: "owner" });
  await call("PATCH", "/tickets/1", { priority: "Critical" });

  const { activities, comments, ...shared } = await get("/tickets/1");
  expect(shared).toEqual({
    ...{ id: 1, title: "Mend the gate", description: "", status: "Review", priority: "Critical" },
    ...{ sortOrder: expect.any(Number), assignedTo: "programmer", createdBy: "owner", parentId: null },
    ...{ createdAt: time, updatedAt: time, labels: await get("/labels") },
    subTickets: [{ id: 2, title: "Buy a hinge", status: "Backlog", assignedTo: null }],
  });
  expect(shared.labels).toEqual([{ id: expect.any(Number), name: "bug", color: expect.stringMatching(/^#/) }]);
  expect(comments).toEqual([{ id: 1, ticketId: 1, content: "It squeaks.", author: "owner", createdAt: time }]);
  expect(activities.map(({ text }) => text)).toEqual([
    "created the ticket",
    "moved the ticket: Todo → InProgress",
    "moved the ticket: InProgress → Review",
    "set the priority to Critical",
  ]);
  expect(activities[2]).toMatchObject({ ticketId: 1, author: "programmer", createdAt: time });
  expect(await get("/tickets?status=Review")).toEqual([
    { ...shared, commentCount: 1, lastActivityAt: time, dueDate: null },
  ]);
  expect(await get("/members")).toContainEqual({ id: expect.any(Number), name: "Owner", slug: "owner" });
});

test("a list is filtered", async () => {
  const { call, get } = await atWork();
  await call("POST", "/tickets", { title: "Buy a hinge", parentId: 1, priority: "Idea" });
  const found = {
    "": [2, 1],
    "status=&search=": [2, 1],
    "status=backlog": [2],
    "priority=Required": [1],
    "priority=0": [2],
    "assignedto=programmer": [1],
    "createdBy=programmer": [2],
    "search=hinge": [2],
    "parentId=1&createdBy=owner": [],
    "parentId=1": [2],
  };
  for (const [query, ids] of Object.entries(found)) {
    expect(
      (await get(`/tickets?${query}`)).map(({ id }) => id),
      query,
    ).toEqual(ids);
  }
});

test("a list is whole across pages, and refused when it is too long", async () => {
  const { board, call, get } = await atWork();
  const before = { ...limits };
  onTestFinished(() => void Object.assign(limits, before));
  Object.assign(limits, { pageItems: 2, unpagedItems: 5 });
  for (const title of "abcd") await board.createTicket({ title });
  expect(await get("/tickets")).toHaveLength(5);

  await board.createTicket({ title: "One too many" });
  expect(await call("GET", "/tickets")).toEqual(refused(413, "Narrow it by status"));
  expect(await get("/tickets?status=Backlog")).toHaveLength(5);
  Object.assign(limits, { unpagedChars: 1000 });
  expect(await call("GET", "/tickets?status=Backlog")).toEqual(refused(413, "1000 characters"));
});

test("writes are the run's own, whoever the body names", async () => {
  const { board, call, get } = await atWork();
  const [bug] = await get("/labels");
  const sent = { title: "Oil it", createdBy: "owner", status: "Blocked", labelIds: [bug.id], assignedTo: "owner" };
  expect(await call("POST", "/tickets", { ...sent, description: null, parentId: null })).toMatchObject({
    status: 201,
    body: { id: 2, createdBy: "programmer", status: "Blocked", priority: "NiceToHave", labels: [bug] },
  });
  expect(await call("POST", "/tickets/2/comments", '\uFEFF{"Content": "Déjà fait", "author": "owner"}\r\n')).toEqual({
    status: 201,
    body: { id: 1, ticketId: 2, content: "Déjà fait", author: "programmer", createdAt: time },
  });

  await call("PATCH", "/tickets/2", {
    title: "Oil the hinge",
    status: "Todo",
    assignedTo: null,
    labelIds: null,
    id: 1,
  });
  const kept = { title: "Oil the hinge", status: "Blocked", assignee: "owner", labels: ["bug"] };
  expect(await board.getTicket({ id: 2 })).toMatchObject(kept);
  await call("PATCH", "/tickets/2", { assignedTo: "", labelIds: [] });
  expect(await board.getTicket({ id: 2 })).toMatchObject({ ...kept, assignee: null, labels: [] });
});

test("bad input is refused by the name that the skill gave it", async () => {
  const { board, call } = await atWork();
  const cases = [
    ["POST", "/tickets", { title: "A", assignedTo: "nobody" }, 400, 'assignedTo: There is no member "nobody"'],
    ["POST", "/tickets", { title: "A", labelIds: [3] }, 400, "labelIds: No label has the id 3"],
    ["POST", "/tickets", { title: "A", priority: "Urgent" }, 400, "priority: Use one of Idea, NiceToHave"],
    ["POST", "/tickets", {}, 400, "title: Is required"],
    ["POST", "/tickets", "{title", 400, "not JSON"],
    ["POST", "/tickets", "[]", 400, "a JSON object"],
    ["POST", "/tickets/1/comments", { content: " " }, 400, "content: Must not be blank"],
    ["POST", "/tickets/1/comments", "x".repeat(limits.requestBytes + 1), 413, "larger than"],
    ["PATCH", "/tickets/1/status", { status: "QA" }, 400, "Use one of Backlog"],
    ["PATCH", "/tickets/1/status", {}, 400, "status: Is required"],
    ["GET", "/tickets/9", undefined, 404, "no ticket #9"],
    ["GET", "/columns", undefined, 404, "get_board"],
    ["PUT", "/tickets/1/labels", { labelIds: [] }, 404, "PATCH …/tickets/{id} and labelIds"],
    ["DELETE", "/tickets/1", undefined, 404, "ask for it in your report"],
  ];
  for (const [method, path, body, status, words] of cases) {
    expect(await call(method, path, body)).toEqual(refused(status, words));
  }
  expect((await board.listTickets()).items).toHaveLength(1);
});

test("a run has its own authority and no more", async () => {
  const [granted, other] = [await newBoard(), await newBoard()];
  const { board, send, call, on } = await atWork({ boards: [granted.slug] });
  expect(await call("PATCH", "/tickets/1/status", { status: "Done" })).toEqual(refused(403, "Finish with your report"));
  expect(await on(other.slug)("GET", "/tickets")).toEqual(refused(403, `good only for the board ${board.slug}`));

  const guest = on(granted.slug);
  expect((await guest("POST", "/tickets", { title: "A favour" })).body.createdBy).toBe(`${board.slug}/programmer`);
  expect((await guest("GET", "/tickets/1")).body).toMatchObject({ title: "A favour", activities: [] });
  expect(await guest("PATCH", "/tickets/1", { title: "Mine" })).toEqual(refused(403, "only read and file"));

  expect((await send("GET", "/api/docs")).headers.get("Content-Type")).toMatch(/^text\/markdown/);
  expect((await send("GET", "/api/docs", undefined, "guessed")).status).toBe(401);
  expect((await send("GET", `/api/projects/${board.slug}/tickets`, undefined, adminToken)).status).toBe(403);

  passSeconds(3600);
  expect(await call("GET", "/tickets/1")).toEqual(refused(409, "so stop"));
  expect(await call("POST", "/tickets/1/comments", { content: "Late" })).toEqual(refused(409, "expired"));
});

test("an agent that may close its ticket is told that the move waits", async () => {
  const { board, lease, call } = await atWork({ canClose: true });
  const { body } = await call("PATCH", "/tickets/1/status", { status: "Done" });
  expect(body).toMatchObject({ status: "InProgress", notice: expect.stringContaining("once your run has ended") });
  await board.finish(lease);
  expect(await board.statusOf({ id: 1 })).toBe("Done");
});
