import { afterEach, describe, expect, test } from "vitest";
import { route } from "../../../durable-objects/workspace/messages/route.ts";
import { boardWithMail, from, receive } from "../../support/messages.ts";
import { admin, eventually, newBoard, passSeconds, refusalOf, send } from "../../support/workerd.ts";

const boards = [
  { slug: "shop", senders: ["@example.com", "U0LEAD1"], recipients: ["shop@in.example.com", "C0BOTH1"] },
  {
    slug: "blog",
    senders: ["editor@example.com", "writer@example.org"],
    recipients: ["blog@in.example.com", "C0BOTH1"],
  },
];

test.each([
  ["recipient before sender", "writer@example.org", { recipients: ["Shop@In.Example.com"] }, "shop", false],
  ["sender alone, in any case", "Writer@Example.ORG", { recipients: ["all@in.example.com"] }, "blog", true],
  ["a domain", "ops@example.com", {}, "shop", true],
  ["not its subdomain", "ops@mail.example.com", {}, null, false],
  ["nor a longer name", "ops@notexample.com", {}, null, false],
  ["nor a second @", "ops@example.com@example.net", {}, null, false],
  ["a sender of two boards", "editor@example.com", {}, null, false],
  ["a named board before a recipient", "editor@example.com", { board: "Blog", recipients: ["C0BOTH1"] }, "blog", true],
  ["a board that does not exist", "ops@example.com", { board: "shpo" }, null, false],
  ["even in a board's channel", "ops@example.com", { board: "blgo", recipients: ["shop@in.example.com"] }, null, false],
  ["a thread before a named board", "ops@example.com", { board: "shop", threadBoard: "blog" }, "blog", false],
  ["a shared channel, by sender", "u0lead1", { source: "slack", recipients: ["C0BOTH1"] }, "shop", true],
  ["a Slack id as an email's sender", "U0LEAD1", { board: "shop" }, "shop", false],
])("routing: %s", (_, address, { threadBoard, ...fields }, board, trusted) => {
  const message = {
    source: "email",
    sender: from(address),
    recipients: [],
    board: null,
    isAutomatic: false,
    ...fields,
  };
  expect(route(message, { boards, threadBoard, trustedLately: 0 })).toMatchObject({ board, trusted });
});

describe("the classifier", () => {
  afterEach(() => admin.updateClassifier({ board: null, dailyRuns: 50 }));

  async function switchedOn(settings = {}, policy = {}) {
    const host = await newBoard(policy);
    await admin.updateClassifier({ board: host.slug, ...settings });
    const take = () => host.claim({ runner: "laptop", kinds: ["classify"] });
    const pick = (lease, board) =>
      host.finish(lease, "succeeded", { result: { kind: "classified", board }, costUsd: 0.01 });
    const heard = (field, text) =>
      eventually(async () => {
        await host.fireAlarm();
        expect((await admin.getClassifier({})).traffic[field]?.what).toContain(text);
      });
    return { host, take, pick, heard };
  }

  test("is asked only when it is on, and only about a message with no board", async () => {
    await receive({});
    const { host } = await switchedOn();
    await (await boardWithMail()).mail({ sender: from("stranger@example.net") });
    await receive({ isAutomatic: true });
    expect((await host.listJobs({})).items).toEqual([]);
  });

  test("files a message under a board, at the host's cost, and starts no work", async () => {
    const target = await boardWithMail({ topic: "Invoices" });
    const { host, take, pick, heard } = await switchedOn();
    const [first, second] = [await receive({ text: "Quokka" }), await receive({})];
    const lease = await take();
    expect(lease.brief.boards).toContainEqual({ slug: target.slug, topic: "Invoices" });
    expect(await refusalOf(host.as(lease.token).listTickets({}))).toMatchObject({ status: 403 });
    expect((await send("GET", "/alerts", { token: lease.token })).status).toBe(403);
    expect(JSON.stringify([await host.listJobs({}), await host.listRuns({}), await host.listEvents({})])).not.toContain(
      "Quokka",
    );

    await pick(lease, target.slug);
    await pick(await take(), (await newBoard()).slug);
    await heard("lastDelivery", `Message ${second.id}: The classifier picked no board`);
    expect(await admin.getMessage(first)).toMatchObject({ state: "waiting", trusted: false, board: target.slug });
    expect(await admin.getMessage(second)).toMatchObject({ board: null });
    expect([(await target.listTickets({})).items, await target.take()]).toEqual([[], null]);
    expect((await host.getBoard()).today).toMatchObject({ runs: 2, spentUsd: 0.02 });
    expect((await admin.listAlerts({ board: host.slug })).items).toEqual([]);
  });

  test("keeps to its day's share, and to its board's halt", async () => {
    passSeconds(86_400);
    const { host, heard } = await switchedOn({ dailyRuns: 1 });
    await receive({});
    await receive({});
    await heard("lastError", "today's 1 message");

    passSeconds(86_400);
    await host.haltBoard({ reason: "A release" });
    await receive({});
    await heard("lastError", "halted");
    expect((await host.listJobs({})).items).toHaveLength(1);
  });

  test("is not offered to a runner that does not know it, and gives up while the message waits on", async () => {
    const { host, heard } = await switchedOn();
    const message = await receive({});
    expect(await host.claim({ runner: "old", kinds: ["agent", "command", "check", "merge"] })).toBeNull();
    passSeconds(3601);
    await heard("lastError", "No runner took it in time");
    expect(await admin.getMessage(message)).toMatchObject({ state: "waiting", board: null });
  });

  test("goes off with its board", async () => {
    const { host } = await switchedOn();
    await admin.deleteBoard({ slug: host.slug });
    expect(await admin.getClassifier({})).toMatchObject({ board: null });
  });
});
