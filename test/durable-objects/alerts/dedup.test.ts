import { describe, expect, test } from "vitest";
import { nextSlot } from "../../../durable-objects/alerts/delivery/pace.ts";
import { historyOf, newChannel, raise, settle, sweep, wait } from "../../support/alerting.ts";
import { admin, clientFor, inSeconds, newBoard, ORIGIN, passSeconds, refusalOf, send } from "../../support/workerd.ts";

const endOf = (title, fields = {}) => raise(title, { resolved: true, ...fields });

describe("identity", () => {
  test("one problem is one alert however its numbers change", async () => {
    const phone = await newChannel();
    const first = await raise("PR #34 open 78m");
    for (let minutes = 79; minutes < 138; minutes++, passSeconds(60)) await raise(`PR #34 open ${minutes}m`);

    expect(phone.heard).toMatchObject([{ title: "PR #34 open 78m", url: `${ORIGIN}/alerts/${first.id}` }]);
    expect((await admin.listAlerts({})).items).toMatchObject([
      { title: "PR #34 open 137m", count: 60, notifiedAt: first.firstSeenAt },
    ]);
    expect(await historyOf(first)).toEqual(["notified×1", "duplicate×59"]);
  });

  test("different subjects are different alerts", async () => {
    const [one, other] = [await newBoard(), await newBoard()];
    const phone = await newChannel();
    const raised = [];
    for (const [title, board] of [
      ["PR #34 open 78m"],
      ["PR #35 open 78m"],
      ["Disk 91% full on web-1"],
      ["Disk 91% full on web-2"],
      ["Build failed", one.slug],
      ["Build failed", other.slug],
    ]) {
      raised.push((await raise(title, { board })).id);
    }
    await wait(60);
    expect(new Set(raised).size).toBe(6);
    expect(phone.heard.flatMap(({ alerts }) => alerts.map(({ id }) => id)).sort()).toEqual(raised.sort());
    expect((await raise("Other words", { key: "k" })).id).toBe((await raise("Yet others", { key: "k" })).id);
  });

  test("a worse severity breaks through the dedup window", async () => {
    const phone = await newChannel();
    const { id } = await raise("Disk 80% full", { severity: "warning" });
    await admin.acknowledgeAlert({ id });
    await raise("Disk 85% full", { severity: "warning" });
    expect(await raise("Disk 99% full")).toMatchObject({ id, state: "firing", severity: "critical" });
    expect((await raise("Disk 90% full", { severity: "warning" })).severity).toBe("critical");

    expect(phone.titles()).toEqual(["Disk 80% full", "Disk 99% full"]);
    expect(phone.heard[1].body).toContain("from warning to critical");
  });
});

