import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { button, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";

const hostile = `<img src=x onerror="throw 1"> **bold** ${"W".repeat(120)}`;
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

describe.skipIf(noBrowser)("alerts in a browser", () => {
  const dashboard = useDashboard();

  /** Accepts a POST to any path but `/gone`. */
  const heard: { path?: string; signed: boolean; body: string }[] = [];
  const receiver = createServer(async (request, response) => {
    heard.push({ path: request.url, signed: "webhook-signature" in request.headers, body: await text(request) });
    response.writeHead(request.url === "/gone" ? 404 : 204).end();
  });
  const receiverAt = (path: string) => `http://127.0.0.1:${(receiver.address() as { port: number }).port}${path}`;
  beforeAll(() => once(receiver.listen(0, "127.0.0.1"), "listening"));
  afterAll(() => void receiver.close());

  test("a channel is added, tested and edited, and no response holds its secrets", async () => {
    const page = await dashboard.visit("/alerts/channels", { ...phone, timezoneId: "Asia/Tokyo" });
    const responses: Promise<string>[] = [];
    page.on("requestfinished", (request) => responses.push(request.response().then((reply) => reply?.text() ?? "")));
    await page.getByText("Nobody would be told").waitFor();

    await button(page, "New channel").click();
    await page.getByLabel("Type").selectOption("webhook");
    await page.getByLabel("Name").fill("Pager");
    await page.getByLabel("URL").fill("example.com/hook");
    await page.getByLabel("Signing secret").fill("hush-signing");
    await page.getByLabel("Quiet hours").check();
    await button(page, "Add channel").click();
    await page.locator(".field", { hasText: "URL" }).getByText("Use a whole address").waitFor();
    await inspectScreen(page, "new-channel");
    await page.getByLabel("URL").fill(receiverAt("/gone"));
    await button(page, "Add channel").click();
    await page.getByText("Quiet 22:00–07:00 Asia/Tokyo").waitFor();

    await button(page, "Test Pager").click();
    await page.getByText(/The test failed.*answered 404/).waitFor();
    await page.getByText("Failing").waitFor();
    await inspectScreen(page, "channels");

    await button(page, "Edit Pager").click();
    expect(await page.getByLabel("URL").inputValue()).toBe("");
    await page.getByLabel("URL").fill(receiverAt("/hush-path"));
    await page.getByLabel("Quiet hours").uncheck();
    await button(page, "Save").click();
    await button(page, "Test Pager").click();
    await page.getByText("The test was sent.").waitFor();
    await page.getByText("Working").waitFor();
    expect(heard.at(-1)).toMatchObject({ path: "/hush-path", signed: true });

    await button(page, "Edit Pager").click();
    await page.getByLabel("Remove the stored signing secret").check();
    await button(page, "Save").click();
    await button(page, "Test Pager").click();
    await eventually(() => heard.at(-1)).toMatchObject({ path: "/hush-path", signed: false });

    // A response that came later could not be read before the page closes.
    page.removeAllListeners("requestfinished");
    const received = (await Promise.all(responses)).join();
    expect(received).toContain("Pager");
    expect(received).not.toContain("hush-");
  });

  test("on a phone an alert explains itself in plain text, and is acknowledged, snoozed and silenced", async () => {
    const { api } = dashboard.plane;
    const board = await dashboard.newBoard();
    await api.createChannel({ type: "webhook", name: "On call", url: receiverAt("/on-call") });
    const report = { board, key: "backup", title: hostile, body: hostile, url: "https://ci.example.com/7" };
    const raise = () => api.raiseAlert({ ...report, severity: "critical" });
    const { id } = await raise();
    await raise();
    await api.raiseAlert({ board, title: "Deploy began", severity: "info" });
    await eventually(async () => (await api.getAlert({ id })).notifiedAt).not.toBeNull();

    const page = await dashboard.visit("/alerts", phone);
    await page.getByText("Deploy began").waitFor();
    await region(page, "Critical").getByText("2 reports").waitFor();
    await inspectScreen(page, "alerts");
    await page.getByLabel("Severity").selectOption("critical");
    await page.waitForURL("/alerts?severity=critical");
    await page.getByText("Deploy began").waitFor({ state: "hidden" });

    await page.getByRole("link", { name: hostile }).tap();
    await region(page, "History").getByText("told of it already").waitFor();
    await region(page, "Deliveries")
      .getByRole("listitem")
      .filter({ hasText: /^SentOn call/ })
      .waitFor();
    expect(await page.locator("h1, pre").allInnerTexts()).toEqual([hostile, hostile]);
    expect(await page.getByRole("link", { name: "Open on ci.example.com" }).getAttribute("rel")).toContain("noopener");
    for (const control of await page.locator("main :is(a, button)").all()) {
      expect((await control.boundingBox())?.height).toBeGreaterThanOrEqual(44);
    }
    await inspectScreen(page, "alert");

    await button(page, "Acknowledge").tap();
    await page.getByText("Acknowledged by owner").waitFor();
    await button(page, "Snooze 8h").tap();
    await page.getByText("It wakes in 8h").waitFor();

    await button(page, "Silence alerts like this").tap();
    await button(page, "1 day").tap();
    await page.getByLabel("Reason").fill("Moving the database");
    await inspectScreen(page, "new-silence");
    await button(page, "Silence").tap();
    await page.getByText("Silenced. The silence ends").waitFor();
    await button(page, "Resolve").tap();
    await page.getByText("Ended just now").waitFor();
    expect((await raise()).decision.kind).toBe("silenced");

    await page.goto("/alerts/silences");
    await page.getByText(`Critical alerts on ${board} that mention “backup”`).waitFor();
    await page.getByText(/ends in (1d|24h)/).waitFor();
    await inspectScreen(page, "silences");
    await button(page, "End now").tap();
    await page.getByText("Nothing is silenced").waitFor();
  });

  test("a warning's page shows the diagnosis, and its ticket says why an agent ran", async () => {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    const { id } = await api.raiseAlert({ board: slug, title: "Disk is filling", severity: "warning" });
    await eventually(async () => (await api.getAlert({ id })).triage?.ticketId).toBe(1);
    const { id: runId, fence } = (await api.claim({ slug, runner: "workshop" })) ?? expect.unreachable();
    await api.completeRun({ slug, id: runId, fence, outcome: "succeeded", summary: "Logs are **never** rotated." });
    await eventually(async () => (await api.getAlert({ id })).triage?.diagnosis).toBeTruthy();

    const page = await dashboard.visit(`/alerts/${id}`);
    await region(page, "Diagnosis").getByText("Logs are never rotated.").waitFor();
    await page.getByRole("link", { name: "Triage ticket #1" }).click();
    await page.getByText("An alert was sent here for a diagnosis").waitFor();
    await page.getByText("triage was asked to look into the alert").waitFor();
  });

  test("routes are added and ordered, timings are typed in any unit, and the dead-man URL is pinged", async () => {
    const { api } = dashboard.plane;
    const board = await dashboard.newBoard();
    const { id } = await api.createChannel({ type: "webhook", name: "Spare", url: receiverAt("/"), standby: true });
    const page = await dashboard.visit("/alerts/routes", phone);
    await button(page, "Add route").click();
    await page.getByLabel("Board", { exact: true }).selectOption(board);
    await page.getByLabel("Action").selectOption("record");
    await button(page, "Save route").click();
    await button(page, "Add route").click();
    await page.getByLabel("Board", { exact: true }).selectOption(board);
    await page.getByLabel("Severity").selectOption("warning");
    await page.getByLabel("Spare").check();
    await button(page, "Save route").click();
    await page.getByText("Unused: route 1 comes first").waitFor();
    await button(page, "Move route 2 up").click();
    await page.getByText("Tell a person at once, through Spare").waitFor();

    await page.getByLabel("Remind every", { exact: true }).fill("1.5");
    await page.getByLabel("Triage board").selectOption(board);
    await button(page, "Save").click();
    await page.getByText("Saved").waitFor();
    expect(await api.getAlertSettings({})).toMatchObject({
      ...{ repeatSeconds: 5400, flapSeconds: 600, triageBoard: board },
      routes: [
        { board, severity: "warning", action: "notify", channelIds: [id] },
        { board, severity: null, action: "record" },
      ],
    });

    await button(page, "Set URL").click();
    await page.getByLabel("Ping URL").fill(receiverAt("/hush-ping"));
    await button(page, "Save URL").click();
    await eventually(async () => (await api.getAlertSettings({})).deadMan?.lastPingAt).toBeTruthy();
    await page.reload();
    await page.getByText("last ping just now").waitFor();
    expect(await page.content()).not.toContain("hush-ping");
    await inspectScreen(page, "routes");
  });

  test.for([
    ["viewer", []],
    ["editor", ["Acknowledge", "Snooze 1h", "Resolve", "New silence"]],
  ] as const)("the %s is offered only what the role may do", async ([role, offered]) => {
    await dashboard.plane.api.raiseAlert({ title: "Deploy began", severity: "info" });
    const page = await dashboard.visit("/alerts", { role });
    const seen = new Set<string>();
    const loaded = { Alerts: "Deploy began", Silences: "Nothing is", Routes: "Default", Channels: "The ways to" };
    for (const [name, words] of Object.entries(loaded)) {
      await page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name }).click();
      await page.getByText(words).first().waitFor();
      await eventually(() => page.locator(".loading").count()).toBe(0);
      for (const label of await page.locator("main button").allInnerTexts()) seen.add(label);
    }
    expect([...seen]).toEqual(offered);
  });
});
