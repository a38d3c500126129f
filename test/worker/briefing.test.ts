import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { describe, expect, test, vi } from "vitest";
import { limits } from "../../protocol/limits.ts";
import { newChannel, raise, settle, sweep, wait } from "../support/alerting.ts";
import { boardForChanges } from "../support/changes.ts";
import {
  admin,
  clientFor,
  inSeconds,
  newBoard,
  newPerson,
  passSeconds,
  refusalOf,
  spyOnSql,
} from "../support/workerd.ts";

const [HOUR, DAY] = [3600, 86_400];

/** Without what comes of having no channel, and of alarms that no test fired. */
async function items(client = admin, input = {}) {
  await sweepWithoutSending();
  return (await client.getBriefing(input)).items.filter(({ kind }) => kind !== "no-channel" && kind !== "backlog");
}
/** Time jumps here, and a sweep that seemed to have stopped would be in every briefing. */
const sweepWithoutSending = () =>
  env.ALERTS.getByName("alerts").call("hearOfSweep", { overdue: [], unreachable: [], deadLetters: 0 }, system);
const system = { kind: "system", name: "signalbox", role: "admin", credentialId: "system" };

const ofKind = async (kind, client = admin) => (await items(client)).filter((item) => item.kind === kind);
const dismiss = (some, client = admin) =>
  client.markBriefingItems({ ids: some.map(({ id }) => id), state: "dismissed" });

async function run(board, ticket, outcome, costUsd) {
  await board.updateTicket({ id: ticket.id, status: "Todo", assignee: "programmer" });
  await board.finish(await board.take(), outcome, { costUsd });
}

test("the briefing orders what every board has as urgent, today, this week, anomalies, for information", async () => {
  const shop = await newBoard({}, { name: "Shop" });
  const blog = await boardForChanges();
  await shop.createTicket({ title: "Forgotten", status: "InProgress" });
  passSeconds(4 * DAY);

  await blog.approved();
  await blog.mergeChange((await admin.getInbox({})).items[0].merge);
  await blog.runner.merge();
  await blog.haltBoard({ reason: "Moving house" });
  await shop.createTicket({ title: "Which tax?", status: "Blocked", priority: "high" });
  await shop.createTicket({ title: "Read this", status: "Review" });
  await shop.createTicket({ title: "Next week", status: "Scheduled", scheduledAt: inSeconds(8 * DAY) });
  await shop.createTicket({ title: "Tonight", status: "Scheduled", scheduledAt: inSeconds(14 * HOUR) });
  await shop.createTicket({ title: "Lunch", status: "Scheduled", scheduledAt: inSeconds(3 * HOUR) });
  const timer = (id, cron) => ({ id, trigger: { type: "interval", cron } });
  await shop.putAutomations({ automations: [timer("Weekly", "0 6 * * 1"), timer("Weekdays", "0 6 * * 1-5")] });
  await raise("Checkout is down", { board: shop.slug });
  await admin.acknowledgeAlert(await raise("Disk is filling", { severity: "warning" }));
  await settle(shop, blog);

  const all = await items(admin, { timeZone: "Europe/Paris" });
  expect(all.map(({ section, title, reason }) => `${section} | ${title} | ${reason}`)).toEqual([
    "urgent | Checkout is down | Critical alert, open for 0 seconds, unanswered",
    "urgent | A board is halted: Moving house | No run starts, for 0 seconds",
    "urgent | #2 Which tax? | Blocked for 0 seconds, with high priority",
    "today | #3 Read this | In review for 0 seconds",
    "today | #6 Lunch | Moves to Todo at 13:00",
    "week | Disk is filling | Warning, open for 0 seconds, acknowledged",
    "week | #5 Tonight | Moves to Todo on Saturday at 00:00",
    "week | Weekly | Runs on Monday at 07:00",
    "anomalies | #1 Forgotten | In progress with no job, and unchanged for 4 days",
    expect.stringMatching(/^information \| Today so far \(UTC\): 2 runs for \$.* \| 1 ticket finished$/),
    expect.stringMatching(/^information \| #1 A task \| Merged 0 seconds ago, after 2 runs for \$/),
  ]);
  expect(all[2]).toMatchObject({ boardName: "Shop", path: `/boards/${shop.slug}/tickets/2` });
  expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);
});