describe("keeping quiet", () => {
  test("info is only recorded, unless a route says otherwise, and a route picks its channels", async () => {
    const board = await newBoard();
    const [phone, chat] = [await newChannel(), await newChannel({ name: "chat", standby: true })];
    expect((await raise("Deployed", { severity: "info" })).decision.kind).toBe("recorded");

    const routes = [
      { board: board.slug, severity: "info", action: "notify", channelIds: [chat.id] },
      { board: board.slug, action: "record" },
    ];
    await admin.updateAlertSettings({ routes });
    await raise("Released", { severity: "info", board: board.slug });
    await raise("Toy is down", { board: board.slug });
    await raise("Shop is down");
    expect([phone.titles(), chat.titles()]).toEqual([["Shop is down"], ["Released"]]);
    expect(await refusalOf(admin.deleteChannel({ id: chat.id }))).toMatchObject({ status: 409 });
  });

  test("a reminder comes after the repeat interval, unless acknowledged or never reported again", async () => {
    const phone = await newChannel();
    await raise("Once only");
    const [, known] = [await raise("Goes on"), await raise("Known")];
    await admin.acknowledgeAlert({ id: known.id });
    passSeconds(60);
    for (const title of ["Goes on", "Known"]) await raise(title);

    await wait(4 * 3600 - 61);
    expect(phone.heard).toHaveLength(3);
    await wait(1);
    expect(phone.titles().slice(3)).toEqual(["Goes on"]);
  });

  test("a snoozed alert is quiet, and speaks again if it outlasts the snooze", async () => {
    const phone = await newChannel();
    const alert = await raise("Queue is stuck");
    expect(await admin.snoozeAlert({ id: alert.id, seconds: 600 })).toMatchObject({
      state: "snoozed",
      snoozedUntil: inSeconds(600),
    });
    await raise("Queue is stuck");
    await wait(600);
    expect(await historyOf(alert)).toEqual(["notified×1", "snoozed×1", "notified×0"]);
    expect([phone.heard.length, (await admin.getAlert(alert)).state]).toEqual([2, "firing"]);
  });

  test("a flapping problem notifies once", async () => {
    const phone = await newChannel();
    for (let flap = 0; flap < 30; flap++) {
      await raise("Site is down");
      await wait(40);
      await endOf("Site is down");
      await wait(40);
    }
    expect(phone.titles()).toEqual(["Site is down", "Resolved: Site is down"]);
    expect(await raise("Site is down")).toMatchObject({ flapping: true, decision: { kind: "flapping" } });

    // Once it stays, people hear, and then hear of its end only when that lasts.
    await wait(120);
    for (let flap = 0; flap < 3; flap++) {
      await endOf("Site is down");
      await wait(300);
      await raise("Site is down");
      await wait(300);
    }
    await endOf("Site is down");
    await wait(599);
    expect(phone.titles().slice(2)).toEqual(["Site is down"]);
    await wait(1);
    expect(phone.titles().slice(3)).toEqual(["Resolved: Site is down"]);

    await wait(1);
    expect(await raise("Site is down")).toMatchObject({ count: 1, flapping: false, decision: { kind: "notified" } });
  });

  test("a down site hides its own symptoms, which are news only if they outlast it", async () => {
    const phone = await newChannel();
    const outage = { key: "shop", site: "shop.example", outage: true };
    await raise("The shop is down", outage);
    const passing = await raise("Checkout fails", { site: "shop.example" });
    await raise("No orders on shop.example.");
    await raise("No orders on myshop.example");
    expect(passing.decision.kind).toBe("inhibited");

    await endOf("The shop is down", outage);
    await wait(60);
    await endOf("Checkout fails");
    await wait(60);
    expect(phone.titles()).toEqual([
      "The shop is down",
      "No orders on myshop.example",
      "Resolved: The shop is down",
      "No orders on shop.example.",
    ]);
  });

  test("whoever was told of a problem is told of its end", async () => {
    const phone = await newChannel();
    await raise("Backup failed");
    const latecomer = await newChannel({ name: "latecomer" });
    await admin.createSilence({ text: "BACKUP", reason: "Moving servers", endsAt: inSeconds(3600) });
    expect((await raise("Backup is slow")).decision).toEqual({ kind: "silenced", message: "Silenced: Moving servers" });
    await raise("Backup disk is full");

    for (const title of ["Backup failed", "Backup is slow"]) await endOf(title);
    expect([phone.titles(), latecomer.titles()]).toEqual([["Backup failed", "Resolved: Backup failed"], []]);
    await wait(3600);
    expect(latecomer.titles()).toEqual(["Backup disk is full"]);
  });

  test("quiet hours hold warnings until morning in the person's zone, and let a critical alert through", async () => {
    // 09:00 UTC is 23:00 in Honolulu.
    const phone = await newChannel({ quietHours: { from: "22:00", to: "07:30", timeZone: "Pacific/Honolulu" } });
    const desk = await newChannel({
      name: "desk",
      quietHours: { from: "22:00", to: "07:30", timeZone: "Europe/Paris" },
    });
    for (const title of ["Slow search", "Slow login"]) await raise(title, { severity: "warning" });
    await raise("Site is down");
    expect(desk.heard).toHaveLength(3);

    await wait(8.5 * 3600 - 1);
    expect(phone.titles()).toEqual(["Site is down"]);
    await wait(1);
    expect(phone.titles().slice(1)).toEqual(["Slow search, and 1 other alert"]);
  });

  test.each([
    ["in a night that is an hour longer", "07:00", "2041-10-26T22:00Z", "2041-10-27T06:00Z"],
    ["at a time that the clock skips", "02:30", "2041-03-30T22:00Z", "2041-03-31T01:00Z"],
    ["at a time that comes for the second time", "02:30", "2041-10-27T01:10Z", "2041-10-27T01:30Z"],
  ])("quiet hours end %s", (_, to, now, end) => {
    const channel = { pace: { ordinary: [] }, quietHours: { from: "22:00", to, timeZone: "Europe/Paris" } };
    expect(new Date(nextSlot(channel, "ordinary", 5, Date.parse(now)))).toEqual(new Date(end));
  });
});

