import { env } from "cloudflare:workers";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { limits } from "../../protocol/limits.ts";
import worker from "../../worker/index.ts";
import { admin, clientFor, newBoard, refusalOf, send } from "../support/workerd.ts";

const SENDER = "lead@example.com";
const PASS = "mx.example.org; dmarc=pass header.from=example.com";
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

let board: Awaited<ReturnType<typeof newBoard>>;
let address: string;
let relay: typeof admin;
let hours = 0;
beforeEach(async () => {
  board = await newBoard();
  address = `${board.slug}@example.org`;
  await board.updateMessageRules({ senders: [SENDER], recipients: [address] });
  const { id, token } = await admin.createToken({ name: "postfix", role: "ingest" });
  await admin.updateEmail({
    relay: { tokenId: id, server: "mx.example.org" },
    trustCloudflare: false,
    acknowledge: true,
  });
  relay = clientFor(token);
  // The hour's allowance of a sender is counted across boards.
  vi.setSystemTime(Date.now() + ++hours * 3_600_000);
});

/** A header that is null is left out, and one that is a list is repeated. */
function mail(headers = {}, body = "The footer overlaps the form.") {
  const all = {
    "Authentication-Results": PASS,
    From: `The lead <${SENDER}>`,
    To: address,
    Subject: "Fix the footer",
    "Message-ID": `<${crypto.randomUUID()}@example.com>`,
    ...headers,
  };
  const lines = Object.entries(all).flatMap(([name, values]) =>
    [values ?? []].flat().map((each) => `${name}: ${each}`),
  );
  return `${lines.join("\n")}\n\n${body}\n`.replaceAll("\n", "\r\n");
}
const parts = (...each) => `${each.map((part) => `--cut\n${part}\n`).join("")}--cut--`;
const MIXED = { "Content-Type": "multipart/mixed; boundary=cut" };

async function deliver(raw, { api = relay, to = undefined, encoding = "utf8" } = {}) {
  const { id } = await api.deliverEmail({ content: Buffer.from(raw, encoding), to });
  return admin.getMessage({ id });
}
const ticketOf = async (raw, options?) => board.getTicket({ id: (await deliver(raw, options)).ticketId });
const filesOn = async ({ id }) => (await board.listAttachments({ id })).items.map(({ name }) => name).sort();
const tickets = async () => (await board.listTickets()).items;

