import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { describe, expect, test } from "vitest";
import { CLOSE_REVOKED } from "../../protocol/socket.ts";
import worker from "../../worker/index.ts";
import {
  admin,
  clientFor,
  eventually,
  fetchWorker,
  listen,
  newBoard,
  ORIGIN,
  passSeconds,
  refusalOf,
  send,
} from "../support/workerd.ts";

const tokenFor = async (role, board?) => (await admin.createToken({ name: role, role, board })).token;
const codeOf = ({ url }) => new URL(url).hash.slice(1);
const signIn = (code, headers = {}) => send("POST", "/session", { body: { code }, token: null, headers });

async function sessionOf(person?) {
  const response = await signIn(codeOf(await admin.createSignInLink({ person })));
  return response.headers.get("Set-Cookie").split(";")[0];
}

describe("roles", () => {
  test("a token for one board reaches no other, and nothing of the workspace", async () => {
    const [own, other] = [await newBoard(), await newBoard()];
    await own.todo();
    const boardAdmin = await tokenFor("admin", own.slug);
    for (const token of [await tokenFor("runner", own.slug), (await own.take()).token, boardAdmin]) {
      expect((await own.as(token).listTickets()).items).toHaveLength(1);
      expect(await refusalOf(other.as(token).listTickets())).toMatchObject({ status: 403 });
    }
    const limited = clientFor(boardAdmin);
    expect((await limited.listBoards({})).items).toMatchObject([{ slug: own.slug }]);
    expect(await refusalOf(limited.createToken({ name: "more", role: "admin", slug: own.slug }))).toMatchObject({
      status: 403,
    });
    expect(await refusalOf(limited.createSignInLink({}))).toMatchObject({ status: 403 });
  });

  test("a run token cannot be altered to name another run or board", async () => {
    const [own, other] = [await newBoard(), await newBoard()];
    await own.todo();
    const { token } = await own.take();
    expect(await refusalOf(other.as(token.replace(own.slug, other.slug)).getBoard())).toMatchObject({ status: 401 });
    expect(await refusalOf(own.as(token.replace(".1_", ".2_")).getBoard())).toMatchObject({ status: 401 });
  });

  test("with no admin secret the Worker refuses everything", async () => {
    for (const path of ["/healthz", "/api/v1/boards", "/mcp"]) {
      const request = new Request(ORIGIN + path, { headers: { Authorization: "Bearer " } });
      const response = await worker.fetch(request, { ...env, SIGNALBOX_ADMIN_TOKEN: " " });
      expect(await response.json()).toMatchObject({
        status: 503,
        detail: expect.stringContaining("SIGNALBOX_ADMIN_TOKEN"),
      });
    }
    expect((await fetchWorker("/healthz")).status).toBe(200);
  });
});

describe("tokens", () => {
  test("a repeated request gives the same secret again, though no store holds one", async () => {
    const board = await newBoard();
    await board.todo();
    const twice = async (call, input) => {
      const replies = await Promise.all([1, 2].map(() => call(input, { idempotencyKey: board.slug })));
      expect(replies[1]).toEqual(replies[0]);
      return replies[0];
    };
    const secrets = [
      (await twice(admin.createToken, { name: "ci", role: "editor" })).token,
      (await twice(board.claim, { runner: "laptop" })).token,
      codeOf(await twice(admin.createSignInLink, {})),
      await sessionOf(),
    ];

    const tables = ["tokens", "sessions", "sign_in_links", "idempotency_records", "audit_log"];
    const inD1 = await Promise.all(tables.map((table) => env.DB.prepare(`select * from ${table}`).raw()));
    const inBoard = await runInDurableObject(board.object(), (_, { storage }) =>
      ["runs", "idempotency_records", "outbox"].map((table) => storage.sql.exec(`select * from ${table}`).toArray()),
    );
    expect([...inD1, ...inBoard].every((rows) => rows.length > 0)).toBe(true);
    for (const secret of secrets) expect(JSON.stringify([inD1, inBoard])).not.toContain(secret.slice(-64));
  });

  test("a revoked token stops working at once, and its sockets close", async () => {
    const board = await newBoard();
    const { id, token } = await admin.createToken({ name: "laptop", role: "runner", board: board.slug });
    const [revoked, kept] = [await listen(board.slug, { token, runner: "laptop" }), await listen(board.slug)];
    await board.as(token).claim({ runner: "laptop" });

    await admin.revokeToken({ id });
    expect(await refusalOf(board.as(token).claim({ runner: "laptop" }))).toMatchObject({ status: 401 });
    await eventually(() => expect(revoked.closeCode).toBe(CLOSE_REVOKED));
    expect(kept.closeCode).toBeUndefined();
  });

  test("revoked through another isolate, a token works for 3 seconds at most, and an admin's or a socket not at all", async () => {
    const board = await newBoard();
    const editor = await admin.createToken({ name: "script", role: "editor" });
    const boss = await admin.createToken({ name: "deploys", role: "admin" });
    for (const { token } of [editor, boss]) await board.as(token).getPolicy();
    await env.DB.prepare("delete from tokens where id in (?, ?)").bind(editor.id, boss.id).run();

    expect(await refusalOf(board.as(boss.token).getPolicy())).toMatchObject({ status: 401 });
    const headers = { Authorization: `Bearer ${editor.token}`, Upgrade: "websocket" };
    expect((await fetchWorker(`${ORIGIN}/api/v1/boards/${board.slug}/socket`, { headers })).status).toBe(401);
    passSeconds(3);
    expect(await refusalOf(board.as(editor.token).getPolicy())).toMatchObject({ status: 401 });
  });

  test("a deleted board takes its tokens and tickets along, and its slug starts afresh", async () => {
    const board = await newBoard();
    await board.todo();
    const token = await tokenFor("runner", board.slug);
    await board.deleteBoard();
    expect(await refusalOf(board.getBoard())).toMatchObject({ status: 404 });

    await admin.createBoard({ name: "Again", slug: board.slug });
    expect((await board.listTickets()).items).toEqual([]);
    expect(await refusalOf(board.as(token).getBoard())).toMatchObject({ status: 401 });
  });
});

