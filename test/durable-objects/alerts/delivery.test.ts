import { evictDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, onTestFinished, test } from "vitest";
import { newChannel, raise, settle, wait } from "../../support/alerting.ts";
import { admin, newBoard, ORIGIN, refusalOf } from "../../support/workerd.ts";

const down =
  (status = 503, headers = {}) =>
  () =>
    new Response("No", { status, headers });
const deliveriesOf = async ({ id }) =>
  (await admin.getAlert({ id })).deliveries.reverse().map(({ channelName, state }) => `${channelName} ${state}`);

test("a notification survives a channel outage", async () => {
  const backup = await newChannel({ name: "backup", standby: true });
  const phone = await newChannel({ fallbackId: backup.id });

  phone.answer = down();
  const retried = await raise("First");
  expect([await deliveriesOf(retried), (await admin.getAlert(retried)).notifiedAt]).toEqual([["phone pending"], null]);
  await evictDurableObject(env.ALERTS.getByName("alerts"));
  phone.answer = undefined;
  await wait(2);
  expect([await deliveriesOf(retried), backup.heard]).toEqual([["phone sent"], []]);

  phone.answer = down();
  const rerouted = await raise("Second");
  for (const seconds of [2, 4, 8]) await wait(seconds);
  expect(await deliveriesOf(rerouted)).toEqual(["phone undelivered", "backup sent"]);
  await raise("Second", { resolved: true });
  await wait(5);
  expect(backup.titles().filter((title) => title.includes("Second"))).toEqual(["Second", "Resolved: Second"]);

  [phone.answer, backup.answer] = [down(410), down(410)];
  await wait(60);
  const lost = await raise("Third");
  await wait(60);
  expect([await deliveriesOf(lost), (await admin.getAlert(lost)).notifiedAt]).toEqual([
    ["phone undelivered", "backup undelivered"],
    null,
  ]);
  expect((await admin.getStatus({})).alerting).toMatchObject({ workingChannels: 0, undeliveredNotifications: 3 });

  const fresh = await newChannel({ name: "fresh" });
  await settle();
  expect(fresh.titles()).toContain("Third");
});

test("a link leads to the public address as it is at each attempt", async () => {
  async function restartWith(publicUrl) {
    env.SIGNALBOX_PUBLIC_URL = publicUrl;
    await evictDurableObject(env.ALERTS.getByName("alerts"));
  }
  onTestFinished(() => restartWith(undefined));
  const phone = await newChannel();
  phone.answer = down();
  const { id } = await raise("Site is down");

  await restartWith("https://tunnel.test/");
  phone.answer = undefined;
  await wait(2);
  expect(phone.requests.map(({ bytes }) => JSON.parse(bytes).url)).toEqual([
    `${ORIGIN}/alerts/${id}`,
    `https://tunnel.test/alerts/${id}`,
  ]);
});

test("Retry-After is honoured", async () => {
  const phone = await newChannel();
  phone.answer = down(429, { "Retry-After": "900" });
  await raise("Site is down");
  phone.answer = undefined;
  await wait(899);
  expect(phone.attempts).toBe(1);
  await wait(1);
  expect(phone.titles()).toEqual(["Site is down"]);
});

test("a channel that hangs holds up no other", async () => {
  const [slow, phone] = [await newChannel({ name: "slow" }), await newChannel()];
  let isReleased = false;
  slow.answer = async () => {
    while (!isReleased) await new Promise((resolve) => setTimeout(resolve, 20));
    return new Response();
  };
  await raise("First");
  await raise("Second");
  expect([phone.titles(), slow.attempts]).toEqual([["First", "Second"], 1]);
  await admin.deleteChannel({ id: slow.id });
  isReleased = true;
});

test("a standby fallback is told that the channel it stands in for is failing", async () => {
  const backup = await newChannel({ name: "backup", standby: true });
  const phone = await newChannel({ fallbackId: backup.id });
  phone.answer = down(404);
  await raise("Site is down");
  await wait(5);
  expect(backup.heard.flatMap(({ alerts }) => alerts.map(({ title }) => title))).toEqual([
    "Site is down",
    "Notifications are not arriving through phone",
  ]);
});

test("an alert about alerting cannot feed itself", async () => {
  const [one, other] = [await newChannel({ name: "one" }), await newChannel({ name: "other" })];
  await admin.updateChannel({ id: one.id, fallbackId: other.id });
  await admin.updateChannel({ id: other.id, fallbackId: one.id });
  [one.answer, other.answer] = [down(404), down(404)];
  await raise("Site is down");
  for (let minute = 0; minute < 20; minute++) await wait(60);

  expect((await admin.listAlerts({})).items).toMatchObject([
    {
      key: "channels-failing",
      title: "Notifications are not arriving through one, other",
      notifiedAt: null,
    },
    { title: "Site is down" },
  ]);
  expect(one.attempts + other.attempts).toBeLessThanOrEqual(4);

  [one.answer, other.answer] = [undefined, undefined];
  for (const { id } of [one, other]) await admin.testChannel({ id });
  await wait(60);
  expect((await admin.listAlerts({ open: true })).items).toMatchObject([
    { title: "Site is down", notifiedAt: expect.any(String) },
  ]);
});

