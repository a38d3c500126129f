/** The real Worker, D1 and Durable Objects, called from inside workerd under a clock that the test moves. */
import { runDurableObjectAlarm } from "cloudflare:test";
import { env, exports } from "cloudflare:workers";
import { expect, vi } from "vitest";
import { createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import { Refusal } from "../../protocol/refusal.ts";

export const ORIGIN = "https://signalbox.test";
export const adminToken = env.SIGNALBOX_ADMIN_TOKEN;

export const fetchWorker = (path, init?) => exports.default.fetch(new URL(path, ORIGIN).href, init);
export const clientFor = (token) => createClient(routes, { url: ORIGIN, token, fetch: fetchWorker });
export const admin = clientFor(adminToken);

export function send(method, path, { body, token = adminToken, headers = {} } = {}) {
  return fetchWorker(`/api/v1${path}`, {
    method,
    headers: { ...(token && { Authorization: `Bearer ${token}` }), ...headers },
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
}

export const passSeconds = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);
export const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

/** The problem that a call is refused with. */
export async function refusalOf(call) {
  const outcome = await call.catch((error) => error);
  expect(outcome).toBeInstanceOf(Refusal);
  return { ...outcome.problem, name: outcome.problem.type.split(":").at(-1) };
}

/** A client whose every call is about one board. */
export const onBoard = (client, slug) =>
  Object.fromEntries(
    Object.entries(client).map(([name, call]) => [name, (input, options) => call({ slug, ...input }, options)]),
  );

/** Signs a device in by a sign-in link or an invitation. Its session serves as a bearer token. */
export async function followLink({ url }, device?) {
  const response = await send("POST", "/session", { body: { code: new URL(url).hash.slice(1), device }, token: null });
  if (!response.ok) throw new Refusal(await response.json());
  const token = /=(.*?);/.exec(response.headers.get("Set-Cookie"))[1];
  return { ...(await response.json()), token, api: clientFor(token) };
}

export async function newPerson(fields) {
  const { name } = await admin.createPerson({ name: `p${crypto.randomUUID().slice(0, 8)}`, ...fields });
  return followLink(await admin.createSignInLink({ person: name }));
}

export async function newBoard(policy = {}, { name = "A board", slug = `b${crypto.randomUUID().slice(0, 8)}` } = {}) {
  await admin.createBoard({ name, slug });
  const api = onBoard(admin, slug);
  await api.updatePolicy(policy);

  return {
    ...api,
    slug,
    object: () => env.BOARD.getByName(slug),
    fireAlarm: () => runDurableObjectAlarm(env.BOARD.getByName(slug)),
    as: (token) => onBoard(clientFor(token), slug),
    todo: (fields = {}) => api.createTicket({ title: "A task", status: "Todo", assignee: "programmer", ...fields }),
    take: (runner = "laptop") => api.claim({ runner }),
    renew: ({ id, fence }, fields = {}) => api.renewRun({ id, fence, ...fields }),
    finish: ({ id, fence }, outcome = "succeeded", fields = {}) => api.completeRun({ id, fence, outcome, ...fields }),
    statusOf: async ({ id }) => (await api.getTicket({ id })).status,
    jobsOf: async ({ id }) => (await api.listJobs({ ticketId: id })).items.reverse(),
    waitOf: async ({ id }) => (await api.listJobs({ ticketId: id })).items[0].waitingFor,
    commentsOn: async ({ id }) => (await api.listComments({ id })).items,
    problems: async () => (await api.getBoard()).problems,
    eventsOfType: async (type) => (await api.listEvents({ limit: 200 })).items.filter((event) => event.type === type),
  };
}

/** Opens a board's socket and collects what it says. */
export async function listen(slug, { token = adminToken, runner = undefined, headers = undefined } = {}) {
  const response = await fetchWorker(`/api/v1/boards/${slug}/socket${runner ? `?runner=${runner}` : ""}`, {
    headers: { Upgrade: "websocket", ...(headers ?? { Authorization: `Bearer ${token}` }) },
  });
  expect(response.status).toBe(101);
  const socket = response.webSocket;
  const heard = { socket, messages: [], closeCode: undefined };
  socket.addEventListener("message", ({ data }) => {
    heard.messages.push(data === "pong" ? data : JSON.parse(data));
  });
  socket.addEventListener("close", ({ code }) => {
    heard.closeCode = code;
  });
  socket.accept();
  return heard;
}

/** Like `vi.waitFor`, which would move the test's clock. */
export async function eventually(check) {
  for (let tries = 1; ; tries++) {
    try {
      return await check();
    } catch (error) {
      if (tries === 1000) throw error;
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }
}

/** Spies on an object's statements, after one that empties its read cache, so that all that it reads is counted. */
export function spyOnSql(sql) {
  sql.exec("values (1)");
  return vi.spyOn(sql, "exec");
}
