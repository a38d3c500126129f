import { runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { toMarkdown } from "../../worker/intake/slack/markup.ts";
import { BOT, commandBody, createSlackApi, mentionBody, secrets, signed } from "../support/slack.ts";
import { admin, eventually, fetchWorker, newBoard, ORIGIN, passSeconds, refusalOf } from "../support/workerd.ts";

let count = 0;
let slack: ReturnType<typeof createSlackApi>;
let board: Awaited<ReturnType<typeof newBoard>>;
let user: string;
let channel: string;
beforeEach(async () => {
  slack = createSlackApi();
  vi.spyOn(globalThis, "fetch").mockImplementation((input, init) => slack.receive(new Request(input, init)));
  [user, channel] = [`U0${++count}0`, `C0${count}0`];
  board = await newBoard();
  await board.updateMessageRules({ senders: [user], recipients: [channel] });
  await admin.connectSlack({ ...secrets, apiUrl: "http://127.0.0.1:9/api" });
});
afterEach(async () => {
  await admin.disconnectSlack({});
  vi.restoreAllMocks();
});

const workspace = () => env.WORKSPACE.getByName("workspace");
const toCommands = (init) => fetchWorker("/api/v1/slack/commands", init);
const toEvents = (init) => fetchWorker("/api/v1/slack/events", init);
const tickets = async () => (await board.listTickets()).items;
const link = (id = 1) => `<${ORIGIN}/boards/${board.slug}/tickets/${id}|${board.slug} #${id}>`;
const lastError = async () => (await admin.getSlack({})).traffic.lastError.what;

async function command(text, fields = {}) {
  const answer = await (
    await toCommands(signed(commandBody({ text, user_id: user, channel_id: channel, ...fields })))
  ).json();
  expect(answer.response_type).toBe("ephemeral");
  return answer.text;
}

async function mention(text, event = {}, envelope = {}) {
  const ts = `1900000000.${++count}`;
  const response = await toEvents(
    signed(mentionBody({ user, channel, ts, text: `<@${BOT}> ${text}`, ...event }, envelope)),
  );
  expect(response.status).toBe(200);
  return ts;
}

async function finish(summary) {
  await board.finish(await board.take(), "succeeded", { summary, report: { outcome: "done", summary } });
  await board.fireAlarm();
}

async function wait(seconds) {
  passSeconds(seconds);
  await runDurableObjectAlarm(workspace());
}

test("connecting tests the token, answers Slack's handshake, and shows the secrets nowhere", async () => {
  const { connection, manifest } = await admin.getSlack({});
  expect(connection.test).toEqual({ passed: true, what: "Connected to Example" });
  const handshake = signed(JSON.stringify({ type: "url_verification", challenge: "say-this" }));
  const response = await fetchWorker(manifest.settings.event_subscriptions.request_url, handshake);
  expect(await response.json()).toEqual({ challenge: "say-this" });

  const shown = JSON.stringify([await admin.getSlack({}), await admin.listAudit({})]);
  expect(shown).toContain("connectSlack");
  for (const secret of Object.values(secrets)) expect(shown).not.toContain(secret);

  await admin.connectSlack({ ...secrets, botToken: "xoxb-revoked-long-ago" });
  expect((await admin.getSlack({})).connection.test).toMatchObject({
    passed: false,
    what: expect.stringContaining("invalid_auth"),
  });
  expect((await refusalOf(admin.connectSlack({ ...secrets, botToken: "xoxp-a-users-token" }))).detail).toContain(
    "xoxb-",
  );
});

test("a wrong signature, an old timestamp or a changed body is refused and stores nothing", async () => {
  const stored = async () => [await admin.listMessages({}), await admin.getSlack({})];
  const before = await stored();
  const bodies = [
    [toCommands, commandBody({ text: "Fix it", user_id: user, channel_id: channel })],
    [toEvents, mentionBody({ text: "Fix it", user, channel, ts: "1.1" })],
  ];
  for (const [post, body] of bodies) {
    const requests = [
      signed(body, { secret: "another" }),
      signed(body, { at: Date.now() - 301_000 }),
      signed(body, { at: Date.now() + 302_000 }),
      { ...signed(body), body: body.replace("Fix", "Cut") },
      { method: "POST", body },
    ];
    for (const request of requests) expect((await post(request)).status).toBe(401);
  }
  expect(await stored()).toEqual(before);
});

describe("a command", () => {
  test("makes a ticket and starts a thread, where a mention comments and the outcome is posted", async () => {
    expect(await command("Fix the footer &amp; form\nIt *overlaps*.")).toBe(`Filed as ${board.slug} #1.`);
    expect(await board.getTicket({ id: 1 })).toMatchObject({
      title: "Fix the footer & form",
      description: "Fix the footer & form\nIt **overlaps**.",
    });
    const [{ ts, blocks }] = slack.posts;
    expect(blocks[1].text).toMatchObject({ type: "plain_text", text: "Fix the footer &amp; form" });

    await mention("On phones too", { thread_ts: ts });
    expect(await command("#1 And on tablets")).toBe(`Added to ${board.slug} #1.`);
    expect((await board.commentsOn({ id: 1 })).map(({ body }) => body).sort()).toEqual([
      "And on tablets",
      "On phones too",
    ]);

    await finish("Moved the secret footer.");
    expect(slack.posts.map((post) => [post.channel, post.thread_ts, post.text])).toEqual([
      [channel, undefined, `<@${user}> filed ${link()}.`],
      ...Array(2).fill([channel, ts, `<@${user}> commented on ${link()}.`]),
      [channel, ts, `${link()} is ready for review.`],
    ]);
    expect(JSON.stringify(slack.posts)).not.toContain("secret footer");
  });

  test("where the app cannot post is followed up in a direct message", async () => {
    slack.closed.add(channel);
    await command("Fix the footer");
    await finish("Moved it.");
    expect(slack.posts).toMatchObject([{ channel: user }, { channel: user, thread_ts: slack.posts[0].ts }]);
  });

  test("is answered while Slack's own API hangs", async () => {
    const hanging = Promise.withResolvers();
    slack.failures.push(() => hanging.promise.then(() => Response.json({ ok: false, error: "is_archived" })));
    expect(await command("Fix the footer")).toBe(`Filed as ${board.slug} #1.`);
    hanging.resolve();
    await eventually(async () => expect(await lastError()).toContain("is_archived"));
  });

  test("that starts with a block of code is named after its first words", async () => {
    await command("```TypeError: cart is undefined\n at pay.js```");
    expect(await tickets()).toMatchObject([{ title: "TypeError: cart is undefined" }]);
  });

  test("names its board, and is told when its ticket does not exist", async () => {
    const other = await newBoard();
    await other.updateMessageRules({ senders: [user] });
    expect(await command(`Board:${other.slug} Fix it`)).toBe(`Filed as ${other.slug} #1.`);
    expect(await command("#7 On phones too")).toMatch(/kept, but not filed.*7/);
    expect(await tickets()).toEqual([]);
  });

  test("gives help, and tells a stranger that nothing has started", async () => {
    for (const text of ["", " Help "]) expect(await command(text)).toContain(`Your member ID is \`${user}\``);
    expect(await command("Drop the tables", { user_id: "U0STRANGER" })).toMatch(
      /has started nothing.*not on the board's list/,
    );
    expect([await tickets(), slack.posts]).toEqual([[], []]);
  });
});

describe("a mention", () => {
  test("has one effect however often it is delivered or edited, and so has a replayed command", async () => {
    const ts = await mention("Fix the footer");
    await mention("Fix the footer", { ts });
    await mention("Fix the header", { ts, edited: { user } });
    const request = signed(commandBody({ text: "Fix the form", user_id: user, channel_id: channel }));
    await Promise.all([toCommands(request), toCommands(request)]);
    expect((await tickets()).map(({ title }) => title).sort()).toEqual(["Fix the footer", "Fix the form"]);
    expect(slack.posts.map(({ thread_ts }) => thread_ts)).toEqual([ts, undefined]);
  });

  test("by a bot, or by the app itself, is ignored, as are other events", async () => {
    const before = await admin.listMessages({});
    for (const event of [{ bot_id: "B01" }, { user: BOT }, { type: "user_change", user: {} }])
      await mention("Fix it", event);
    expect([await admin.listMessages({}), slack.posts]).toEqual([before, []]);
  });

  test.each([
    [{ user_team: "T0OTHER" }, {}],
    [{ team: undefined }, { is_ext_shared_channel: true }],
  ])("from another workspace (%o) starts nothing though it is listed, and is told so once", async (event, envelope) => {
    const ts = await mention("Fix it", event, envelope);
    await mention("Fix it", { ...event, ts }, envelope);
    await mention("help");
    const text = "This is kept for a person to look at, and has started nothing.";
    await eventually(() =>
      expect(slack.posts).toMatchObject([
        { method: "chat.postEphemeral", user, text },
        { text: expect.stringContaining("files a ticket") },
      ]),
    );
    expect(await tickets()).toEqual([]);
  });
});

describe("an outcome", () => {
  test("carries the agent's words only in a channel that an admin chose, where they can ping nobody", async () => {
    await admin.updateSlack({ summaryChannels: [channel.toLowerCase()] });
    await mention("Fix the footer");
    await finish(`<!channel> <https://example.net|look> & ${"<".repeat(3000)}`);
    const { text, blocks } = slack.posts[1];
    expect(text).toBe(`${link()} is ready for review.`);
    expect(blocks[1].text.type).toBe("plain_text");
    expect(blocks[1].text.text).toMatch(/^&lt;!channel&gt; &lt;https:\/\/example\.net\|look&gt; &amp; (&lt;)+…$/);
    expect(blocks[1].text.text.length).toBeLessThanOrEqual(3000);
  });

  test("waits for Retry-After and behind earlier posts, and is sent again when its answer is lost", async () => {
    slack.failures.push(
      () => new Response(null, { status: 429, headers: { "Retry-After": "30" } }),
      () => Promise.reject(new Error("Network connection lost.")),
    );
    await command("Fix the footer");
    await finish("Moved it.");
    await wait(29);
    expect([slack.failures.length, await lastError()]).toEqual([1, expect.stringContaining("tried again: HTTP 429")]);
    await wait(1);
    expect([slack.failures, slack.posts]).toEqual([[], []]);
    await wait(10);
    expect(slack.posts.map(({ thread_ts }) => thread_ts)).toEqual([undefined, slack.posts[0].ts]);
  });

  test("is given up after 13 tries, or one refusal, and leaves no alarm", async () => {
    slack.failures.push(...Array(20).fill(() => new Response("Bad gateway", { status: 502 })));
    await mention("Fix the footer");
    for (let hour = 0; hour < 15; hour++) await wait(3600);
    expect([slack.failures.length, await lastError()]).toEqual([7, expect.stringContaining("was given up: HTTP 502")]);

    slack.failures = [() => Response.json({ ok: false, error: "token_revoked" })];
    await mention("Fix the form");
    await wait(3600);
    expect(await lastError()).toContain("given up: token_revoked. Install the app again");
    expect(await runInDurableObject(workspace(), (_, { storage }) => storage.getAlarm())).toBeNull();
  });
});

test("Slack's markup becomes Markdown", () => {
  const cases = [
    ["*bold*, _slanted_ and ~gone~; 2*3*4 and * a *", "**bold**, _slanted_ and ~~gone~~; 2*3*4 and * a *"],
    [
      "<https://example.com/a?b=1&amp;c=(2)|the [page]> <https://example.com>",
      "[the \\[page\\]](https://example.com/a?b=1&c=%282%29) https://example.com",
    ],
    ["<http://main.py|main.py> <mailto:ops@example.com|ops@example.com>", "main.py ops@example.com"],
    ["<@U01|reviewer> <@U02> <#C01|bugs> <!here> <!subteam^S01|@ops>", "reviewer U02 #bugs here ops"],
    ["&gt; quoted &amp;lt;\n• one", "> quoted &lt;\n- one"],
    [
      "`*a* &lt;b&gt;` then ```if (a &amp;&amp; *b*)\n  <http://c.sh|c.sh>``` end",
      "`*a* <b>` then \n```\nif (a && *b*)\n  c.sh\n```\n end",
    ],
  ];
  for (const [markup, markdown] of cases) expect.soft(toMarkdown(markup)).toBe(markdown);
});
