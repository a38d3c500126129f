import { expect, test } from "vitest";
import { wait } from "../support/alerting.ts";
import { admin, adminToken, fetchWorker, inSeconds } from "../support/workerd.ts";

const post = (path, body, token = adminToken) =>
  fetchWorker(path, { method: "POST", headers: { Authorization: `Bearer ${token}` }, body: JSON.stringify(body) });
const v2 = (...rest) => post("/api/v2/alerts", ...rest);
const webhook = (alerts, token?) => post("/api/v1/alertmanager", { version: "4", alerts }, token);
const all = async () => (await admin.listAlerts({})).items.reverse();

const disk = {
  labels: { alertname: "DiskFull", instance: "db-1", severity: "page" },
  annotations: { summary: "Disk\nfull" },
};

test("the set of labels is the identity, by either way in", async () => {
  await v2([disk, { labels: { ...disk.labels, instance: "db-2", severity: "" } }]);
  await webhook([
    { status: "firing", labels: { severity: "page", instance: "db-1", alertname: "DiskFull", empty: "" } },
  ]);
  expect(await all()).toMatchObject([
    { title: "DiskFull (db-1)", severity: "critical", count: 2, source: "alertmanager" },
    { title: "DiskFull (db-2)", severity: "warning", count: 1 },
  ]);
});

test("an alert ends when it is no longer repeated, at its end, or when its status says so", async () => {
  const named = (alertname, more) => ({ labels: { alertname }, ...more });
  await v2([named("lapses"), named("past"), named("later", { endsAt: inSeconds(600) })]);
  await webhook([named("stays", { status: "firing", endsAt: "0001-01-01T00:00:00Z" }), named("told")]);
  await v2([named("past", { endsAt: inSeconds(-1) })]);
  await webhook([named("told", { status: "resolved" })]);
  await wait(300);
  expect((await all()).filter(({ state }) => state === "firing").map(({ title }) => title)).toEqual(["later", "stays"]);
});

test("the valid alerts of a mixed batch are stored, and the answer is still 400", async () => {
  const response = await v2([{ labels: {} }, disk, { labels: { a: 1 } }]);
  expect([response.status, (await response.json()).errors.map(({ field }) => field)]).toEqual([
    400,
    ["[0].labels", "[2].labels.a"],
  ]);
  expect(await all()).toMatchObject([{ title: "Disk full (db-1)" }]);
  expect((await v2(disk)).status).toBe(400);
});

test("a time that cannot be read is the only complaint, and the answer shows one that can", async () => {
  const { errors } = await (await v2([{ ...disk, endsAt: "2041-03-04T09:00:00" }])).json();
  expect(errors).toEqual([{ field: "[0].endsAt", message: expect.stringContaining("seconds and a zone") }]);
});

test("a flood gets the status that each sender retries, and costs no critical alert", async () => {
  await admin.updateAlertSettings({ reportsPerMinute: 1 });
  const { token } = await admin.createToken({ name: "prometheus", role: "ingest" });
  const noise = ["one", "two"].map((alertname) => ({ labels: { alertname } }));
  const responses = [await v2([...noise, disk], token), await webhook(noise, token)];
  expect(responses.map(({ status, headers }) => [status, headers.get("Retry-After")])).toEqual([
    [429, "60"],
    [503, "60"],
  ]);
  expect((await all()).map(({ severity }) => severity)).toEqual(["warning", "critical"]);
});

test("it takes a token that may raise alerts", async () => {
  const { token } = await admin.createToken({ name: "tv", role: "viewer" });
  expect([(await v2([disk], token)).status, (await webhook([disk], "wrong")).status, await all()]).toEqual([
    403,
    401,
    [],
  ]);
});
