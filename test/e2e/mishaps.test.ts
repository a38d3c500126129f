import { describe, expect, test } from "vitest";
import { button, noBrowser, useDashboard } from "../support/browser.ts";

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
});
