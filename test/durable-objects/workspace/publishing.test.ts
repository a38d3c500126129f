import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { createHmac } from "node:crypto";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { callerFor } from "../../../durable-objects/runtime/dispatch.ts";
import { doubtApprovals } from "../../../durable-objects/workspace/publishing/restored.ts";
import { signalbox } from "../../../protocol/actors.ts";
import { limits } from "../../../protocol/limits.ts";
import { newChannel, newReceiver, settle, wait } from "../../support/alerting.ts";
import { admin, clientFor, eventually, inSeconds, newBoard, newPerson, refusalOf } from "../../support/workerd.ts";

const workspace = () => env.WORKSPACE.getByName("workspace");
beforeEach(() => runInDurableObject(workspace(), (object) => object.erase()));

const read = ({ id }) => admin.getPublication({ id });
const stateOf = async (item) => (await read(item)).state;
const approve = ({ id, digest }, api = admin) => api.decidePublication({ id, digest, decision: "approved" });
const answer = async (item, answer) =>
  admin.settlePublication({ id: item.id, digest: (await read(item)).digest, answer });
const openAlerts = async () => (await admin.listAlerts({ open: true })).items;

async function newQueue(fields = {}, { byCommand = false } = {}) {
  const board = await newBoard({ leaseSeconds: 60, backoffSeconds: 0 });
  const site = newReceiver();
  const destination = byCommand
    ? { type: "command", board: board.slug, command: "post" }
    : { type: "webhook", url: site.url };
  await admin.createQueue({ name: "social", destination, ...fields });
  const submit = (content, more = {}) => board.submitPublication({ queue: "social", content, ...more });
  async function release(content, more = {}) {
    const item = await approve(await submit(content, more));
    await settle(board);
    return item;
  }
  return { board, site, submit, release, sent: () => site.heard.map(({ data }) => data.content) };
}