test("a dismissed item stays out of the briefing", async () => {
  const board = await newBoard();
  const ticket = await board.createTicket({ title: "Which tax?", status: "Blocked", priority: "low" });
  const alert = await raise("Disk is filling", { severity: "warning" });
  const tile = (state) => board.putTile({ name: "backup", state, number: 1, staleAfterSeconds: HOUR });
  await tile("red");
  await board.haltBoard({});
  const before = await items();
  expect(before.map(({ kind }) => kind)).toEqual(["halt", "alert", "tile", "blocked"]);
  await dismiss(before);
  expect(await items()).toEqual([]);

  passSeconds(HOUR);
  await board.updateTicket({ id: ticket.id, title: "Which tax rate?", priority: "critical" });
  await board.createComment({ id: ticket.id, body: "Still open", note: true });
  await raise("Disk is filling", { severity: "warning" });
  await admin.acknowledgeAlert(alert);
  await tile("red");
  passSeconds(40 * DAY);
  expect(await items()).toEqual([]);
  expect((await items(admin, { all: true })).map(({ kind, section, mark }) => [kind, section, mark.state])).toEqual([
    ["halt", "urgent", "dismissed"],
    ["blocked", "urgent", "dismissed"],
    ["alert", "week", "dismissed"],
    ["tile", "anomalies", "dismissed"],
  ]);
  expect(await items((await newPerson({ role: "viewer" })).api)).toHaveLength(4);

  for (const status of ["Backlog", "Blocked"]) await board.moveTicket({ id: ticket.id, status });
  await admin.resolveAlert(alert);
  await board.resumeBoard();
  await tile("green");
  passSeconds(DAY);
  await raise("Disk is filling", { severity: "warning" });
  await board.haltBoard({});
  await tile("red");
  expect((await items()).map(({ kind }) => kind)).toEqual(["halt", "blocked", "alert", "tile"]);
});

test("a snooze ends, a mark can be undone, and an approval grows urgent as it runs out", async () => {
  const board = await newBoard();
  await board.updateMember({ name: "programmer", profile: { autonomy: "ask" } });
  await board.todo();
  const { api } = await newPerson({ role: "viewer" });
  const [{ id, section, dueAt }] = await ofKind("approval", api);
  expect([section, dueAt]).toEqual(["today", (await board.getApproval({ id: 1 })).expiresAt]);

  const snooze = await api.markBriefingItems({ ids: [id, id], state: "snoozed", seconds: HOUR });
  expect(snooze).toEqual({ state: "snoozed", until: inSeconds(HOUR) });
  passSeconds(HOUR - 1);
  expect(await ofKind("approval", api)).toEqual([]);
  passSeconds(1);
  expect(await ofKind("approval", api)).toMatchObject([{ id, mark: null }]);

  await api.markBriefingItems({ ids: [id], state: "handled" });
  vi.setSystemTime(Date.parse(dueAt) - 3 * HOUR * 1000);
  expect([await ofKind("approval", api), (await api.getBriefing({})).marked]).toEqual([[], 1]);
  await api.unmarkBriefingItems({ ids: [id] });
  expect(await ofKind("approval", api)).toMatchObject([
    { id, section: "urgent", reason: "Waits for approval, and expires in 3 hours" },
  ]);

  const { token } = await admin.createToken({ name: "script", role: "editor" });
  expect(await refusalOf(dismiss([{ id }], clientFor(token)))).toMatchObject({ status: 403 });
  expect((await refusalOf(dismiss([{ id: "#12" }]))).detail).toContain("Use the id of an item");
});

test("work with no runner is one item, before and after it raises an alert", async () => {
  const board = await newBoard({ stuckSeconds: 600 });
  await board.todo();
  const before = await items();
  expect(before).toMatchObject([{ kind: "no-runner", section: "urgent" }]);
  for (const seconds of [1, HOUR]) await wait(seconds, board);
  expect((await admin.listAlerts({ board: board.slug })).items).toMatchObject([{ state: "firing" }]);
  expect(await items()).toMatchObject([{ id: before[0].id }]);
});

test("a proposed lesson moves up to today before it is dropped, and is new when it is proposed afresh", async () => {
  const board = await newBoard({ backoffSeconds: 0 });
  async function propose() {
    await board.todo();
    await board.finish(await board.take(), "retryable");
    const lesson = { rule: "Round once", why: "Totals were off", appliesWhen: "Prices" };
    await board.finish(await board.take(), "succeeded", { report: { outcome: "done", lesson } });
  }
  await propose();
  expect(await ofKind("lesson")).toMatchObject([{ title: "Round once", section: "week", dueAt: inSeconds(7 * DAY) }]);
  passSeconds(6.5 * DAY);
  expect(await ofKind("lesson")).toMatchObject([{ section: "today", reason: expect.stringContaining("in 12 hours") }]);

  await dismiss(await ofKind("lesson"));
  expect(await ofKind("lesson")).toEqual([]);
  passSeconds(DAY);
  await propose();
  expect(await ofKind("lesson")).toMatchObject([{ title: "Round once" }]);
});

