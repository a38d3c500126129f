import { describe, expect, test } from "vitest";
import { button, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { sendLetter } from "../support/letters.ts";

describe.skipIf(noBrowser)("incoming messages", () => {
  const dashboard = useDashboard();

  test("a stranger's message is reached from Home, shown as text, and accepted on a phone", async () => {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    const text = '![](https://example.net/a.png) <img src="https://example.net/b.png"> [Sign in](https://example.net)';
    const { id } = await sendLetter(api, { subject: "Wrong total", text, file: "orders.csv" });

    const page = await dashboard.visit("/", phone);
    await page.getByRole("link", { name: "1 message to accept or dismiss" }).click();
    await page.getByRole("link", { name: "Wrong total" }).click();
    await page.getByRole("link", { name: "orders.csv" }).waitFor();
    expect(await page.locator(".message-text").textContent()).toBe(text);

    await button(page, "Accept").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByText("Attached: orders.csv").waitFor();
    await dialog.getByLabel("Board").selectOption(slug);
    await dialog.getByLabel("Assignee").selectOption("programmer");
    await button(dialog, "Accept").click();
    await page.getByRole("link", { name: `${slug} #1` }).click();
    await page.getByText("This came from outside").waitFor();
    expect(await page.locator('a[href^="https://example.net"]').count()).toBe(0);
    expect(await api.getMessage({ id })).toMatchObject({ state: "filed", decidedBy: { name: "owner" } });
    expect(await api.getTicket({ slug, id: 1 })).toMatchObject({ status: "Todo", assignee: "programmer" });
  });

  test("a dead letter shows its reason on a small tablet, and is discarded only after a question", async () => {
    const { api } = dashboard.plane;
    const { id } = await sendLetter(api, { subject: "Late parcel", text: "Where is it?" });
    await api.acceptMessage({ id, board: await dashboard.newBoard(), assignee: "courier" });

    const page = await dashboard.visit("/messages?state=dead", { viewport: { width: 721, height: 900 } });
    await page.getByText('There is no member "courier"').waitFor();
    expect(await page.locator(".top-bar").evaluate((bar) => bar.scrollWidth - bar.clientWidth)).toBe(0);
    await button(page, "Discard").click();
    await button(page.getByRole("dialog"), "Discard").click();
    await page.getByText("There is no dead letter").waitFor();
  });

  test("an admin keeps a board's senders, and switches the classifier on", async () => {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    const page = await dashboard.visit(`/boards/${slug}/settings/messages`);
    await page.getByLabel("Senders").fill("example.org");
    await button(page, "Save").click();
    await page.getByRole("alert").getByText("a domain such as @example.com").waitFor();
    await page.getByLabel("Senders").fill("Ops@Example.com,\n\n@example.org\n");
    await button(page, "Save").click();
    await eventually(() => page.getByLabel("Senders").inputValue()).toBe("ops@example.com\n@example.org");

    await page.goto("/messages/classifier");
    await page.getByLabel("Runs on").selectOption(slug);
    await button(page, "Save").click();
    await eventually(async () => (await api.getClassifier({})).board).toBe(slug);
  });
});