describe("approval", () => {
  test("nothing is published without approval, and a delivery whose outcome is unknown is put to a person, not repeated", async () => {
    const { board, site } = await newQueue();
    const phone = await newChannel({ ticketUpdates: true });
    await board.todo();
    const { token } = await board.take();
    const item = await board.as(token).submitPublication({ queue: "social", content: "We shipped  it\n" });
    expect((await refusalOf(approve(item, clientFor(token)))).name).toBe("forbidden");
    await wait(86_400, board);
    expect(site.attempts).toBe(0);
    expect(phone.heard[0]).toMatchObject({
      title: expect.stringContaining("Publish to social?"),
      url: expect.stringContaining(`/publishing/${item.id}`),
    });

    site.answer = () => new Response("Bad gateway", { status: 502 });
    await approve(item);
    await wait(86_400, board);
    expect([site.attempts, await stateOf(item)]).toEqual([1, "unknown"]);
    expect(await openAlerts()).toContainEqual(
      expect.objectContaining({ title: `Did item ${item.id} go out to social?` }),
    );

    site.answer = undefined;
    await answer(item, "send-again");
    await settle(board);
    expect([site.attempts, await stateOf(item)]).toEqual([2, "published"]);
    expect((await openAlerts()).filter(({ key }) => key.startsWith("publication"))).toEqual([]);

    const [first, { headers, bytes }] = site.requests;
    const key = Buffer.from((await admin.getQueueSecret({ name: "social" })).secret.slice("whsec_".length), "base64");
    const signed = `${first.headers.get("webhook-id")}.${headers.get("webhook-timestamp")}.${bytes}`;
    expect(headers.get("webhook-signature")).toBe(`v1,${createHmac("sha256", key).update(signed).digest("base64")}`);
    expect(site.heard[0].data).toMatchObject({ content: "We shipped  it\n", ticketId: 1, approvedBy: "owner" });
  });

  test("an edit withdraws the approval, and an answer to the old words is refused", async () => {
    const { submit, sent } = await newQueue({ paused: true });
    const first = await approve(await submit("Half price"));
    const edited = await admin.editPublication({ id: first.id, digest: first.digest, content: "Free" });
    await admin.updateQueue({ name: "social", paused: false });
    expect([edited.state, (await refusalOf(approve(first))).name, sent()]).toEqual(["pending", "conflict", []]);
    await approve(edited);
    expect(sent()).toEqual(["Free"]);
  });

  test("a person's same words are one item for one time, and another for another", async () => {
    const { submit } = await newQueue();
    const [monday, friday] = [{ notBefore: inSeconds(86_400) }, { notBefore: inSeconds(5 * 86_400) }];
    const ids = [];
    for (const when of [monday, friday, friday, monday]) ids.push((await submit("We open at nine", when)).id);
    expect(ids).toEqual([1, 2, 2, 1]);
  });

  test("a new destination gets no old approval, while a new secret changes nothing", async () => {
    const { site, submit } = await newQueue({ paused: true });
    const [approved, pending] = [await approve(await submit("One")), await submit("Two")];
    await admin.updateQueue({
      name: "social",
      destination: { type: "webhook", url: site.url, secret: "a-new-signing-secret" },
    });
    expect(await stateOf(approved)).toBe("approved");

    const elsewhere = newReceiver();
    await admin.updateQueue({ name: "social", paused: false, destination: { type: "webhook", url: elsewhere.url } });
    expect([await stateOf(approved), (await refusalOf(approve(pending))).name]).toEqual(["pending", "conflict"]);
    expect(site.attempts + elsewhere.attempts).toBe(0);
  });

  test("after a restore, all that had yet to leave asks again, and says that it may have gone out", async () => {
    const { site, submit, release } = await newQueue();
    site.answer = () => new Response("No", { status: 400 });
    const items = [await release("Failed"), await release("Later", { notBefore: inSeconds(60) }), await submit("New")];
    await runInDurableObject(workspace(), ({ store }) => store.write(doubtApprovals));
    for (const item of items) {
      expect(await read(item)).toMatchObject({ state: "pending", error: expect.stringContaining("may have gone out") });
      expect((await refusalOf(approve(item))).name).toBe("conflict");
    }
  });

  test("nothing leaves during a halt of the workspace or of its board, and what waits can be withdrawn", async () => {
    const { board, release, sent } = await newQueue();
    await admin.haltWorkspace({ reason: "Incident" });
    const [kept, regretted] = [await release("Kept"), await release("Regretted")];
    await board.haltBoard({ reason: "Rebrand" });
    await settle(board);
    await admin.resumeWorkspace({});
    await wait(3600, board);
    expect(await read(kept)).toMatchObject({ plannedAt: null, waitingFor: { message: "Its board is halted" } });
    expect((await admin.getCalendar({})).held).toHaveLength(2);

    await admin.withdrawPublication({ id: regretted.id });
    await board.resumeBoard();
    await settle(board);
    expect(sent()).toEqual(["Kept"]);
    expect((await refusalOf(admin.withdrawPublication({ id: kept.id }))).name).toBe("conflict");
  });

  test("a person sees and answers only the items of their boards, and a deleted board leaves nothing to its successor", async () => {
    const { board, submit } = await newQueue({ paused: true });
    const own = await newBoard();
    const { api } = await newPerson({ role: "editor", boards: [own.slug] });
    await admin.updateQueue({ name: "social", boards: [board.slug, own.slug] });
    const [hidden, planned] = [await submit("Hidden"), await approve(await submit("Planned"))];
    const mine = await own.submitPublication({ queue: "social", content: "Mine" });

    expect((await api.listPublications({})).items.map(({ id }) => id)).toEqual([mine.id]);
    expect((await api.getInbox({})).items).toMatchObject([{ kind: "publication", publicationId: mine.id }]);
    expect((await api.getCalendar({})).held).toEqual([]);
    expect((await api.listQueues({})).items[0].boards).toEqual([own.slug]);
    expect((await refusalOf(approve(hidden, api))).name).toBe("not-found");
    expect((await approve(mine, api)).state).toBe("approved");

    await admin.deleteBoard({ slug: board.slug });
    const successor = await newBoard({}, { slug: board.slug });
    expect(await read(planned)).toMatchObject({ state: "withdrawn", board: null });
    expect((await refusalOf(successor.submitPublication({ queue: "social", content: "x" }))).detail).toContain(
      "No queue",
    );
  });
});