describe("a sender", () => {
  const results = (header) => ({ "Authentication-Results": header });

  test.each([
    ["a DMARC pass", results("MX.example.org 1; spf=none;\n\tDMARC=pass (p=reject) header.from=Example.com")],
    [
      "the domain's DKIM signature",
      results('mx.example.org; dkim=pass (2048-bit key) header.d=example.com header.b="a/b"'),
    ],
    ["a signature named by its identity", results("mx.example.org; dkim=pass header.i=@example.com; dmarc=none")],
    ["a pass above a failure", results([PASS, "mx.example.org; dmarc=fail header.from=example.com"])],
  ])("is verified by %s, and starts an agent", async (_, headers) => {
    const ticket = await ticketOf(mail(headers));
    expect(await board.take()).toMatchObject({ job: { ticketId: ticket.id } });
  });

  const forgeries = [
    ["a From line alone", results(null), "no Authentication-Results"],
    ["a forged pass below the server's header", results(["mx.example.org; dmarc=none", PASS]), "neither"],
    ["a pass below another server's header", results(["mx.example.net; spf=pass", PASS]), "not from mx.example.org"],
    ["a server with a longer name", results(PASS.replace(".org", ".org.example.net")), "not from"],
    ["an ARC header", { ...results(null), "ARC-Authentication-Results": `i=1; ${PASS}` }, "no Authentication"],
    ["SPF", results("mx.example.org; spf=pass smtp.mailfrom=example.com"), "neither"],
    ["another domain's pass", results("mx.example.org; dmarc=pass header.from=example.net"), "neither"],
    ["a signer that the domain ends with", results("mx.example.org; dkim=pass header.d=ample.com"), "neither"],
    [
      "a signature despite DMARC",
      results("mx.example.org; dkim=pass header.d=example.com; dmarc=fail"),
      "failed DMARC",
    ],
    [
      "a pass in a comment",
      results("mx.example.org; spf=none (a (b); dmarc=pass header.from=example.com )"),
      "neither",
    ],
    ["a pass in quotes", results('mx.example.org; spf=none a="\\"; dmarc=pass header.from=example.com "'), "neither"],
    ["two From lines", { From: [SENDER, "other@example.com"] }, "more than one From"],
    ["two From addresses", { From: `${SENDER}, other@example.com` }, "more than one From"],
    ["a display name", { From: `"${SENDER}" <stranger@example.net>` }, "neither"],
    ["an encoded display name", { From: "=?utf-8?q?=3Clead=40example.com=3E?= <stranger@example.net>" }, "neither"],
    ["no From line", { From: null }, "no plain From"],
  ];

  test("is verified by nothing else, and the message says why", async () => {
    for (const [trick, headers, why] of forgeries) {
      const sender = { verified: false, whyUnverified: expect.stringContaining(why) };
      expect.soft(await deliver(mail(headers)), trick).toMatchObject({ state: "waiting", sender });
    }
    expect(await tickets()).toEqual([]);
  });

  test("is not verified by the trusted server's header under another token", async () => {
    const { token } = await admin.createToken({ name: "ci", role: "ingest" });
    expect(await deliver(mail(), { api: clientFor(token) })).toMatchObject({ state: "waiting" });
  });

  test("is verified by their own key until it is revoked, and the key is stored nowhere", async () => {
    const { key } = await admin.putEmailKey({ sender: "Lead@Example.com" });
    const to = address.replace("@", `+${key}@`);
    const unsigned = (headers = {}) => mail({ ...results(null), To: to.toUpperCase(), ...headers }, `Sent to ${to}`);

    const message = await deliver(unsigned());
    expect(message).toMatchObject({ state: "filed", recipients: [address], text: `Sent to ${address}` });
    expect(await deliver(unsigned({ To: "undisclosed-recipients:;" }), { to })).toMatchObject({ state: "filed" });
    expect((await deliver(unsigned({ From: "other@example.com" }))).sender.verified).toBe(false);
    expect(JSON.stringify([await admin.getEmail({}), await admin.listAudit({})])).not.toContain(key);

    await admin.revokeEmailKey({ sender: SENDER });
    expect((await deliver(unsigned())).sender.verified).toBe(false);
  });
});

