import { describe, expect, test } from "vitest";
import { button, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";

describe.skipIf(noBrowser)("everyday mishaps in a browser", () => {
  const dashboard = useDashboard();

  test("a form that is sent twice in one instant makes one thing", async () => {
    const slug = await dashboard.newBoard();
    const page = await dashboard.visit(`/boards/${slug}/monitors`);
    let sent = 0;
    page.on("request", (request) => request.method() === "POST" && request.url().endsWith("/monitors") && sent++);
    await button(page, "New heartbeat").click();
    await page.getByLabel("Name", { exact: true }).fill("Backup");
    await button(page, "Add heartbeat").evaluate((submit) => [submit.click(), submit.click()]);
    await page.getByText("How to ping it").waitFor();
    expect(sent).toBe(1);
  });

  test("the second half of a double click does not answer the row that has moved under it", async () => {
    const { api } = dashboard.plane;
    const board = await dashboard.newBoard();
    for (const title of ["Disk", "Queue"]) await api.raiseAlert({ board, title, severity: "info" });
    const page = await dashboard.visit(`/alerts?board=${board}`);
    const resolve = button(page, "Resolve");
    await eventually(() => resolve.count()).toBe(2);
    await resolve.first().click();
    await eventually(() => resolve.count()).toBe(1);

    await resolve.hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(page, "Acknowledge").click();
    await eventually(async () => (await api.listAlerts({ board, state: "acknowledged" })).items).toHaveLength(1);
  });

  test("a script that cannot be fetched costs only the screen or the palette that needed it", async () => {
    const page = await dashboard.visit(`/boards/${await dashboard.newBoard()}`, { serviceWorkers: "block" });
    await button(page, "New ticket").waitFor();
    await page.route("**/assets/*", (route) => route.abort());
    await page.getByRole("link", { name: "Monitors" }).click();
    await page.getByText("This screen could not be shown").waitFor();
    await page.goBack();
    await button(page, "Search or jump to").click();
    await page.getByRole("alert").getByText("That could not be opened.").waitFor();
    await button(page, "New ticket").waitFor();
  });

  test("an open policy shows what was changed elsewhere, keeps what is being typed, and saves both", async () => {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    const page = await dashboard.visit(`/boards/${slug}/settings/policy`);
    await page.getByLabel("Runs at once").fill("7");
    const theirs = { dailyBudgetUsd: 5, requireCi: true, protectedPaths: ["billing/"] };
    await api.updatePolicy({ slug, ...theirs });
    await eventually(() => page.getByLabel("Budget per day").inputValue()).toBe("5");
    await button(page, "Save").click();
    await page.getByText("Saved", { exact: true }).waitFor();
    expect((await api.getBoard({ slug })).policy).toMatchObject({ ...theirs, maxConcurrentRuns: 7 });
  });

  test("Enter that ends an input method's composition adds nothing", async () => {
    const page = await dashboard.visit(`/boards/${await dashboard.newBoard()}/automations`);
    await page.getByRole("link", { name: "New automation" }).click();
    await page.getByLabel("Add a condition").selectOption("Has a label");
    const labels = page.getByPlaceholder("Add…");
    await labels.fill("不具");
    await labels.dispatchEvent("keydown", { key: "Enter", isComposing: true });
    expect(await labels.inputValue()).toBe("不具");
  });

  test("a label can be typed while the last is being saved, and one that fails comes back", async () => {
    const slug = await dashboard.newBoard();
    await dashboard.plane.api.createTicket({ slug, title: "Apples" });
    const page = await dashboard.visit(`/boards/${slug}/tickets/1`);
    const tickets = `**/api/v1/boards/${slug}/tickets`;
    const typed = Promise.withResolvers<void>();
    await page.route(tickets, (route) => typed.promise.then(() => route.continue()));
    const label = page.getByLabel("Add a label");
    await label.pressSequentially("fruit\nred");
    typed.resolve();
    await page.getByText("Labelled #1 fruit").waitFor();
    expect(await label.inputValue()).toBe("red");

    await page.route(tickets, (route) => route.abort());
    await label.press("Enter");
    await page.getByText("Signalbox did not answer").waitFor();
    await eventually(() => label.inputValue()).toBe("red");
  });

  test("names without a space wrap on a phone", async () => {
    const { api, url } = dashboard.plane;
    const name = "Warehouse".repeat(6);
    await api.createBoard({ name }).then(({ slug }) => api.haltBoard({ slug, reason: "Stocktaking" }));
    await api.createChannel({ type: "webhook", name, url, enabled: false });
    const page = await dashboard.visit("/alerts/channels", phone);
    await page.getByText(name).waitFor();
    await inspectScreen(page, "long-channel");
    await page.goto("/workspace/audit");
    await page.locator(".chip", { hasText: "warehouse" }).first().waitFor();
    await inspectScreen(page, "long-audit");
  });

  test("the note to an approval outlasts Escape", async () => {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    await api.updateMember({ slug, name: "programmer", profile: { autonomy: "ask" } });
    await api.createTicket({ slug, title: "Apples", status: "Todo", assignee: "programmer" });
    const page = await dashboard.visit(`/boards/${slug}/tickets/1`);
    const note = page.getByLabel("Note", { exact: true });
    await note.fill("Only the red ones");
    await note.press("Escape");
    await note.waitFor({ state: "detached" });
    await page.goBack();
    expect(await note.inputValue()).toBe("Only the red ones");
  });
});