describe("an agent", () => {
  test("submits once however often its job is tried, only under its lease, and learns of a rejection", async () => {
    const { board } = await newQueue({ maxChars: 10 });
    const ticket = await board.todo();
    const first = await board.take();
    const submit = ({ token }, content, more = {}) =>
      board.as(token).submitPublication({ queue: "social", content, ...more });
    expect((await refusalOf(submit(first, "🚂".repeat(11)))).detail).toContain(
      "11 characters, and social takes up to 10",
    );
    const item = await submit(first, "All aboard");
    expect(item).toMatchObject({ ticketId: ticket.id, submittedBy: { kind: "agent", name: "programmer" } });

    await board.finish(first, "retryable");
    expect((await refusalOf(submit(first, "Late"))).name).toBe("lease-lost");
    const second = await board.take();
    expect((await submit(second, "All aboard")).id).toBe(item.id);
    expect((await refusalOf(submit(second, "Hop on"))).detail).toContain(`already submitted item ${item.id}`);
    expect((await submit(second, "Part two", { another: true })).id).not.toBe(item.id);

    await admin.decidePublication({ ...item, decision: "rejected", note: "Too breezy" });
    expect(await submit(second, "All aboard")).toMatchObject({ id: item.id, state: "rejected", note: "Too breezy" });
    expect((await clientFor(second.token).listPublications({ state: "rejected" })).items).toMatchObject([
      { note: "Too breezy" },
    ]);
    expect((await board.commentsOn(ticket)).at(-1).body).toContain("Too breezy");
    expect((await board.eventsOfType("publication.changed")).map(({ data }) => data.state)).toEqual([
      "pending",
      "pending",
      "rejected",
    ]);
  });

  test("cannot fill a queue with more than a person could answer", async () => {
    const { submit } = await newQueue();
    for (let count = 0; count < limits.pendingPublications; count++) await submit(`Post ${count}`);
    expect((await refusalOf(submit("One more"))).detail).toContain("must answer some first");
    expect((await admin.getInbox({})).items.at(-1)).toMatchObject({
      title: "30 more in Publishing",
      path: "/publishing",
    });
    expect((await refusalOf(admin.deleteQueue({ name: "social" }))).detail).toContain("50 open items");
  });
});

describe("the rules", () => {
  test("once a day means the calendar day: a post at 13:43 does not push tomorrow's past 13:00", async () => {
    const rules = { timeZone: "Europe/Paris", maxPerDay: 1, hours: { from: "13:00", to: "18:00" } };
    vi.setSystemTime("2041-03-04T13:43:00+01:00");
    const { board, release, sent } = await newQueue({ rules });
    await release("Monday");
    const next = await release("Tuesday");
    const calendar = async () =>
      (await admin.getCalendar({})).days.map(({ date, entries: [{ clock, state }] }) => `${date} ${clock} ${state}`);
    expect(await calendar()).toEqual(["2041-03-04 13:43 published", "2041-03-05 13:00 approved"]);
    expect((await read(next)).waitingFor.kind).toBe("daily-limit");

    await admin.updateQueue({ name: "social", rules: { ...rules, minGapSeconds: 86_400 } });
    expect((await calendar())[1]).toBe("2041-03-05 13:43 approved");
    await admin.updateQueue({ name: "social", rules });

    vi.setSystemTime("2041-03-05T12:59:59+01:00");
    await settle(board);
    expect(sent()).toEqual(["Monday"]);
    await wait(1, board);
    expect(sent()).toEqual(["Monday", "Tuesday"]);
  });

  test("count an unknown outcome until a person answers", async () => {
    const { site, release, sent } = await newQueue({ rules: { maxPerDay: 1 } });
    site.answer = () => Promise.reject(new Error("Network connection lost"));
    const lost = await release("Lost");
    site.answer = undefined;
    await release("Next");
    expect(sent()).toEqual([]);
    await answer(lost, "drop");
    expect(sent()).toEqual(["Next"]);
  });

  test("still count what went out when older history has been forgotten", async () => {
    const { submit, release, sent } = await newQueue({ rules: { maxPerDay: 1 } });
    const sql = (query, ...values) =>
      runInDurableObject(workspace(), (_, { storage }) => storage.sql.exec(query, ...values).toArray());
    const fill = (state, since) =>
      sql(
        `with recursive n(i) as (select 1 union all select i + 1 from n where i < ?)
         insert into publications (queue, key, state, submitted_by, created_at, since, content) select 'social', i, ?, '{}', 0, ?, '' from n`,
        ...[limits.publicationsKept, state, since],
      );
    await fill("published", 0);
    await release("Today's");
    await fill("rejected", Date.now());
    await admin.withdrawPublication({ id: (await submit("Never mind")).id });
    expect(await sql("select count(*) as kept from publications")).toEqual([{ kept: 2 * limits.publicationsKept }]);
    await release("Tomorrow's");
    expect(sent()).toEqual(["Today's"]);
  });

  test("a silent queue raises one alert, which its next publication ends", async () => {
    const { board, release } = await newQueue({ quietSeconds: 86_400 });
    await wait(86_399);
    expect(await openAlerts()).toEqual([]);
    await wait(1);
    await wait(3 * 86_400);
    expect(await openAlerts()).toMatchObject([{ title: "The queue social has published nothing for 1 day", count: 1 }]);
    await release("Back again");
    await wait(86_399, board);
    expect(await openAlerts()).toEqual([]);
  });
});