test("a mark on what the inbox only counts hides no later backlog", async () => {
  const board = await newBoard();
  for (let n = 0; n <= limits.inboxItemsPerKind; n++) await board.createTicket({ title: "Stuck", status: "Blocked" });
  await dismiss(await ofKind("unlisted"));
  expect(await ofKind("unlisted")).toEqual([]);
  passSeconds(DAY);
  expect(await ofKind("unlisted")).toMatchObject([{ title: "1 more on the board" }]);
});

test("marks are bounded, and leave with their person", async () => {
  const { api, name } = await newPerson({ role: "viewer" });
  const stored = () => env.DB.prepare("select item_id from briefing_marks where person = ?").bind(name).raw();
  const numbered = (number) => ({ id: String(number).padStart(10, "0") });
  for (let from = 0; from <= limits.briefingMarks; from += limits.pageItems) {
    await dismiss(
      Array.from({ length: limits.pageItems }, (_, index) => numbered(from + index)),
      api,
    );
    passSeconds(1);
  }
  const kept = (await stored()).flat().sort();
  expect([kept.length, kept[0]]).toEqual([limits.briefingMarks, numbered(limits.pageItems).id]);
  await admin.deletePerson({ name });
  expect(await stored()).toEqual([]);
});

test("anomalies are measured against the board's own past", async () => {
  const [cheap, dear] = [await newBoard({}, { name: "Cheap" }), await newBoard({}, { name: "Dear" })];
  const fresh = (board) => board.createTicket({ title: "A task" });
  for (let day = 0; day < 3; day++) {
    await run(cheap, await fresh(cheap), "succeeded", 1);
    await run(dear, await fresh(dear), "succeeded", 4);
    passSeconds(DAY);
  }
  const stubborn = await cheap.createTicket({ title: "Stubborn" });
  for (let tries = 0; tries < 6; tries++) await run(cheap, stubborn, tries < 3 ? "permanent" : "succeeded", 1);
  for (let tries = 0; tries < 2; tries++) await run(dear, await fresh(dear), "succeeded", 4);
  passSeconds(2 * HOUR);

  const odd = async () => (await items()).filter(({ section }) => section === "anomalies");
  expect((await odd()).map(({ boardName, title, reason }) => [boardName, title, reason])).toEqual([
    ["Cheap", "Spent $6.00 today (UTC)", "A usual day costs $1.00"],
    ["Cheap", "3 failures in 6 runs today (UTC)", "So many runs usually bring none"],
    ["Cheap", "#4 Stubborn", "6 runs in 7 days, for $6.00; a ticket usually takes 1"],
    [null, "Runner laptop is silent", expect.stringMatching(/^Last seen 2 hours ago, on \w+ and 1 other board$/)],
  ]);
  await dismiss(await odd());
  passSeconds(DAY);
  expect(await odd()).toEqual([]);
});

test.for(["runners", "tiles"])("a board that cannot read its %s is an item, never silence", async (table) => {
  const broken = await newBoard({}, { name: "Broken" });
  await (await newBoard()).createTicket({ title: "Still seen", status: "Blocked" });
  await runInDurableObject(broken.object(), (_, { storage }) => void storage.sql.exec(`drop table ${table}`));
  const all = await items();
  expect(all).toMatchObject([{ section: "urgent", title: "Broken could not be asked" }, { title: "#1 Still seen" }]);
  await dismiss(all);
  expect((await admin.getBriefing({})).unreachable).toEqual([`board/${broken.slug}`]);
  passSeconds(DAY);
  expect(await items()).toMatchObject([{ kind: "unreachable" }]);
});

test("a survey reads as many rows among 600 tickets as among 150", async () => {
  const board = await newBoard();
  const rowsRead = (more) =>
    runInDurableObject(board.object(), async (object, { storage: { sql } }) => {
      for (let made = 0; made < more; made++) {
        const status = ["Done", "InProgress", "Scheduled"][made % 3];
        const scheduledAt = status === "Scheduled" ? inSeconds(DAY) : undefined;
        const input = { slug: board.slug, title: "One of many", description: "", priority: "normal", labels: [] };
        expect(await object.call("createTicket", { ...input, status, scheduledAt }, system)).toMatchObject({
          ok: true,
        });
      }
      const exec = spyOnSql(sql);
      await object.call("surveyBoard", { slug: board.slug, waitingIds: [1] }, system);
      const rows = exec.mock.results.reduce((sum, { value }) => sum + value.rowsRead, 0);
      exec.mockRestore();
      return rows;
    });
  const few = await rowsRead(150);
  expect(few).toBeGreaterThan(60);
  expect(await rowsRead(450)).toBe(few);
}, 120_000);

