import { evictDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { describe, expect, test, vi } from "vitest";
import { newChannel, wait } from "../../support/alerting.ts";
import { admin, fetchWorker, newBoard, passSeconds, refusalOf } from "../../support/workerd.ts";

async function newHeartbeat(fields = {}) {
  const [board, phone] = [await newBoard(), await newChannel()];
  const schedule = fields.cron ? {} : { periodSeconds: 100 };
  const made = await board.createMonitor({
    kind: "heartbeat",
    name: "Backup",
    graceSeconds: 20,
    ...schedule,
    ...fields,
  });
  const read = () => board.getMonitor({ id: made.id });
  return {
    ...{ ...made, board, phone, read },
    ping: (suffix = "", init = {}) => fetchWorker(made.pingUrl + suffix, init),
    history: async () => (await board.getMonitorHistory({ id: made.id })).items,
    async stateAfter(seconds) {
      await wait(seconds, board);
      return (await read()).state;
    },
  };
}

const answerOf = async (response) => `${(await response).status} ${await (await response).text()}`;

describe("silence", () => {
  test("a job that stops pinging is reported", async () => {
    const { ping, stateAfter, phone, board, id } = await newHeartbeat();
    await ping();
    expect([await stateAfter(99), await stateAfter(1), await stateAfter(19), phone.heard]).toEqual([
      "up",
      "late",
      "late",
      [],
    ]);

    // By the alarm alone: nobody asks the monitor anything.
    await wait(1, board);
    expect(phone.heard).toMatchObject([
      {
        title: "Backup is down",
        body: expect.stringMatching(/No ping since \d+ \w+, \d\d:\d\d UTC\./),
        url: expect.stringContaining(`/monitors/${id}`),
      },
    ]);
    await ping();
    expect([await stateAfter(0), phone.titles()]).toEqual(["up", ["Backup is down", "Resolved: Backup is down"]]);
  });

  test("a job that never pinged is reported", async () => {
    const { stateAfter, phone, state } = await newHeartbeat();
    expect([state, await stateAfter(120)]).toEqual(["new", "down"]);
    expect(phone.heard[0].body).toContain("It has not pinged yet");
  });

  test("a run with nothing to do still counts as alive", async () => {
    const { ping, stateAfter, phone } = await newHeartbeat();
    for (const [suffix, method] of [
      ["", "HEAD"],
      ["/0", "POST"],
      ["/", "GET"],
    ]) {
      await ping(suffix, { method });
      expect(await stateAfter(90)).toBe("up");
    }
    await ping("/log", { method: "POST", body: "Only a note" });
    expect([phone.heard, await stateAfter(30)]).toEqual([[expect.anything()], "down"]);
  });

  test("a long job is not mistaken for a dead one", async () => {
    const { ping, stateAfter, history, read } = await newHeartbeat();
    await ping();
    await stateAfter(115);
    await ping("/start");
    expect(await stateAfter(19)).toBe("up");
    await ping();
    expect((await history())[0]).toMatchObject({ result: "up", durationMs: 19_000 });
    expect((await read()).recent.map(({ result }) => result)).toEqual(["up", "up"]);

    await ping("/start");
    expect([await stateAfter(20), (await read()).reason]).toEqual(["down", expect.stringContaining("did not finish")]);
  });

  test("a job that keeps starting and never finishes is reported", async () => {
    const { ping, stateAfter } = await newHeartbeat();
    const states = [];
    for (let start = 0; start < 10; start++) {
      await ping("/start");
      states.push(await stateAfter(15));
    }
    expect(states.indexOf("down")).toBe(9);
  });

  test("a restart does not reset a deadline", async () => {
    const { ping, stateAfter, board, id } = await newHeartbeat();
    await ping();
    passSeconds(119);
    await evictDurableObject(env.MONITORS.getByName(board.slug));
    await board.updateMonitor({ id, name: "Nor does an edit" });
    expect(await stateAfter(1)).toBe("down");
  });

  test.each([
    ["spring", "2041-03-29T12:00:00Z", ["03-30T01:30", "03-31T01:00", "04-01T00:30"]],
    ["autumn", "2041-10-25T12:00:00Z", ["10-26T00:30", "10-27T00:30", "10-28T01:30"]],
  ])("a cron schedule survives both clock changes: %s", async (_, start, expected) => {
    vi.setSystemTime(start);
    const { ping, stateAfter, nextTimes, read } = await newHeartbeat({
      cron: "30 2 * * *",
      timeZone: "Europe/Paris",
      graceSeconds: 3600,
    });
    expect(nextTimes.map((time) => time.slice(5, 16))).toEqual(expected);
    for (const time of nextTimes) {
      // In autumn, this job ends in the hour that is repeated.
      expect(await stateAfter((Date.parse(time) - Date.now()) / 1000 + 2400)).toBe("late");
      await ping();
      expect([await stateAfter(4 * 3600), (await read()).reason]).toEqual(["up", null]);
    }
    expect(await stateAfter(24 * 3600)).toBe("down");
  });

  test("a paused heartbeat is quiet, and counts afresh when it is resumed", async () => {
    const { stateAfter, board, id, phone } = await newHeartbeat();
    await stateAfter(120);
    await board.updateMonitor({ id, paused: true });
    expect([await stateAfter(1000), phone.titles().at(-1)]).toEqual(["paused", "Monitor paused: Backup is down"]);
    await board.updateMonitor({ id, paused: false });
    expect([await stateAfter(99), await stateAfter(21)]).toEqual(["new", "down"]);
  });

  test("an alert that a person resolves comes back while the heartbeat is down, and ends with the monitor", async () => {
    const { stateAfter, board, id, phone } = await newHeartbeat();
    const open = async () => (await admin.listAlerts({ open: true, board: board.slug })).items;
    await stateAfter(120);
    await admin.resolveAlert((await open())[0]);
    await stateAfter(3600);
    expect(await open()).toHaveLength(1);
    await board.deleteMonitor({ id });
    await wait(600, board);
    expect([await open(), phone.titles().at(-1)]).toEqual([[], "Monitor deleted: Backup is down"]);
  });

  test("the self-test proves the alert path", async () => {
    const [board, phone] = [await newBoard(), await newChannel()];
    const { alertKey } = await board.startSelfTest();
    await wait(2, board);
    expect(phone.titles()).toEqual(["Self-test: a silent heartbeat was noticed"]);
    await wait(60, board);
    expect((await admin.listAlerts({ key: alertKey })).items).toMatchObject([
      { state: "resolved", notifiedAt: expect.any(String) },
    ]);
    expect((await board.listMonitors()).items).toEqual([]);
  });
});

describe("the Healthchecks protocol", () => {
  test("a failure is down at once with the end of its output, and a long body is cut", async () => {
    const { ping, stateAfter, phone, history } = await newHeartbeat();
    const response = await ping("/3", { method: "POST", body: `\0x${"é".repeat(1_000_000)}` });
    expect([await answerOf(response), response.headers.get("Ping-Body-Limit")]).toEqual(["200 OK", "10000"]);
    expect((await history())[0]).toMatchObject({ status: 3, detail: `x${"é".repeat(4999)}` });
    expect([await stateAfter(0), phone.heard[0].body]).toEqual(["down", expect.stringContaining("status 3.\n\néé")]);
  });

  test("the success of an earlier run does not end a later one", async () => {
    const { ping, read } = await newHeartbeat();
    const [first, second] = [crypto.randomUUID(), crypto.randomUUID()];
    for (const suffix of [`/start?rid=${first}`, `/start?rid=${second}`, `?rid=${first}`]) await ping(suffix);
    expect((await read()).runningSince).not.toBeNull();
    await ping(`?rid=${second}`);
    expect((await read()).runningSince).toBeNull();
  });

  test("a run that was given up on does not outlive the next success, even one whose start was lost", async () => {
    const { ping, stateAfter } = await newHeartbeat();
    await ping(`/start?rid=${crypto.randomUUID()}`);
    expect(await stateAfter(20)).toBe("down");
    await ping(`?rid=${crypto.randomUUID()}`);
    expect(await stateAfter(1)).toBe("up");
  });

  test("a slug is made from the name, underscores and all, and is numbered when it is taken", async () => {
    const board = await newBoard();
    const slugs = [];
    for (const name of ["DB_backup", "db_backup", "Café db_dump", "夜間"]) {
      slugs.push((await board.createMonitor({ kind: "heartbeat", name, periodSeconds: 60 })).pingSlug);
    }
    expect(slugs).toEqual(["db_backup", "db_backup-2", "cafe-db_dump", "heartbeat"]);
  });

  test("slugs, create=1 and every refusal answer as Healthchecks does", async () => {
    const { board, pingUrl } = await newHeartbeat();
    const { url } = await board.preparePingKey();
    const answers = {
      [`${url}/backup`]: "200 OK",
      [`${url}/nightly`]: "404 not found",
      [`${url}/nightly/start?create=1`]: "201 Created",
      [`${url}/nightly/fail?create=1`]: "200 OK",
      [`${url}/Nightly`]: "400 invalid url format",
      [`${pingUrl}/256`]: "400 invalid url format",
      [`${pingUrl}?rid=7`]: "400 invalid uuid format",
      [`/ping/${crypto.randomUUID()}`]: "404 not found",
      [`/ping/${"k".repeat(22)}/backup?create=1`]: "404 not found",
      "/ping/nonsense": "404 not found",
    };
    for (const [path, answer] of Object.entries(answers))
      expect([path, await answerOf(fetchWorker(path))]).toEqual([path, answer]);
    expect((await board.listMonitors()).items[1]).toMatchObject({
      name: "nightly",
      periodSeconds: 86_400,
      graceSeconds: 3600,
      state: "down",
    });
  });

  test("scripts keep their uuid and ping key, which belong to one board and die with it", async () => {
    const [uuid, pingKey] = [crypto.randomUUID(), "key-from-healthchecks_"];
    const { board } = await newHeartbeat({ uuid });
    const old = await board.preparePingKey();
    await board.setPingKey({ pingKey });
    const statuses = () =>
      Promise.all(
        [`/ping/${uuid}`, `/ping/${pingKey}/backup`, `${old.url}/backup`].map(
          async (path) => (await fetchWorker(path)).status,
        ),
      );
    expect(await statuses()).toEqual([200, 200, 404]);

    const other = await newBoard();
    expect((await refusalOf(other.setPingKey({ pingKey }))).detail).toBe("pingKey: Another board has it");
    await board.deleteBoard();
    expect(await statuses()).toEqual([404, 404, 404]);
    expect((await refusalOf(board.createMonitor({ kind: "heartbeat", name: "x", periodSeconds: 1 }))).status).toBe(404);
  });

  test("an address that has moved to another board is pinged there at once", async () => {
    const uuid = crypto.randomUUID();
    const old = await newHeartbeat({ uuid });
    await old.ping();
    await old.board.deleteBoard();
    const moved = await newHeartbeat({ uuid });
    expect([(await moved.ping()).status, (await moved.history()).length]).toEqual([200, 1]);
  });

  test("a flood of pings is refused with Retry-After, but not a first failure", async () => {
    const { ping, stateAfter, history } = await newHeartbeat();
    for (let count = 0; count < 300; count++) await ping();
    const refused = await ping();
    expect([refused.status, refused.headers.get("Retry-After")]).toEqual([429, "1"]);
    expect([(await ping("/fail")).status, await stateAfter(0), (await history()).length]).toEqual([200, "down", 100]);
  });
});

test.each([
  [{ cron: "61 * * * *" }, "cron"],
  [{ cron: "every day" }, "cron"],
  [{ cron: "0 0 30 2 *" }, "cron"],
  [{ cron: "2050-01-01T00:00:00" }, "cron"],
  [{ cron: "0 0 * * *", timeZone: "Paris" }, "timeZone"],
  [{ cron: "0 0 * * *", periodSeconds: 60 }, "cron"],
  [{}, "periodSeconds"],
  [{ periodSeconds: 60, markers: ["ok"] }, "markers"],
  [{ periodSeconds: 60, grace: 5 }, "grace"],
  [{ kind: "canary" }, "url"],
  [{ kind: "canary", url: "http://127.0.0.1/", marker: "ok" }, "marker"],
  [{ kind: "canary", url: "http://127.0.0.1/", jsonChecks: [{ path: "ok", value: true }] }, "jsonChecks[0].value"],
  [{ kind: "canary", url: "example.com" }, "url"],
  [{ kind: "canary", url: "file:///etc/passwd" }, "url"],
])("a monitor that could not work is refused when saved: %j", async (fields, field) => {
  const board = await newBoard();
  const { errors } = await refusalOf(board.createMonitor({ kind: "heartbeat", name: "Backup", ...fields }));
  expect([errors[0].field, (await board.listMonitors()).items]).toEqual([field, []]);
});

test("a viewer is not shown the ping URL", async () => {
  const { board, id } = await newHeartbeat();
  const viewer = board.as((await admin.createToken({ name: "tv", role: "viewer" })).token);
  expect((await viewer.getMonitor({ id })).pingUrl).toBeNull();
});