describe("a webhook", () => {
  test.for([
    [302, "unknown", 1],
    [400, "failed", 1],
    [429, "failed", limits.releaseAttempts],
  ])("that answers %i leaves the item %s, after %i attempts", async ([status, state, attempts]) => {
    const { site, release } = await newQueue();
    site.answer = (request) =>
      new Response(`${request.redirect} at /a-secret-path`, { status, headers: { Location: site.url } });
    const item = await release("Hello");
    for (let hour = 0; hour < 12; hour++) await wait(3600);
    expect([await stateOf(item), site.attempts]).toEqual([state, attempts]);
    expect((await admin.listQueues({})).items[0].traffic.lastError.what).toContain(`answered ${status}: manual at /…`);
  });

  test("is not sent again when the object dies with the request under way", async () => {
    const { site, release } = await newQueue();
    const item = await release("Once", { notBefore: inSeconds(60) });
    site.answer = () => new Promise(() => {});
    const alarm = wait(60).catch(() => {});
    await eventually(() => expect(site.attempts).toBe(1));
    await runInDurableObject(workspace(), (_, state) => state.abort()).catch(() => {});
    await alarm;

    site.answer = undefined;
    await wait(60);
    expect([await stateOf(item), site.attempts]).toEqual(["unknown", 1]);
    await answer(item, "went-out");
    expect([await stateOf(item), site.attempts]).toEqual(["published", 1]);
  });
});

describe("a command", () => {
  const take = (board) => board.claim({ runner: "laptop", kinds: ["command"] });

  test("whose runner is lost is not run again", async () => {
    const { board, release } = await newQueue({}, { byCommand: true });
    const item = await release("Once");
    expect((await take(board)).brief.env.SIGNALBOX_PUBLICATION_CONTENT).toBe("Once");
    await wait(61, board);
    expect(await read(item)).toMatchObject({ state: "unknown", job: { board: board.slug } });
    await wait(3600, board);
    expect(await take(board)).toBeNull();
  });

  test("whose success is heard of late is not run again, though a person asked for that", async () => {
    const { board, release } = await newQueue({}, { byCommand: true });
    const item = await release("Once");
    const { job } = await take(board);
    await wait(61, board);
    await admin.updateQueue({ name: "social", paused: true });
    await answer(item, "send-again");

    const news = { publicationId: item.id, attempt: 1, job: { board: board.slug, id: job.id } };
    await callerFor(env, signalbox)("hearOfRelease", { ...news, outcome: { kind: "sent" } });
    await admin.updateQueue({ name: "social", paused: false });
    await settle(board);
    expect([await stateOf(item), await take(board)]).toEqual(["published", null]);
  });

  test("that no runner takes within the hours waits for the next ones, and can be called back", async () => {
    const { board, release } = await newQueue(
      { rules: { hours: { from: "08:00", to: "09:01" } } },
      { byCommand: true },
    );
    const item = await release("In time");
    await wait(60, board);
    expect(await take(board)).toBeNull();
    expect(await read(item)).toMatchObject({ state: "approved", plannedAt: "2041-03-05T08:00:00.000Z" });

    await wait(23 * 3600 - 60, board);
    expect((await admin.withdrawPublication({ id: item.id })).state).toBe("sending");
    await settle(board);
    expect([await stateOf(item), await take(board)]).toEqual(["withdrawn", null]);
  });
});