describe("ordinary mail", () => {
  test.each([
    ["LF", (raw) => raw.replaceAll("\r", "")],
    ["a byte order mark and a blank line", (raw) => `\uFEFF\r\n${raw}`],
    ["a mailbox's From line", (raw) => `From ${SENDER}  Mon Mar  4 09:00:00 2041\n${raw}`],
    ["no Message-ID", (raw) => raw.replace(/Message-ID.*\r\n/, "")],
  ])("is read with %s, and has one effect when it comes twice", async (_, vary) => {
    const raw = mail();
    await deliver(vary(raw));
    await deliver(vary(`Received: by mx.example.org, again\r\n${raw}`));
    expect(await tickets()).toMatchObject([{ title: "Fix the footer" }]);
    expect((await board.getTicket({ id: 1 })).description).toBe("The footer overlaps the form.");
  });

  test.each([
    ["windows-1252", "Caf\xe9 \x80 5", "Café € 5"],
    ["koi8-r", "\xef\xdb\xc9\xc2\xcb\xc1", "Ошибка"],
    ["shift_jis", "\x93\xfa\x96\x7b", "日本"],
    ["iso-2022-jp", "\x1b$BF|K\\\x1b(B", "日本"],
  ])("is read in %s, with an encoded subject", async (charset, bytes, text) => {
    const Subject = `=?${charset}?B?${btoa(bytes)}?=\n =?utf-8?Q?_=E2=9C=93?=`;
    const raw = mail({ Subject, "Content-Type": `text/plain; charset=${charset}` }, bytes);
    expect(await ticketOf(raw, { encoding: "latin1" })).toMatchObject({ title: `${text} ✓`, description: text });
  });

  test("with only HTML and no subject is text, named after its first line", async () => {
    const html =
      '<html><head><style>p{}</style></head><body><p>Fish &amp; chips are <b>gone</b></p><script>go()</script><p><a href="https://example.com/menu">Menu</a></p></body></html>';
    const { title, description } = await ticketOf(mail({ Subject: null, "Content-Type": "text/html" }, html));
    expect(title).toBe("Fish & chips are gone");
    expect(description).toContain("https://example.com/menu");
    expect(description).not.toMatch(/[<{]|go\(\)/);
  });

  test("with only HTML keeps code, tables and quotations as they were laid out", async () => {
    const html = `<h1>Totals</h1><p>One\nline</p><pre>if a:\n    b()</pre>
      <table><tr><td>Tea</td><td>3</td></tr><tr><td>Pie</td><td>5</td></tr></table><blockquote>Earlier</blockquote>`;
    const { description } = await ticketOf(mail({ "Content-Type": "text/html" }, html));
    expect(description.replace(/ +$/gm, "")).toBe("Totals\n\nOne line\n\nif a:\n    b()\n\nTea 3\nPie 5\n\n> Earlier");
  });

  test("brings its attachments and inline images", async () => {
    const image = `Content-Type: image/png\nContent-ID: <a>\nContent-Transfer-Encoding: base64\n\n${PIXEL}`;
    const sheet =
      "Content-Type: text/csv\nContent-Disposition: attachment; filename*=utf-8''r%C3%A9sum%C3%A9.csv\n\na,b";
    const ticket = await ticketOf(mail(MIXED, parts("\nSee these.", image, sheet)));
    expect(await filesOn(ticket)).toEqual(["attachment-1.png", "résumé.csv"]);
    const { id } = (await board.listAttachments({ id: ticket.id })).items.find(({ name }) => name.endsWith("png"));
    expect(Buffer.from((await board.getAttachmentContent({ id })).content).toString("base64")).toBe(PIXEL);
  });

  test.each(["inline", "attachment"])("that forwards a message as %s is the forwarder's", async (disposition) => {
    const inner = `From: customer@example.net\nSubject: Broken\nContent-Type: multipart/mixed; boundary=in\n\n--in\n\nI cannot pay.\n--in\nContent-Disposition: attachment; filename=log.txt\n\nerror\n--in--`;
    const forward = `Content-Type: message/rfc822\nContent-Disposition: ${disposition}\n\n${inner}`;
    const message = await deliver(mail(MIXED, parts("\nPlease look.", forward)));
    expect(message).toMatchObject({ state: "filed", sender: { address: SENDER } });
    expect(message.text).toMatch(/^Please look\..*customer@example\.net.*Broken.*I cannot pay\.$/s);
    expect(await filesOn({ id: message.ticketId })).toEqual(["log.txt"]);
  });
});

describe("a reply", () => {
  const gmail = "On Mon, 4 Mar 2041 at 09:00, The lead <\nlead@example.com> wrote:\n\n> The footer\n>\n> overlaps.";
  const outlook = "________________________________\nFrom: The lead\nSent: Monday, March 4, 2041 9:00 AM\n\nThe footer";
  const answered = "On 4 Mar 2041, the lead wrote:\n> Which page?\n\nCheckout.";

  test.each([
    ["Gmail's quotation", `On phones too.\n\n${gmail}`, "On phones too."],
    ["a French one", "Oui.\nLe 4 mars 2041, le chef a écrit :\n> Non ?\n\n-- \nOps", "Oui.\n-- \nOps"],
    ["Outlook's", `On phones too.\n\n${outlook}`, "On phones too."],
    ["Outlook's on a Mac", "Yes.\n\nFrom: The lead\nDate: Monday, 4 March 2041 at 09:00\n\nThe footer", "Yes."],
    ["Outlook's in French", "Oui.\n\nDe\u00a0: Le chef\nEnvoyé\u00a0: lundi 4 mars 2041 09:00\n\nNon ?", "Oui."],
    ["Outlook's in German", "Ja.\n\n-----Ursprüngliche Nachricht-----\nVon: Chef\nGesendet: 4. März\n\nNein?", "Ja."],
    ["Outlook's on a German Mac", "Ja.\n\nVon: Chef\nDatum: Montag, 4. März 2041 um 09:00\n\nNein?", "Ja."],
    [
      "Gmail's, wrapped inside the address",
      "Yes.\n\nOn 4 Mar 2041, The lead <lead@example.com\n> wrote:\n\n> No?",
      "Yes.",
    ],
    ["Apple Mail's", "Yes.\n\n> On 4 Mar 2041, at 09:00, the lead wrote:\n>\n> The footer", "Yes."],
    ["no headers that were pasted", "It had:\nFrom: shop\nDate: Mon, 4 Mar 2041 09:00:00 +0000", undefined],
    ["nothing that is answered below", answered, undefined],
    ["no quotation of its own", "At 9:30 it printed:\n> error 5", undefined],
    ["nothing of a forward", `See.\n\n---------- Forwarded message ---------\n${gmail}`, undefined],
  ])("joins its ticket, and drops %s", async (_, text, comment = text) => {
    const first = `<${crypto.randomUUID()}@example.com>`;
    const ticket = await ticketOf(mail({ "Message-ID": first }));
    const headers = {
      To: "elsewhere@example.org",
      "In-Reply-To": `<unknown@${board.slug}>`,
      References: `${first}\n <other@${board.slug}>`,
    };
    expect(await deliver(mail(headers, text))).toMatchObject({ ticketId: ticket.id, text });
    expect(await board.commentsOn(ticket)).toMatchObject([{ body: comment }]);
  });

  test.each(["FW:", "[EXT] FW:", "I:", "ENC:"])("that is Outlook's %s keeps what it forwards", async (prefix) => {
    const first = `<${crypto.randomUUID()}@example.com>`;
    const ticket = await ticketOf(mail({ "Message-ID": first }));
    await deliver(mail({ Subject: `${prefix} The footer`, "In-Reply-To": first }, `See.\n\n${outlook}`));
    expect(await board.commentsOn(ticket)).toMatchObject([{ body: `See.\n\n${outlook}` }]);
  });

  test("to a thread that has no ticket keeps what it quotes", async () => {
    const text = `Adding the agents.\n\n${gmail}`;
    expect((await ticketOf(mail({ "In-Reply-To": "<theirs@example.net>" }, text))).description).toBe(text);
  });
});

describe("through Email Routing", () => {
  const vouched = (headers = {}) =>
    mail({ "Authentication-Results": "mx.cloudflare.net; dmarc=pass header.from=example.com", ...headers });

  async function route(raw, { bindings = env, ...envelope } = {}) {
    const message = {
      ...{ from: SENDER, to: address, raw: new Response(raw).body, rawSize: raw.length },
      ...{ setReject: vi.fn(), reply: vi.fn(), ...envelope },
    };
    await worker.email(message, bindings);
    return message;
  }

  test("a header is believed only once an admin trusts Cloudflare, and the relay's never", async () => {
    const unanswered = [await route(vouched())];
    await admin.updateEmail({ trustCloudflare: true });
    unanswered.push(await route(mail()));
    expect([await tickets(), unanswered.flatMap(({ reply }) => reply.mock.calls)]).toEqual([[], []]);

    expect((await route(vouched())).reply).toHaveBeenCalledOnce();
    expect(await tickets()).toHaveLength(1);
  });

  test.each([
    [{ "Auto-Submitted": "auto-replied" }, 0],
    [{ "Auto-Submitted": "auto-generated", References: "<asked@example.com>" }, 0],
    [{ "X-Autoreply": "yes" }, 0],
    [{ "Return-Path": "<>" }, 0],
    [{ "Content-Type": "multipart/report; report-type=delivery-status" }, 0],
    [{ "Auto-Submitted": "auto-generated" }, 1],
    [{ "List-Id": "<team.example.com>" }, 1],
    [{ Precedence: "bulk" }, 1],
  ])("mail with %o is never answered, and makes %i tickets", async (headers, count) => {
    await admin.updateEmail({ trustCloudflare: true });
    expect((await route(vouched(headers))).reply).not.toHaveBeenCalled();
    expect(await tickets()).toHaveLength(count);
  });

  test("no acknowledgement goes to a repeat, a reply, another envelope or a workspace that wants none", async () => {
    await admin.updateEmail({ trustCloudflare: true });
    const id = `<${board.slug}@example.com>`;
    await route(vouched({ "Message-ID": id }));
    const unanswered = [
      await route(vouched({ "Message-ID": id })),
      await route(vouched({ "In-Reply-To": id })),
      await route(vouched(), { from: "victim@example.net" }),
    ];
    await admin.updateEmail({ acknowledge: false });
    unanswered.push(await route(vouched()));
    expect(unanswered.flatMap(({ reply }) => reply.mock.calls)).toEqual([]);
    expect(await tickets()).toHaveLength(3);
  });

  test("an acknowledgement that is refused leaves the ticket, and is the last error", async () => {
    await admin.updateEmail({ trustCloudflare: true });
    await route(vouched(), { reply: () => Promise.reject(new Error("original email is not repliable")) });
    expect(await tickets()).toHaveLength(1);
    expect((await admin.getEmail({})).traffic.lastError.what).toContain("not repliable");
  });

  test("an oversized message is bounced with its reason, and one that cannot be stored is not", async () => {
    const { setReject } = await route(mail(), { rawSize: limits.messageBytes + 1 });
    expect(setReject).toHaveBeenCalledWith(expect.stringContaining("26.2 MB at most"));

    setReject.mockClear();
    const WORKSPACE = { getByName: () => ({ call: () => Promise.reject(new Error("overloaded")) }) };
    await expect(route(mail(), { bindings: { ...env, WORKSPACE }, setReject })).rejects.toThrow("overloaded");
    expect(setReject).not.toHaveBeenCalled();
  });
});

describe("bad input", () => {
  const nested = Array.from(
    { length: 300 },
    (_, at) => `--b${at}\nContent-Type: multipart/mixed; boundary=b${at + 1}\n`,
  );

  test.each([
    ["bytes that are no email", () => "%PDF-1.7\n\x00\x01", "no From, To or Subject"],
    ["lines that end in CR alone", () => mail().replaceAll("\n", ""), "no line feed"],
    [
      "parts nested without end",
      () => mail({ "Content-Type": "multipart/mixed; boundary=b0" }, nested.join("\n")),
      "depth",
    ],
  ])("%s are kept whole as a dead letter", async (_, make, why) => {
    const raw = make();
    const { id, state, reason, files } = await deliver(raw, { to: address });
    expect([state, reason]).toEqual(["dead", expect.stringContaining(why)]);
    expect(Buffer.from((await admin.getMessageFile({ id, fileId: files[0].id })).content).toString()).toBe(raw);
    expect((await admin.getEmail({})).traffic.lastError.what).toContain(why);
  });

  test("an oversized message, an empty one and a form are refused with their reasons", async () => {
    const before = await admin.listMessages({ limit: 1 });
    const huge = await refusalOf(relay.deliverEmail({ content: new Uint8Array(limits.messageBytes + 1) }));
    expect(huge).toMatchObject({ status: 413, detail: expect.stringContaining("26.2 MB") });
    expect((await admin.getEmail({})).traffic.lastError.what).toContain(huge.detail);
    expect((await refusalOf(relay.deliverEmail({ content: new Uint8Array() }))).detail).toContain("empty");
    const headers = { "Content-Type": "multipart/form-data; boundary=cut" };
    expect((await send("POST", "/email/messages", { body: mail(), headers })).status).toBe(400);
    expect(await admin.listMessages({ limit: 1 })).toEqual(before);
  });
});
