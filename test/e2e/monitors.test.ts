import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { button, eventually, noBrowser, useDashboard } from "../support/browser.ts";
import { type SampleSite, startSampleSite } from "../support/sample-site.ts";

const field = (page, label) => page.getByRole("dialog").getByLabel(label, { exact: true });
const complaint = (page, label) => page.locator(".field", { hasText: label }).getByRole("alert");
const state = (page, word) => page.locator(".monitor > .row").getByText(word, { exact: true }).waitFor();

describe.skipIf(noBrowser)("monitors in a browser", () => {
  const dashboard = useDashboard();
  let site: SampleSite;
  beforeAll(async () => {
    site = await startSampleSite();
  });
  afterAll(() => site.close());

  test("a heartbeat is made from a previewed cron text, pinged, paused, changed and deleted", async () => {
    const slug = await dashboard.newBoard();
    const saved = async () => (await dashboard.plane.api.listMonitors({ slug })).items;
    const page = await dashboard.visit(`/boards/${slug}/monitors`);
    await button(page, "New heartbeat").click();
    await field(page, "Name").fill("Nightly backup");
    await field(page, "The job runs").selectOption("cron");
    await field(page, "Cron").fill("61 2 * * *");
    await page.locator(".next-times .field-error").waitFor();
    await button(page, "Add heartbeat").click();
    await complaint(page, "Cron").waitFor();

    await field(page, "Cron").fill("30 2 * * *");
    await field(page, "Time zone").fill("Asia/Tokyo");
    await page.getByText(/^Next: .*2:30.AM GMT\+9/).waitFor();
    await field(page, "Grace").fill("1.5");
    await button(page, "Add heartbeat").click();
    await state(page, "New");
    expect(await saved()).toMatchObject([{ cron: "30 2 * * *", timeZone: "Asia/Tokyo", graceSeconds: 5400 }]);

    const pingUrl = await page.locator(".command code").first().innerText();
    await fetch(`${pingUrl}/3`, { method: "POST", body: "<b>No space left</b>" });
    await eventually(async () => (await dashboard.plane.api.listAlerts({ board: slug })).items.length).toBe(1);
    await page.reload();
    await page.getByRole("region", { name: "History" }).getByText("<b>No space left</b>").waitFor();
    await button(page, "Acknowledge").click();
    await page.getByText("Acknowledged by owner").waitFor();

    await button(page, "Pause").click();
    await state(page, "Paused");
    await button(page, "Edit").click();
    await field(page, "The job runs").selectOption("period");
    await button(page, "Save").click();
    await page.getByText("every day").waitFor();
    expect(await saved()).toMatchObject([{ cron: null, periodSeconds: 86_400, graceSeconds: 5400, state: "paused" }]);

    await button(page, "Delete Nightly backup").click();
    await button(page, "Delete").click();
    await page.getByText("No monitors yet").waitFor();
  });

  test("a canary's checks are refused by their field, and survive a change by an editor, who cannot set its URL", async () => {
    const slug = await dashboard.newBoard();
    const saved = async () => (await dashboard.plane.api.listMonitors({ slug })).items[0];
    const page = await dashboard.visit(`/boards/${slug}/monitors`);
    await button(page, "New canary").click();
    const typed = {
      Name: "Shop front",
      URL: "shop",
      "The body contains": ` ${site.marker} \n\n`,
      "JSON checks": "db.state = ok",
      "Header checks": "Content-Type: text/html\ndate",
      Statuses: "200, 204",
    };
    for (const [label, text] of Object.entries(typed)) await field(page, label).fill(text);
    await field(page, "It shows the deployed commit").check();
    await button(page, "Add canary").click();
    await complaint(page, "JSON checks").getByText("write the value as JSON").waitFor();
    await field(page, "JSON checks").fill('db.state = "a=b"\nitems[0]');
    await button(page, "Add canary").click();
    await complaint(page, "URL").waitFor();
    await field(page, "URL").fill(site.url);
    await button(page, "Add canary").click();
    await page.getByRole("region", { name: "History" }).getByText("HTTP 200").waitFor();

    const checks = {
      url: site.url,
      markers: [site.marker],
      jsonChecks: [{ path: "db.state", equals: "a=b" }, { path: "items[0]" }],
      headerChecks: [{ name: "Content-Type", contains: "text/html" }, { name: "date" }],
      expectedStatuses: [200, 204],
      showsRevision: true,
    };
    expect(await saved()).toMatchObject(checks);

    const editor = await dashboard.visit(page.url(), { role: "editor" });
    await button(editor, "Edit").click();
    expect(await field(editor, "URL").isDisabled()).toBe(true);
    await field(editor, "Every").fill("2");
    await button(editor, "Save").click();
    await eventually(saved).toMatchObject({ ...checks, intervalSeconds: 120 });
  });

  test("the self-test says when nobody was told, and then which channel accepted it", async () => {
    const page = await dashboard.visit(`/boards/${await dashboard.newBoard()}/monitors`);
    await button(page, "Run self-test").click();
    await page.getByText("Nobody was told.").waitFor();

    await dashboard.plane.api.createChannel({ type: "webhook", name: "Pager", url: site.pagerUrl });
    await button(page, "Run self-test").click();
    await page.getByText("Pager accepted the notification").waitFor();
    expect(JSON.stringify(site.pages)).toContain("Self-test");
  });
});