describe("the daily message", () => {
  async function sweepAt(time) {
    vi.setSystemTime(time);
    await sweep();
    await settle();
  }
  const briefingsOn = (channel) => channel.heard.filter(({ kind }) => kind === "briefing");

  async function subscriber(schedule, fields = {}) {
    const channel = await newChannel({ standby: true });
    const person = await newPerson({ role: "viewer", ...fields });
    await admin.setDailyBriefing({ person: person.name, channelId: channel.id, timeZone: "Europe/Paris", ...schedule });
    return { ...person, channel };
  }

  test("comes once on a calendar day, across clock changes, downtime and repeated sweeps", async () => {
    const { channel, name } = await subscriber({ at: "02:30" });
    const timeline = [
      ["2041-03-04T22:45Z", 0], // Today's time had passed when it was asked for.
      ["2041-03-05T01:15Z", 0],
      ["2041-03-05T01:30Z", 1],
      ["2041-03-05T01:45Z", 1],
      ["2041-03-09T00:00Z", 1], // Back from downtime, before the time.
      ["2041-03-09T15:00Z", 2],
      ["2041-03-31T00:45Z", 2],
      ["2041-03-31T01:00Z", 3], // 02:00 becomes 03:00.
      ["2041-04-01T00:30Z", 4],
      ["2041-10-27T00:30Z", 5],
      ["2041-10-27T01:30Z", 5], // 02:30 for the second time.
    ];
    const seen = [];
    for (const [time] of timeline) {
      await sweepAt(time);
      seen.push([time, briefingsOn(channel).length]);
    }
    expect(seen).toEqual(timeline);

    vi.setSystemTime("2041-10-28T01:30Z");
    await Promise.all([sweep(), sweep()]);
    await admin.setDailyBriefing({ person: name, channelId: channel.id, at: "09:00", timeZone: "UTC" });
    await sweepAt("2041-10-28T09:00Z");
    expect(briefingsOn(channel)).toHaveLength(6);
    await admin.stopDailyBriefing({ person: name });
    await sweepAt("2041-10-29T09:00Z");
    expect(briefingsOn(channel)).toHaveLength(6);
  });

  test("is sent only if asked for, with its person's marks and boards, in whole lines that fit", async () => {
    const [own, hidden] = [await newBoard({}, { name: "Shop" }), await newBoard()];
    await hidden.createTicket({ title: "Secret", status: "Blocked" });
    for (let made = 1; made <= 20; made++) await own.createTicket({ title: "税".repeat(40), status: "Review" });
    const unasked = await newChannel();
    const { channel, api, name } = await subscriber({ at: "11:00" }, { boards: [own.slug], displayName: "Sam" });
    await dismiss((await items(api)).slice(0, 1), api);
    const discord = await newChannel({ type: "discord", standby: true });
    await admin.setDailyBriefing({ channelId: discord.id, at: "10:00", timeZone: "UTC" });

    await sweepAt("2041-03-04T10:00Z");
    const [{ title, body, url }] = briefingsOn(channel);
    expect([title, url]).toEqual(["Briefing for Sam: 19 today", "https://signalbox.test/briefing"]);
    expect(body).toMatch(/^Today(\n• Shop: #\d+ 税+ · In review for 60 minutes){19}$/);
    const { content } = discord.heard[0];
    expect(content.length).toBeLessThanOrEqual(2000);
    expect(content).toMatch(/minutes\n\n… and \d+ more\nhttps:\/\/signalbox.test\/briefing$/);
    expect(briefingsOn(unasked)).toEqual([]);

    await admin.deleteChannel({ id: channel.id });
    await admin.stopDailyBriefing({});
    await sweepAt("2041-03-05T10:00Z");
    expect((await api.getDailyBriefing({})).daily).toMatchObject({ at: "11:00", channelName: null });
    expect((await admin.listAlerts({ key: `briefing:${name}` })).items).toMatchObject([{ state: "firing" }]);
    await api.stopDailyBriefing({});
    expect(await api.getDailyBriefing({})).toEqual({ daily: null });
  });

  test("refuses a schedule that could not be kept, and somebody else's", async () => {
    const schedule = { channelId: (await newChannel()).id, at: "07:30", timeZone: "UTC" };
    for (const [field, value] of Object.entries({ at: "07:20", timeZone: "Mars", channelId: 99, person: "nobody" })) {
      expect((await refusalOf(admin.setDailyBriefing({ ...schedule, [field]: value }))).errors).toMatchObject([
        { field },
      ]);
    }
    const { api } = await newPerson({ role: "editor" });
    expect(await refusalOf(api.setDailyBriefing({ ...schedule, person: "owner" }))).toMatchObject({ status: 403 });
  });
});
