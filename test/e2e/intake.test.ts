/** Email and Slack through the built Worker: Miniflare's Email Routing, the command, a Slack on loopback, the screens. */
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Miniflare } from "miniflare";
import PostalMime from "postal-mime";
import { describe, expect } from "vitest";
import { packageFolder } from "../../cli/installation.ts";
import { migrateDatabases, workerConfig } from "../../cli/serve/workerd.ts";
import { createClient } from "../../protocol/client.ts";
import { limits } from "../../protocol/limits.ts";
import { routes } from "../../protocol/operations.ts";
import { test } from "../cli/command.ts";
import { desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";
import { commandBody, secrets, signed } from "../support/slack.ts";
import { serveSlackApi } from "../support/slack-server.ts";

const SENDER = "lead@example.com";
const mail = (id: string, ...more: string[]) =>
  [`From: ${SENDER}`, `Message-ID: <${id}@example.com>`, ...more].join("\r\n");

test("Email Routing's message is acknowledged, and the answer to that joins its ticket", async ({
  machine,
  onTestFinished,
}) => {
  const settings = {
    bundleFolder: join(packageFolder, "dist/worker"),
    dataFolder: machine.folder,
    port: 0,
    adminToken: "made-up",
  };
  const manifest = JSON.parse(await readFile(join(settings.bundleFolder, "manifest.json"), "utf8"));
  const shared = { host: "127.0.0.1", port: 0, cf: false, resourcePersistencePath: machine.folder };
  await migrateDatabases(manifest, shared);
  const miniflare = new Miniflare({
    ...shared,
    unsafeTriggerHandlers: true,
    workers: [{ config: workerConfig(manifest, settings) }],
  });
  onTestFinished(() => miniflare.dispose());
  const { origin } = await miniflare.ready;

  const api = createClient(routes, { url: origin, token: settings.adminToken });
  const { slug } = await api.createBoard({ name: "Shop" });
  await api.updateMessageRules({ slug, senders: [SENDER] });
  const to = `bugs+${(await api.putEmailKey({ sender: SENDER })).key}@example.org`;
  async function send(body: string) {
    const query = new URLSearchParams({ from: SENDER, to, format: "json" });
    const response = await fetch(`${origin}/cdn-cgi/local/email?${query}`, { method: "POST", body });
    return (await response.json()) as { outcome: string; replies: { raw: string }[] };
  }

  const subject = "Subject: =?utf-8?Q?Caf=C3=A9_is_closed_on_the_map=0D=0ABcc:_victim@example.net?=";
  const { replies } = await send(mail("first", `To: ${to}`, subject, "", "Since Monday."));
  const answer = await PostalMime.parse(String(replies[0]?.raw));
  expect(answer).toMatchObject({
    subject: "Re: Café is closed on the map Bcc: victim@example.net",
    to: [{ address: SENDER }],
  });
  expect(answer.bcc).toBeUndefined();
  expect(answer.headers).toContainEqual(expect.objectContaining({ key: "auto-submitted", value: "auto-replied" }));
  expect(answer.text).toContain(`${origin}/boards/shop/tickets/1`);

  const thread = [`In-Reply-To: ${answer.messageId}`, `References: ${answer.references} ${answer.messageId}`];
  expect(await send(mail("second", `To: ${to}`, ...thread, "", "And Tuesday."))).toMatchObject({
    outcome: "ok",
    replies: [],
  });
  await eventually(async () => (await api.listComments({ slug, id: 1 })).items).toMatchObject([
    { body: "And Tuesday." },
  ]);
});

describe.skipIf(noBrowser)("setting up", () => {
  const dashboard = useDashboard();

  test("a key made on the screen verifies mail that the command delivers", async ({ machine }) => {
    const { api, url } = dashboard.plane;
    const slug = await dashboard.newBoard();
    await api.updateMessageRules({ slug, senders: [SENDER], recipients: ["bugs@example.org"] });
    const { id, token } = await api.createToken({ name: "postfix", role: "ingest" });
    const page = await dashboard.visit("/workspace/email");
    await page.getByText("No sender can be verified yet.").waitFor();
    await inspectScreen(page, "email-new");

    await page.getByRole("button", { name: "New key" }).click();
    await page.getByLabel("Sender", { exact: true }).fill(SENDER);
    await page.getByLabel("Writes to").fill("bugs@example.org");
    await page.getByRole("button", { name: "Make key" }).click();
    const to = await page.getByRole("dialog").locator("code").innerText();
    await page.keyboard.press("Escape");
    await page.getByLabel("Your own server's token").selectOption("postfix");
    await page.getByLabel("Your own server's name").fill("MX.example.org");
    await page.getByRole("button", { name: "Save" }).click();
    await eventually(async () => (await api.getEmail({})).relay).toEqual({ tokenId: id, server: "mx.example.org" });

    const input = mail("piped", "Subject: Fix the footer", "", "It overlaps.");
    const deliver = (args: string[], env = {}) =>
      machine.signalbox(["email", "deliver", ...args], {
        input,
        env: { SIGNALBOX_URL: url, SIGNALBOX_TOKEN: token, ...env },
      });
    await writeFile(join(machine.folder, "huge.eml"), Buffer.alloc(limits.messageBytes + 1));
    await writeFile(join(machine.folder, "scan.pdf"), "%PDF-1.7");
    const runs = await Promise.all([
      deliver(["--to", to]),
      deliver(["scan.pdf"]),
      deliver(["huge.eml"]),
      deliver([], { SIGNALBOX_TOKEN: "revoked" }),
    ]);
    await dashboard.plane.restart(async () => runs.push(await deliver([])));
    expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 65, 75, 75]);
    await eventually(async () => (await api.listTickets({ slug })).items).toMatchObject([
      { title: "Fix the footer", status: "Todo" },
    ]);

    for (const [name, device] of Object.entries({ desktop, phone })) {
      const again = await dashboard.visit("/workspace/email", device);
      await again.locator("[data-term='Last delivery']").getByText("The sender is verified").waitFor();
      await again.locator("[data-term='Last error']").getByText("not a raw email").waitFor();
      await inspectScreen(again, `email-${name}`);
    }
  });

  test("Slack is connected on the screen, which then shows its last delivery and error", async ({ onTestFinished }) => {
    const { api: slack, url: apiUrl } = await serveSlackApi({ onTestFinished });

    const { api, url } = dashboard.plane;
    const slug = await dashboard.newBoard();
    await api.updateMessageRules({ slug, senders: ["U012AB3CD"] });
    const page = await dashboard.visit("/workspace/slack");
    // The form has no field for the API's address.
    await page.route("**/api/v1/slack", (route) =>
      route.continue(
        route.request().method() === "PUT" ? { postData: { ...route.request().postDataJSON(), apiUrl } } : {},
      ),
    );
    const newApp = new URL(String(await page.getByRole("link", { name: "Make the app" }).getAttribute("href")));
    const manifest = JSON.parse(String(newApp.searchParams.get("manifest_json")));
    await inspectScreen(page, "slack-new");
    await page.getByLabel("Signing secret").fill(secrets.signingSecret);
    await page.getByLabel("Bot token").fill(secrets.botToken);
    await page.getByRole("button", { name: "Connect and test" }).click();
    await page.getByText("Connected to Example").waitFor();
    await page.getByLabel("Channel IDs").fill("C012AB3CD");
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Saved").waitFor();

    const commandUrl = manifest.features.slash_commands[0].url;
    expect(commandUrl).toContain(url);
    const ask = (text: string) =>
      fetch(commandUrl, signed(commandBody({ text, user_id: "U012AB3CD", channel_id: "C012AB3CD" })));
    await ask("Fix the footer");
    await eventually(async () => (await api.listJobs({ slug })).items).toHaveLength(1);
    const lease = await api.claim({ slug, runner: "laptop" });
    await api.completeRun({
      slug,
      id: String(lease?.id),
      fence: Number(lease?.fence),
      outcome: "succeeded",
      summary: "Moved it.",
    });
    await eventually(() => slack.posts[1]).toMatchObject({
      thread_ts: slack.posts[0]?.ts,
      blocks: [{}, { text: { text: "Moved it." } }],
    });
    slack.failures.push(() => Response.json({ ok: false, error: "is_archived" }));
    await ask("Fix the form");
    await eventually(async () => (await api.getSlack({})).traffic.lastError?.what).toContain("is_archived");

    for (const [name, device] of Object.entries({ desktop, phone })) {
      const again = await dashboard.visit("/workspace/slack", device);
      await again.locator("[data-term='Last delivery']").getByText("The sender is verified").waitFor();
      await again.locator("[data-term='Last error']").getByText("is_archived").waitFor();
      await inspectScreen(again, `slack-${name}`);
    }
  });
});
