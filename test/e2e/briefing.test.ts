import { describe, expect, test } from "vitest";
import { button, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";
import { fillBusyBoard } from "./busy-board.ts";

describe.skipIf(noBrowser)("the briefing", { timeout: 400_000 }, () => {
  const dashboard = useDashboard();

  test("is read from Home, marked, undone and scheduled, and a viewer has their own", async () => {
    const { api, url } = dashboard.plane;
    const slug = await fillBusyBoard(dashboard.plane);
    await api.moveTicket({ slug, id: 1, status: "Done" });
    const scheduledAt = new Date(Date.now() + 3 * 86_400_000).toISOString();
    await api.createTicket({ slug, title: "Take down the winter sale banner", status: "Scheduled", scheduledAt });
    await api.raiseAlert({
      title: "Checkout answers 502",
      severity: "critical",
      board: slug,
      body: "Since the deploy",
    });
    await api.createChannel({ type: "webhook", name: "Phone", url: `${url}/healthz`, standby: true });

    const page = await dashboard.visit("/", desktop);
    await page.getByRole("link", { name: "Briefing" }).click();
    const row = (title: string) => page.getByRole("listitem").filter({ hasText: title });
    await button(row("Checkout answers 502"), "Dismiss").click();
    await button(row("Checkout answers 502"), "Undo").click();
    await button(row("winter sale"), "Snooze").click();
    await button(page, "1 day").click();
    await row("winter sale").getByText("Snoozed, back").waitFor();
    await inspectScreen(page, "briefing-1440");

    await button(page, "Daily message").click();
    await page.getByLabel("Time", { exact: true }).fill("07:30");
    await inspectScreen(page, "briefing-daily-1440");
    await button(page, "Send daily").click();
    await button(page, "Daily at 07:30").waitFor();

    await page.reload();
    await row("Checkout answers 502").waitFor();
    expect(await row("winter sale").count()).toBe(0);
    await page.getByText("1 marked item").click();
    await row("winter sale").getByRole("link").click();
    await page.waitForURL(`/boards/${slug}/tickets/*`);

    const viewer = await dashboard.visit("/", { ...phone, role: "viewer", colorScheme: "dark" });
    await viewer.getByRole("link", { name: "Briefing" }).click();
    await viewer.getByRole("region", { name: "This week" }).getByText("winter sale").waitFor();
    await inspectScreen(viewer, "briefing-390");
    await button(viewer, "Dismiss all").click();
    await eventually(() => button(viewer, "Undo").count()).toBe(2);
    await button(viewer, "Daily message").click();
    await viewer.getByText("An admin can have your briefing sent").waitFor();

    await page.setViewportSize(phone.viewport);
    await page.goto("/");
    await button(page, "Halt all").waitFor();
    await inspectScreen(page, "briefing-link-390");
  });
});