describe("what has not gone out yet", () => {
  // 09:00 UTC is 23:00 in Honolulu.
  const quietHours = { from: "22:00", to: "07:00", timeZone: "Pacific/Honolulu" };
  const warning = { severity: "warning" };
  const silence = (text, hours, fields = {}) =>
    admin.createSilence({ text, reason: "Known", endsAt: inSeconds(hours * 3600), ...fields });

  test("is held back by a silence, an acknowledgement or a snooze, and its end is told to nobody", async () => {
    const phone = await newChannel({ quietHours });
    const raised = [];
    for (const title of ["Silenced", "Planned", "Acknowledged", "Snoozed", "Untouched"]) {
      raised.push(await raise(title, warning));
    }
    await silence("silenced", 10);
    await silence("planned", 11, { startsAt: inSeconds(3600) });
    await admin.acknowledgeAlert(raised[2]);
    await admin.snoozeAlert({ id: raised[3].id, seconds: 12 * 3600 });
    expect((await admin.getAlert(raised[0])).decision.kind).toBe("silenced");

    for (const hours of [1, 7]) await wait(hours * 3600);
    await endOf("Acknowledged");
    expect(phone.titles()).toEqual(["Untouched"]);
    for (const hours of [2, 1, 1]) await wait(hours * 3600);
    expect(phone.titles()).toEqual(["Untouched", "Silenced", "Planned", "Snoozed"]);
  });

  test("is taken out of a notification that waits for a retry", async () => {
    const phone = await newChannel({ quietHours });
    for (const title of ["Slow search", "Slow login"]) await raise(title, warning);
    phone.answer = () => new Response(null, { status: 503 });
    await wait(8 * 3600);
    await silence("search", 1);
    await settle();
    expect((await admin.listDeliveries({})).items).toMatchObject([{ title: "Slow login", state: "pending" }]);

    await silence("login", 1);
    phone.answer = undefined;
    for (const seconds of [0, 3599]) await wait(seconds);
    expect([phone.attempts, (await admin.listDeliveries({})).items]).toEqual([1, []]);
    await wait(1);
    expect(phone.titles()).toEqual(["Slow search, and 1 other alert"]);
  });

  test("is not tried again when the silence came during its attempt", async () => {
    const phone = await newChannel();
    phone.answer = async () => {
      await silence("down", 1);
      return new Response(null, { status: 503 });
    };
    await raise("Site is down");
    await wait(60);
    expect([phone.attempts, (await admin.listDeliveries({})).items]).toEqual([1, []]);
  });

  test("a reminder that is held back leaves the end owed", async () => {
    const phone = await newChannel({ quietHours: { ...quietHours, from: "01:00" } });
    await raise("Slow search", warning);
    await wait(60);
    const alert = await raise("Slow search", warning);
    await wait(4 * 3600);
    await admin.acknowledgeAlert(alert);
    await wait(4 * 3600);
    await endOf("Slow search");
    expect(phone.titles()).toEqual(["Slow search", "Resolved: Slow search"]);
    expect(phone.heard[1].body).toBe("was warning · lasted 8 hours · reported 2 times");
  });

  test("an alert that people know of stops saying that it is silenced when the silence ends", async () => {
    await newChannel();
    const alert = await raise("Site is down");
    await silence("site", 1);
    for (const seconds of [0, 3600]) await wait(seconds);
    expect(await historyOf(alert)).toEqual(["notified×1", "silenced×0", "duplicate×0"]);
  });
});

test("a note that is only recorded ends a day after its last report, and a problem does not", async () => {
  await raise("Deployed", { severity: "info", key: null, body: null });
  await raise("Disk is full", { severity: "warning" });
  passSeconds(86_400);
  await raise("Released", { severity: "info" });
  await sweep();
  expect((await admin.listAlerts({ open: true })).items).toMatchObject([
    { title: "Released" },
    { title: "Disk is full" },
  ]);
});

describe("floods", () => {
  test("a flood cannot hide the alert that matters", async () => {
    const phone = await newChannel();
    for (let number = 0; number < 500; number++) {
      await admin.raiseAlert({ title: `Ticket #${number} is late`, severity: "warning" });
      if (number === 400)
        expect((await raise("The database is gone")) && phone.titles()).toContain("The database is gone");
      if (number % 50 === 0) await wait(1);
    }
    await wait(300);
    expect(phone.heard.length).toBeLessThan(9);
    expect(phone.heard.at(-1)).toMatchObject({ kind: "digest", body: expect.stringMatching(/and \d+ more$/) });
    expect((await admin.listAlerts({ limit: 200 })).items.every(({ notifiedAt }) => notifiedAt !== null)).toBe(true);
  });

  test("past the rate limit a report gets Retry-After, unless it is a first critical one", async () => {
    await admin.updateAlertSettings({ reportsPerMinute: 3 });
    const { token } = await admin.createToken({ name: "noisy", role: "ingest" });
    const post = (title, severity) => send("POST", "/alerts", { token, body: { title, severity } });
    for (let count = 0; count < 3; count++) expect((await post("Noise", "warning")).status).toBe(200);

    const refused = await post("Noise", "warning");
    expect([refused.status, refused.headers.get("Retry-After")]).toEqual([429, "20"]);
    const statuses = [await post("Fire", "critical"), await post("Fire", "critical"), await post("Noise", "critical")];
    expect(statuses.map(({ status }) => status)).toEqual([200, 429, 200]);
    passSeconds(20);
    expect((await post("Noise", "warning")).status).toBe(200);
  });
});

test("a token for one board raises and sees only that board's alerts", async () => {
  const [own, other] = [await newBoard(), await newBoard()];
  const foreign = await raise("Theirs", { board: other.slug });
  const runner = clientFor((await admin.createToken({ name: "laptop", role: "runner", board: own.slug })).token);

  expect((await runner.raiseAlert({ title: "Mine", severity: "info" })).board).toBe(own.slug);
  expect(await refusalOf(runner.raiseAlert({ title: "x", severity: "info", board: other.slug }))).toMatchObject({
    status: 403,
  });
  expect((await runner.listAlerts({})).items).toMatchObject([{ title: "Mine" }]);
  expect(await refusalOf(runner.getAlert({ id: foreign.id }))).toMatchObject({ status: 404 });
  expect((await refusalOf(admin.raiseAlert({ title: "x", severity: "info", board: "typo" }))).errors).toMatchObject([
    { field: "board" },
  ]);

  await other.deleteBoard();
  await settle();
  expect((await admin.getAlert({ id: foreign.id })).state).toBe("resolved");
});
