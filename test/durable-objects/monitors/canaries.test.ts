import { expect, test } from "vitest";
import { historyOf, newChannel, newReceiver, raise, settle, wait } from "../../support/alerting.ts";
import { admin, newBoard, passSeconds, refusalOf } from "../../support/workerd.ts";

const page = (text, init) => () => new Response(text, init);
const failing = (message) => () => Promise.reject(new Error(message));

async function newCanary(fields = {}, answer = page("Welcome")) {
  const [board, phone, site] = [await newBoard(), await newChannel(), newReceiver()];
  await admin.updateAlertSettings({ routes: [{ action: "notify" }] });
  site.answer = answer;
  const { id } = await board.createMonitor({
    kind: "canary",
    name: "Shop",
    url: site.url,
    intervalSeconds: 30,
    ...fields,
  });
  await settle(board);
  const read = () => board.getMonitor({ id });
  return {
    ...{ id, board, phone, site, read },
    /** The state after each of these answers. */
    async statesAfter(...answers) {
      const states = [];
      for (site.answer of answers) {
        await wait(30, board);
        states.push((await read()).state);
      }
      return states;
    },
  };
}

const [good, bad] = [page("Welcome"), page("Oops", { status: 500 })];

test("one failed probe is not an outage", async () => {
  const { statesAfter, phone, site, read } = await newCanary();
  expect([await statesAfter(bad, good, bad, bad, good), phone.heard]).toEqual([Array(5).fill("up"), []]);
  expect(await statesAfter(bad, bad, bad, good, bad, good, good)).toEqual([
    "up",
    "up",
    "down",
    "down",
    "down",
    "down",
    "up",
  ]);
  expect(phone.titles()).toEqual(["Shop is down", "Resolved: Shop is down"]);
  expect(phone.heard[0].body).toContain("It answered 500.");
  expect(await read()).toMatchObject({ uptime: 6 / 13, monthUptime: 6 / 13, reason: null });
  expect(site.requests[0].headers.get("User-Agent")).toBe("Signalbox-Canary/1");
});

test("a paused host that answers 200 is down", async () => {
  const { statesAfter, read } = await newCanary({ markers: ["Welcome"], failuresToDown: 1 });
  expect(await statesAfter(page("Welcome. Error 500 pages are on sale"), page("This deployment is paused"))).toEqual([
    "up",
    "down",
  ]);
  expect((await read()).reason).toBe('The body lacks "Welcome".');
});

test.each([
  ["may be DNS or TLS", failing("Too many subrequests.")],
  ["bot challenge", page("Just a moment", { status: 403, headers: { "cf-mitigated": "challenge" } })],
  ["1042", page("error code: 1042", { status: 404 })],
  ["first 1000000 bytes", page(`${" ".repeat(1_000_000)}Welcome`)],
])("a probe that cannot look says unknown: %s", async (why, blind) => {
  const { statesAfter, phone, read } = await newCanary({ markers: ["Welcome"] });
  expect(await statesAfter(blind, blind, blind)).toEqual(["up", "up", "unknown"]);
  expect(await read()).toMatchObject({ reason: expect.stringContaining(why), uptime: 1 });
  expect(phone.heard).toMatchObject([{ title: "Shop cannot be checked", severity: "warning" }]);
  expect((await admin.getStatus({})).health).toBe("unknown");
});

test("probes that cannot look neither hide an outage nor end one", async () => {
  const { statesAfter, phone } = await newCanary();
  const blind = failing("internal error");
  expect(await statesAfter(bad, blind, bad, blind, bad, blind)).toEqual([
    "up",
    "up",
    "unknown",
    "unknown",
    "down",
    "unknown",
  ]);
  expect(phone.titles()).toEqual(["Shop cannot be checked", "Shop is down"]);
});

test("a canary that is not being probed is unknown", async () => {
  const { read } = await newCanary();
  passSeconds(300);
  expect(await read()).toMatchObject({ state: "unknown", reason: "Its probe is overdue." });
});

const json = (value) => () => Response.json(value, { headers: { "X-Release": "v12" } });
const healthy = json({ db: { ok: true }, items: [{ id: 7 }] });
const slow = () => {
  passSeconds(2);
  return new Response();
};
function* halfAPage() {
  yield new TextEncoder().encode("Welc");
  throw new Error("Network connection lost.");
}

test.each([
  [{ jsonChecks: [{ path: "db.ok", equals: true }, { path: "$.items[0].id" }] }, healthy, null],
  [{ jsonChecks: [{ path: "items[0]", equals: { id: 8 } }] }, healthy, 'items[0] is {"id":7}, not {"id":8}.'],
  [{ jsonChecks: [{ path: "db.constructor" }] }, healthy, "db.constructor is missing."],
  [{ jsonChecks: [{ path: "db" }] }, good, "The body is not JSON."],
  [{ headerChecks: [{ name: "x-release", contains: "V12" }] }, healthy, null],
  [{ headerChecks: [{ name: "x-release" }] }, good, "The header x-release is missing."],
  [{ expectedStatuses: [401] }, page("", { status: 401 }), null],
  [{ expectedStatuses: [401] }, good, "It answered 200."],
  [{ maxLatencyMs: 2000 }, slow, null],
  [{ maxLatencyMs: 1999 }, slow, "It took 2000 ms, more than 1999."],
  [{ markers: ["Welcome"] }, page(`Welcome${" ".repeat(2_000_000)}`), null],
  [{}, () => new Response(ReadableStream.from(halfAPage())), "The connection was refused or lost."],
])("checks %j", async (fields, answer, reason) => {
  const { read } = await newCanary({ ...fields, failuresToDown: 1 }, answer);
  expect(await read()).toMatchObject({ state: reason ? "down" : "up", reason });
});

test("a site that is down hides its symptoms, and a broken page does not", async () => {
  const { statesAfter, site } = await newCanary({ failuresToDown: 1, successesToUp: 1 });
  const { host } = new URL(site.url);
  await statesAfter(bad);
  expect(await historyOf(await raise(`Checkout on ${host} is slow`))).toEqual(["notified×1"]);

  await statesAfter(good, page("", { status: 503 }));
  await wait(120);
  expect(await historyOf(await raise(`Search on ${host} is slow`))).toEqual(["inhibited×1"]);
});

test("a failure is checked again soon, and a paused canary is not probed", async () => {
  const { statesAfter, site, board, id } = await newCanary({ intervalSeconds: 3600 }, bad);
  expect(await statesAfter(bad, bad, bad)).toEqual(["new", "down", "down"]);
  await board.updateMonitor({ id, paused: true });
  await wait(7200, board);
  expect(site.attempts).toBe(3);
});

test("only an admin sets a URL", async () => {
  const { board, id, site } = await newCanary();
  const editor = board.as((await admin.createToken({ name: "colleague", role: "editor" })).token);
  const url = newReceiver().url;
  expect((await refusalOf(editor.createMonitor({ kind: "canary", name: "Mine", url }))).name).toBe("forbidden");
  expect((await refusalOf(editor.updateMonitor({ id, url }))).name).toBe("forbidden");
  expect(await editor.updateMonitor({ id, url: site.url, intervalSeconds: 60 })).toMatchObject({ intervalSeconds: 60 });
});
