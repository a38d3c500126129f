import { createDecipheriv, createECDH, createHmac, hkdfSync, randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { newChannel, newReceiver, raise, settle, wait } from "../../support/alerting.ts";
import { admin, ORIGIN } from "../../support/workerd.ts";

const title = "<!channel> @everyone **[win](http://evil.test)** & 🔥";
const body = `${"<`界".repeat(1000)}\n`.repeat(3);

async function sendThrough(fields) {
  const channel = await newChannel(fields);
  const alert = await raise(title, { body });
  return { ...channel.requests[0], json: channel.heard[0], link: `${ORIGIN}/alerts/${alert.id}` };
}

test("a webhook is signed as Standard Webhooks says", async () => {
  const key = randomBytes(24);
  const { headers, bytes, json, link } = await sendThrough({ secret: `whsec_${key.toString("base64")}` });
  const signed = `${headers.get("webhook-id")}.${headers.get("webhook-timestamp")}.${bytes}`;
  expect(headers.get("webhook-signature")).toBe(`v1,${createHmac("sha256", key).update(signed).digest("base64")}`);
  expect(json).toMatchObject({ kind: "firing", severity: "critical", title, url: link });
});

test.each([
  ["webhook", "secret", "webhook-signature"],
  ["ntfy", "token", "Authorization"],
])("the %s %s stays through an edit, and null removes it", async (type, field, header) => {
  const channel = await newChannel({ type, [field]: "hush" });
  for (const changes of [{ name: "renamed" }, { [field]: null }]) {
    await admin.updateChannel({ id: channel.id, ...changes });
    await admin.testChannel({ id: channel.id });
    await settle();
  }
  expect(channel.requests.map(({ headers }) => headers.has(header))).toEqual([true, false]);
});

test("several recoveries in one notification sound no alarm", async () => {
  const phone = await newChannel({ type: "ntfy" });
  const titles = ["Shop is down", "Blog is down", "Wiki is down", "Mail is down", "Chat is down"];
  for (const resolved of [false, true]) {
    for (const each of titles) await raise(each, { resolved });
    await wait(60);
  }
  expect(phone.heard.filter((each) => each.title.includes("other alert"))).toMatchObject([
    { title: "Mail is down, and 1 other alert", priority: 5 },
    { title: "Resolved: Mail is down, and 1 other alert", priority: 3 },
  ]);
});

test("Slack gets text that can mention nobody, within a section's length", async () => {
  const { json, link } = await sendThrough({ type: "slack" });
  const [heading, details, footer] = json.blocks;
  expect([json.text, heading.text.text]).toEqual(
    Array(2).fill("🔴 &lt;!channel&gt; @everyone **[win](http://evil.test)** &amp; 🔥"),
  );
  expect([json.mrkdwn, heading.text.type, details.text.type]).toEqual([false, "plain_text", "plain_text"]);
  expect(details.text.text).toMatch(/^critical\n\n(&lt;|`|界){1400,}…$/);
  expect(details.text.text.length).toBeLessThanOrEqual(3000);
  expect(footer.elements[0].text).toBe(`<${link}|Open in Signalbox>`);
});

test("Discord gets escaped Markdown and no mentions, and the link survives the cut", async () => {
  const { json, url, link } = await sendThrough({ type: "discord" });
  expect(json.content).toContain(String.raw`\<!channel\> @everyone \*\*\[win\]\(http://evil.test\)\*\*`);
  expect([json.content.length <= 2000, json.content.endsWith(`…\n${link}`)]).toEqual([true, true]);
  expect([json.allowed_mentions, new URL(url).search]).toEqual([{ parse: [] }, "?wait=true"]);
});

test("Telegram gets plain text, and its way of saying Retry-After is honoured", async () => {
  const bot = await newChannel({ type: "telegram", token: "123:secret-token", chatId: -100 });
  bot.answer = () =>
    Response.json({ description: "Slow down, 123:secret-token", parameters: { retry_after: 40 } }, { status: 429 });
  await raise(title);
  expect((await admin.listChannels({})).items[0].lastError).toMatch(/answered 429: .*Slow down, …/);

  bot.answer = undefined;
  await wait(39);
  expect(bot.attempts).toBe(1);
  await wait(1);
  expect(bot.requests[1].url).toBe(`${bot.url}/bot123:secret-token/sendMessage`);
  expect(bot.heard).toEqual([
    { chat_id: "-100", text: expect.stringContaining(title), link_preview_options: { is_disabled: true } },
  ]);
});

test("a redirect is no delivery, and an error repeats no secret", async () => {
  const hook = await newChannel();
  hook.answer = () => new Response("Moved from /a-secret-path", { status: 302, headers: { Location: "/login" } });
  const { id } = await raise("Site is down");
  expect((await admin.getAlert({ id })).deliveries).toMatchObject([
    { state: "undelivered", lastError: expect.stringMatching(/answered 302: Moved from \/…$/) },
  ]);
});

/** What a browser does with a push, by RFC 8291. */
function decrypt(message, browser, auth) {
  const [salt, senderKey, sealed] = [message.subarray(0, 16), message.subarray(21, 86), message.subarray(86)];
  const info = Buffer.concat([Buffer.from("WebPush: info\0"), browser.getPublicKey(), senderKey]);
  const secret = Buffer.from(hkdfSync("sha256", browser.computeSecret(senderKey), auth, info, 32));
  const derive = (what, bytes) => Buffer.from(hkdfSync("sha256", secret, salt, `Content-Encoding: ${what}\0`, bytes));

  const cipher = createDecipheriv("aes-128-gcm", derive("aes128gcm", 16), derive("nonce", 12));
  cipher.setAuthTag(sealed.subarray(-16));
  const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
  return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
}

test("a push is signed with the workspace's key, and only the device can read it", async () => {
  const [browser, auth, service] = [createECDH("prime256v1"), randomBytes(16), newReceiver()];
  const keys = { p256dh: browser.generateKeys("base64url"), auth: auth.toString("base64url") };
  const { publicKey } = await admin.preparePush({});
  const subscription = { type: "web-push", name: "phone", url: service.url, keys };
  const channel = await admin.createChannel(subscription);
  expect([(await admin.createChannel(subscription)).id, await admin.preparePush({})]).toEqual([
    channel.id,
    { publicKey },
  ]);

  const { id } = await raise(title, { body });
  const [{ headers, bytes }] = service.requests;
  expect(bytes.length).toBeLessThanOrEqual(4096);
  expect(decrypt(bytes, browser, auth)).toMatchObject({ title, url: `${ORIGIN}/alerts/${id}`, tag: `alert-${id}` });
  expect([headers.get("Urgency"), headers.get("TTL")]).toEqual(["high", "86400"]);

  const [, signed, claims, signature] = /^vapid t=([\w-]+\.([\w-]+))\.([\w-]+), k=/.exec(headers.get("Authorization"));
  const ecdsa = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", Buffer.from(publicKey, "base64url"), ecdsa, false, ["verify"]);
  expect(await crypto.subtle.verify(ecdsa, key, Buffer.from(signature, "base64url"), Buffer.from(signed))).toBe(true);
  expect(JSON.parse(Buffer.from(claims, "base64url"))).toMatchObject({ aud: new URL(service.url).origin, sub: ORIGIN });

  service.answer = () => new Response(null, { status: 410 });
  await admin.testChannel({ id: channel.id });
  await settle();
  expect((await admin.listChannels({})).items[0].lastError).toContain("Turn notifications on again");
});
