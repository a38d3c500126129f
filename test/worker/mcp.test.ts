import { expect, test } from "vitest";
import { admin, fetchWorker, newBoard, passSeconds } from "../support/workerd.ts";

async function rpc(token, method, params = {}) {
  const response = await fetchWorker("/mcp", {
    method: "POST",
    headers: {
      Authorization: `Bearer ${token}`,
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  if (!response.ok) return { status: response.status };
  return JSON.parse(/\{.*\}/s.exec(await response.text())[0]).result;
}

const toolsOf = async (token) => (await rpc(token, "tools/list")).tools.map(({ name }) => name);

async function use(token, name, input = {}) {
  const { content, isError } = await rpc(token, "tools/call", { name, arguments: input });
  return isError ? { error: content[0].text } : JSON.parse(content[0].text);
}

test("an agent reads, comments on, creates and moves tickets under its own name, while its lease lasts", async () => {
  const [board, other] = [await newBoard(), await newBoard()];
  const { id } = await board.todo();
  const { token } = await board.take();

  expect(await use(token, "get_ticket", { id })).toMatchObject({ title: "A task" });
  expect(await use(token, "add_comment", { id, body: "On it" })).toMatchObject({
    author: { kind: "agent", name: "programmer" },
  });
  const created = await use(token, "create_ticket", { title: "Found on the way" });
  expect(await use(token, "move_ticket", { id: created.id, status: "Blocked" })).toMatchObject({ status: "Blocked" });
  expect((await use(token, "list_tickets", { q: "way" })).items).toHaveLength(1);

  expect(await use(token, "set_tile", { name: "tests", state: "green", number: 45 })).toMatchObject({ number: 45 });

  expect((await use(token, "move_ticket", { id, status: "Done" })).error).toContain("You may not");
  expect((await use(token, "list_tickets", { slug: other.slug })).error).toContain("only for the board");
  passSeconds(60);
  expect((await use(token, "add_comment", { id, body: "Late" })).error).toContain("expired");
});

test("each role is offered only its own tools", async () => {
  const tokenFor = async (role) => (await admin.createToken({ name: role, role })).token;
  expect(await toolsOf(await tokenFor("ingest"))).toContain("create_ticket");
  expect(await toolsOf(await tokenFor("ingest"))).not.toContain("get_ticket");
  expect(await toolsOf(await tokenFor("viewer"))).toEqual(expect.arrayContaining(["list_boards", "get_ticket"]));
  expect(await toolsOf(await tokenFor("viewer"))).not.toContain("add_comment");
  expect(await rpc("wrong", "tools/list")).toEqual({ status: 401 });
});

test("a person runs every board of theirs by chat, and no tool approves, merges or changes who may do what", async () => {
  const [one, other] = [await newBoard(), await newBoard()];
  const { token } = await admin.createToken({ name: "chat", role: "admin" });
  expect((await use(token, "list_boards", { limit: 200 })).items.map(({ slug }) => slug)).toEqual(
    expect.arrayContaining([one.slug, other.slug]),
  );

  await other.updateMember({ name: "programmer", profile: { autonomy: "ask" } });
  for (const { slug } of [one, other]) {
    const { id } = await use(token, "create_ticket", { slug, title: "By chat", assignee: "programmer" });
    expect(await use(token, "move_ticket", { slug, id, status: "todo" })).toMatchObject({ status: "Todo" });
    expect(await use(token, "add_comment", { slug, id, body: "Soon", note: true })).toMatchObject({ body: "Soon" });
  }
  expect((await use(token, "list_pending_approvals")).items).toMatchObject([{ board: other.slug }]);
  expect(await use(token, "retry_ticket", { slug: other.slug, id: 1 })).toMatchObject({
    waitingFor: { kind: "approval" },
  });
  await use(token, "halt_board", { slug: one.slug });
  expect([await one.take(), await other.take()]).toEqual([null, null]);
  expect(JSON.stringify(await use(token, "get_status"))).toContain(one.slug);

  expect((await toolsOf(token)).filter((tool) => !/^(list|get|search)_/.test(tool))).not.toContainEqual(
    expect.stringMatching(/approve|decide|merge|revert|resume|release|policy|token|person|member|automation/),
  );
});