describe("sessions", () => {
  test("a sign-in link works once, for one of two browsers that race, and for fifteen minutes", async () => {
    const [code, unused] = [codeOf(await admin.createSignInLink({})), codeOf(await admin.createSignInLink({}))];
    const responses = await Promise.all([signIn(code), signIn(code)]);
    expect(responses.map(({ status }) => status).sort()).toEqual([201, 401]);
    expect(responses.find(({ ok }) => ok).headers.get("Set-Cookie")).toMatch(
      /^__Host-.*HttpOnly; Secure; SameSite=Strict/,
    );

    passSeconds(15 * 60);
    expect((await signIn(unused)).status).toBe(401);
  });

  test("a session changes nothing and opens no socket from another origin", async () => {
    const board = await newBoard();
    const Cookie = await sessionOf();
    const post = async (headers) =>
      (
        await send("POST", `/boards/${board.slug}/tickets`, {
          body: { title: "x" },
          token: null,
          headers: { Cookie, ...headers },
        })
      ).status;

    for (const headers of [
      {},
      { Origin: "https://signalbox.test:8443" },
      { Origin: "null" },
      { "Sec-Fetch-Site": "same-site" },
    ]) {
      expect(await post(headers)).toBe(403);
    }
    expect(await post({ Origin: ORIGIN })).toBe(201);

    const foreign = { Cookie, Upgrade: "websocket", Origin: "https://elsewhere.test" };
    expect((await fetchWorker(`/api/v1/boards/${board.slug}/socket`, { headers: foreign })).status).toBe(403);
    await listen(board.slug, { headers: { Cookie, Origin: ORIGIN } });
    expect((await signIn(codeOf(await admin.createSignInLink({})), { Origin: "https://elsewhere.test" })).status).toBe(
      403,
    );
  });

  test("a person has their current role, pairs only their own devices, and is signed out when removed", async () => {
    const board = await newBoard();
    await admin.createPerson({ name: "guest", role: "viewer" });
    const headers = { Cookie: await sessionOf("guest"), Origin: ORIGIN };
    const post = async (path, body) => (await send("POST", path, { body, token: null, headers })).status;
    const socket = await listen(board.slug, { headers });

    expect([await post("/sign-in-links", {}), await post("/sign-in-links", { person: "owner" })]).toEqual([201, 403]);
    expect(await post(`/boards/${board.slug}/tickets`, { title: "x" })).toBe(403);
    await admin.updatePerson({ name: "guest", role: "editor" });
    expect(await post(`/boards/${board.slug}/tickets`, { title: "x" })).toBe(201);

    await admin.deletePerson({ name: "guest" });
    expect(await post("/sign-in-links", {})).toBe(401);
    await eventually(() => expect(socket.closeCode).toBe(CLOSE_REVOKED));
  });

  test("signing out ends the session on the server", async () => {
    const headers = { Cookie: await sessionOf(), Origin: ORIGIN };
    expect((await send("DELETE", "/session", { token: null, headers })).status).toBe(204);
    expect((await send("GET", "/me", { token: null, headers })).status).toBe(401);
  });
});

test("the audit log says who changed what, and leaves out what was refused", async () => {
  const board = await newBoard();
  const { id, token } = await admin.createToken({ name: "night-shift", role: "editor" });
  await board.as(token).haltBoard({ reason: "Too costly" });
  await refusalOf(board.as(token).updatePolicy({ dailyBudgetUsd: null }));
  await board.fireAlarm();

  const [newest] = (await admin.listAudit({ board: board.slug })).items;
  expect(newest).toMatchObject({ operation: "haltBoard", actor: { name: "night-shift" }, credentialId: id });
  expect(JSON.parse(newest.input).reason).toBe("Too costly");
});

test("answers carry security headers, refusals too", async () => {
  for (const { headers } of [
    await send("GET", "/me"),
    await send("GET", "/me", { token: null }),
    await fetchWorker("/api/docs"),
  ]) {
    expect(Object.fromEntries(headers)).toMatchObject({
      "content-security-policy": expect.stringContaining("default-src 'none'"),
      "x-content-type-options": "nosniff",
      "x-frame-options": "DENY",
      "cache-control": "no-store",
    });
  }
});
