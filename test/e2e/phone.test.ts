import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { judge } from "../../worker/status/judge.ts";
import { button, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { type SampleSite, startSampleSite } from "../support/sample-site.ts";
import { inspectScreen } from "../support/screen.ts";

const ALL_RIGHT = "Everything is all right";
const headline = (page, name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
const region = (page, name) => page.getByRole("region", { name, exact: true });

/** How many lamps and bars are painted green. */
const greens = (page) =>
  page
    .locator(".lamp-glass, .sparkline rect")
    .evaluateAll(
      (shapes) =>
        shapes
          .map((shape) => getComputedStyle(shape).fill.match(/\d+/g).map(Number))
          .filter(([red, green, blue]) => green > red + 30 && green > blue + 30).length,
    );

const smallTargets = (page) =>
  page.locator("a:visible, button:visible").evaluateAll((targets) =>
    targets
      .map((target) => (target.matches(".row-link") ? target.closest("li") : target))
      .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
      .map(({ outerHTML }) => outerHTML),
  );

describe.skipIf(noBrowser)("the status on a phone", () => {
  const dashboard = useDashboard();
  let site: SampleSite;
  beforeAll(async () => {
    site = await startSampleSite();
  });
  afterAll(() => site.close());

  test("a new user is led to a first board, and told that nobody would hear of a problem", async () => {
    const page = await dashboard.visit("/", phone);
    await page.getByText("signalbox init").waitFor();
    await page.getByRole("link", { name: "Nobody would be told Add" }).waitFor();

    await button(page, "Pair a phone").tap();
    await page.getByText("signalbox serve --public-url").waitFor();
    expect(await page.getByRole("img", { name: "QR code" }).count()).toBe(0);
  });

  describe("with a canary and a channel", () => {
    let slug: string;
    let id: number;
    const untilHealth = (health) =>
      eventually(async () => (await dashboard.plane.api.getStatus({})).health).toBe(health);

    beforeAll(async () => {
      const { api } = dashboard.plane;
      slug = await dashboard.newBoard();
      await api.createChannel({ type: "webhook", name: "Pager", url: site.pagerUrl });
      const thresholds = { intervalSeconds: 1, failuresToDown: 1, successesToUp: 1 };
      ({ id } = await api.createMonitor({ slug, kind: "canary", name: "Shop front", url: site.url, ...thresholds }));
      await api.createTicket({ slug, title: "Which tax rate applies?", status: "Blocked" });
    });

    test("a canary goes down, is seen, and its alert is acknowledged by a tap", async () => {
      const { api } = dashboard.plane;
      const page = await dashboard.visit("/", phone);
      await headline(page, ALL_RIGHT);
      await region(page, "Inbox").getByText("Which tax rate applies?").waitFor();

      site.setUp(false);
      await eventually(() => site.pages.length).toBe(1);
      await button(page, "Check now").tap();
      await headline(page, "Shop front is down");
      await region(page, "Canaries")
        .getByText(/^Down · .*503/)
        .waitFor();
      expect(await smallTargets(page)).toEqual([]);

      await button(page, "Acknowledge").tap();
      await region(page, "Inbox").getByText("Acknowledged").waitFor();
      expect((await api.listAlerts({ key: `monitor:${id}` })).items).toMatchObject([{ state: "acknowledged" }]);
      await headline(page, "Shop front is down");

      await page.goto(site.pages[0].url);
      await page.getByText("Acknowledged by owner").waitFor();
      site.setUp(true);
      await untilHealth("ok");
    });

    test("snoozing, halting and resuming take one tap each", async () => {
      const { api } = dashboard.plane;
      const alert = await api.raiseAlert({ title: "The disk is full", severity: "critical" });
      const page = await dashboard.visit("/", phone);
      await button(page, "Snooze 1h").tap();
      await button(page, "Clear answered").tap();
      await page.getByText("Snoozed, wakes in").waitFor();
      await api.resolveAlert({ id: alert.id });

      await button(page, "Halt Shop 1").tap();
      await headline(page, "Shop 1 is halted: Stopped from Home");
      await button(page, "Resume Shop 1").tap();
      await headline(page, ALL_RIGHT);
      await button(page, "Halt all").tap();
      await headline(page, "The workspace is halted: Stopped from Home");
      await inspectScreen(page, "halted-390");
      await button(page, "Say why").tap();
      await page.getByLabel("Reason").fill("Moving house");
      await button(page, "Save").tap();
      await headline(page, "The workspace is halted: Moving house");
      await button(page, "Resume all").tap();
      await headline(page, ALL_RIGHT);
    });

    test("the first screen loads at most 120 kB of gzipped JavaScript", async ({ annotate }) => {
      const page = await dashboard.visit("/", phone);
      await headline(page, ALL_RIGHT);
      await page.waitForLoadState("networkidle");
      const urls = await page.evaluate(async () => [
        (await navigator.serviceWorker.ready).active.scriptURL,
        ...performance.getEntriesByType("resource").map(({ name }) => name),
      ]);
      const scripts = await Promise.all(
        urls.filter((url) => url.endsWith(".js")).map(async (url) => (await fetch(url)).text()),
      );
      const bytes = scripts.reduce((sum, script) => sum + gzipSync(script).length, 0);
      await annotate(`${bytes} bytes`);
      expect(scripts.join()).toContain("Check now");
      expect(bytes).toBeLessThanOrEqual(120_000);
    });

    test("a status page that is stale says so: offline, and when it is opened offline", async () => {
      const page = await dashboard.visit("/", phone);
      await headline(page, ALL_RIGHT);
      expect(await greens(page)).toBeGreaterThan(0);
      await page.waitForFunction(() => navigator.serviceWorker.controller);

      await page.context().setOffline(true);
      await headline(page, "Status unknown");
      await page.getByText("This device is offline.").waitFor();
      expect(await greens(page)).toBe(0);

      await page.reload();
      await page.getByText("Signalbox cannot be reached").waitFor();
      await page.context().setOffline(false);
      await button(page, "Try again").tap();
      await headline(page, ALL_RIGHT);
    });

    test("a status page that is stale says so: when its answer is old, and it asks nothing while hidden", async () => {
      const page = await dashboard.visit("/alerts", phone);
      await page.clock.install();
      await page.goto("/");
      await headline(page, ALL_RIGHT);
      const setVisibility = (value) =>
        page.evaluate((value) => {
          Object.defineProperty(document, "visibilityState", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
        }, value);
      let reads = 0;
      page.on("request", (request) => (reads += Number(request.url().endsWith("/status"))));

      await setVisibility("hidden");
      await page.clock.fastForward("10:00");
      await page.getByText("too old to trust").waitFor();
      expect([reads, await greens(page)]).toEqual([0, 0]);
      await setVisibility("visible");
      await headline(page, ALL_RIGHT);
    });

    test("a status page that is stale says so: with the sweep stopped", async () => {
      const page = await dashboard.visit("/", { ...phone, serviceWorkers: "block" });
      await headline(page, ALL_RIGHT);
      // This takes 35 minutes to come about, which test/worker/status.test.ts shows on a moved clock.
      const facts = await dashboard.plane.api.getStatus({});
      facts.alerting.sweepOverdue = true;
      await page.route("**/status", (route) => route.fulfill({ json: { ...facts, ...judge(facts, []) } }));

      await button(page, "Check now").tap();
      await region(page, "Signalbox itself").getByText("The sweep has stopped").waitFor();
      expect(await region(page, "Headline").innerText()).toContain("The cron sweep has stopped");
      expect(await greens(region(page, "Headline"))).toBe(0);
    });

    test("dead letters show their cause, and are discarded only at the second tap", async () => {
      const facts = await dashboard.plane.api.getStatus({});
      facts.backlogs = [{ store: "workspace", pending: 0, oldestAt: null, deadLetters: 2, lastError: "D1 is full" }];
      const page = await dashboard.visit("/alerts", { ...phone, serviceWorkers: "block" });
      await page.route("**/status", (route) => route.fulfill({ json: { ...facts, ...judge(facts, []) } }));
      const answers = [];
      page.on("response", (response) => {
        if (response.url().endsWith("/dead-letters")) answers.push([response.request().postDataJSON(), response.ok()]);
      });
      await page.goto("/");
      await page.getByText("workspace: D1 is full").waitFor();
      for (const name of ["Retry", "Discard…", "Discard for good"]) await button(page, name).tap();
      await eventually(() => answers).toEqual([
        [{ action: "retry" }, true],
        [{ action: "discard" }, true],
      ]);
    });

    test("a viewer sees the status and no control that changes it", async () => {
      const page = await dashboard.visit("/", { ...phone, role: "viewer" });
      await headline(page, ALL_RIGHT);
      expect(await page.getByRole("main").getByRole("button").allInnerTexts()).toEqual(["Check now", "Pair a phone"]);
    });
  });
});