test("the test button makes one attempt, says how it went, and raises no alert", async () => {
  const phone = await newChannel();
  const press = async () => {
    const { id } = await admin.testChannel({ id: phone.id });
    await settle();
    return { ...(await admin.getDelivery({ id })), channel: (await admin.listChannels({})).items[0].state };
  };
  phone.answer = down();
  expect(await press()).toMatchObject({
    state: "undelivered",
    attempts: 1,
    channel: "failing",
    lastError: expect.stringContaining("503"),
  });
  phone.answer = undefined;
  expect(await press()).toMatchObject({ state: "sent", channel: "working" });
  expect((await admin.listAlerts({})).items).toEqual([]);
});

test("a channel's secrets are in no reply and not in the audit log, and survive an edit", async () => {
  const phone = await newChannel({ secret: "whsec_c2lnbmluZy1zZWNyZXQ=" });
  const edited = await admin.updateChannel({ id: phone.id, name: "renamed" });
  const alert = await raise("Site is down");
  expect(phone.heard).toHaveLength(1);

  const replies = [
    edited,
    await admin.listChannels({}),
    await admin.getAlert(alert),
    await admin.getStatus({}),
    await admin.listAudit({}),
  ];
  expect(replies[4].items.map(({ operation }) => operation)).toContain("createChannel");
  expect(JSON.stringify(replies)).not.toMatch(new RegExp(`c2lnbmluZy1zZWNyZXQ|${new URL(phone.url).pathname}`));
});

test.each([
  [{ type: "webhook" }, "url"],
  [{ type: "slack", url: "hooks.example/x" }, "url"],
  [{ type: "telegram", token: "nonsense", chatId: 1, url: "http://127.0.0.1/" }, "token"],
  [{ type: "command", board: "typo", command: "imessage" }, "board"],
  [{ type: "webhook", url: "http://127.0.0.1/", fallbackId: 99 }, "fallbackId"],
  [
    { type: "webhook", url: "http://127.0.0.1/", quietHours: { from: "22:00", to: "07:00", timeZone: "Paris" } },
    "quietHours.timeZone",
  ],
  [
    { type: "webhook", url: "http://127.0.0.1/", quietHours: { from: "22:00", to: "22:00", timeZone: "UTC" } },
    "quietHours.to",
  ],
])("a channel that could not work is refused when saved: %j", async (fields, field) => {
  expect((await refusalOf(admin.createChannel({ name: "bad", ...fields }))).errors).toMatchObject([{ field }]);
  expect((await admin.listChannels({})).items).toEqual([]);
});

test("a command channel passes a halt and a spent budget, and falls back when no runner takes it", async () => {
  const board = await newBoard({ dailyRuns: 0 });
  const backup = await newChannel({ name: "backup", standby: true });
  await admin.createChannel({
    type: "command",
    name: "imessage",
    board: board.slug,
    command: "imessage",
    fallbackId: backup.id,
  });
  await board.haltBoard({});
  await board.todo();
  const alert = await raise("Site is $(down)");
  await settle(board);

  const lease = await board.claim({ runner: "laptop", kinds: ["agent", "command"] });
  expect(lease).toMatchObject({
    budgetUsd: 0,
    brief: { command: "imessage", env: { SIGNALBOX_ALERT_TITLE: "Site is $(down)" } },
  });
  expect(await deliveriesOf(alert)).toEqual(["imessage pending"]);
  await board.finish(lease);
  await settle(board);
  expect([await deliveriesOf(alert), await board.claim({ runner: "laptop", kinds: ["agent", "command"] })]).toEqual([
    ["imessage sent"],
    null,
  ]);

  await raise("Nobody is listening");
  for (let seconds = 0; seconds < 330; seconds += 10) await wait(10, board);
  expect(backup.titles()).toContain("Nobody is listening");
});

test("a fallback that recovers never hears an old end after a new beginning", async () => {
  const standby = await newChannel({ name: "standby" });
  const pager = await newChannel({ name: "pager", fallbackId: standby.id });
  await admin.updateAlertSettings({ flapSeconds: 0, routes: [{ action: "notify", channelIds: [pager.id] }] });
  for (const channel of [standby, pager]) channel.answer = () => new Response(null, { status: 503 });
  const waitMinutes = async (minutes) => {
    for (let step = 0; step < minutes * 4; step++) await wait(15);
  };

  const { id } = await raise("The disk is full");
  await waitMinutes(2);
  await admin.resolveAlert({ id });
  const again = await raise("The disk is full");
  await waitMinutes(3);
  standby.answer = undefined;
  await waitMinutes(15);

  const words = standby.heard.flatMap(({ alerts }) => alerts).filter((alert) => alert.id === again.id);
  expect(again.id).toBe(id);
  expect(words.at(-1).state).toBe("firing");
});
