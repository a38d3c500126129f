import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { button, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";

const proposals = [
  [
    "Keep money in whole cents, never in floats.",
    "An invoice total was a cent off after a discount.",
    "Prices, invoices and refunds",
  ],
  ["Add a migration for every schema change.", "The deploy failed on a missing column.", "Tables, columns and indexes"],
  ["Rewrite any file that you touch.", "The old code was hard to read.", "Always"],
].map(([rule, why, appliesWhen]) => ({ rule, why, appliesWhen }));

const memory = `# Memory — programmer
Notes from the spring.
- [+5] Run the checkout tests with the fake payment server.
- [+1] Product images go through the resize helper.
## Owner preferences
- [+2] Write commit subjects in the imperative.
`;

describe.skipIf(noBrowser)("lessons in a browser", () => {
  const dashboard = useDashboard();

  test("proposals are answered on a phone; memory is imported, promoted and exported; a run shows what it was given", async () => {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    await api.updatePolicy({ slug, backoffSeconds: 0 });
    const stored = async () => (await api.listLessons({ slug })).items.toReversed();
    async function work(outcome, report?) {
      const { id, fence } = await api.claim({ slug, runner: "attic" });
      await api.completeRun({ slug, id, fence, outcome, report });
    }
    const assign = (title: string) => api.createTicket({ slug, title, status: "Todo", assignee: "programmer" });
    for (const lesson of proposals) {
      const { id } = await assign(lesson.appliesWhen);
      await work("retryable");
      await work("succeeded", { outcome: "done", lesson });
      await api.updateTicket({ slug, id, status: "Done" });
    }

    const page = await dashboard.visit("/", { ...phone, colorScheme: "dark" });
    const entry = (text: string) => page.getByRole("listitem").filter({ hasText: text });
    await entry("whole cents").getByText(proposals[0].why).waitFor();
    await entry("whole cents").scrollIntoViewIfNeeded();
    await inspectScreen(page, "lessons-inbox-390");
    await button(entry("whole cents"), "Accept").tap();
    await entry("whole cents").getByText("Accepted").waitFor();
    await entry("a migration").getByRole("link", { name: "Edit" }).tap();
    await page.getByLabel("Rule").fill("Ship a migration with each schema change.");
    await page.getByLabel("For", { exact: true }).selectOption("Every agent on this board");
    await inspectScreen(page, "lessons-edit-390");
    await button(page.getByRole("dialog"), "Accept").tap();
    await page.getByText("In use").waitFor();

    await page.getByRole("link", { name: "All lessons" }).tap();
    await button(page, "Import").tap();
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose files").tap()]);
    await chooser.setFiles({ name: "memory.md", mimeType: "text/markdown", buffer: Buffer.from(memory) });
    await page.getByText("3 for programmer").waitFor();
    await inspectScreen(page, "lessons-import-390");
    await button(page.getByRole("dialog"), "Import").tap();
    await page.getByText("3 lessons added").waitFor();
    await button(page, "Done").tap();
    await inspectScreen(page, "lessons-390");
    await Promise.all([page.setViewportSize(desktop.viewport), page.emulateMedia({ colorScheme: "light" })]);
    await inspectScreen(page, "lessons-1440");

    const viewer = await dashboard.visit(`/boards/${slug}/lessons`, { role: "viewer" });
    await viewer.getByText("Proposed lesson").waitFor();
    expect(await viewer.locator(".page").getByRole("button").allInnerTexts()).toEqual(["Export"]);

    await button(page, "Reject").click();
    await eventually(stored).toMatchObject([
      { state: "accepted", agent: "programmer" },
      { state: "accepted", scope: "board", rule: "Ship a migration with each schema change." },
      { state: "rejected" },
      ...[5, 1, 2].map((recurrences) => ({ recurrences })),
    ]);
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
    expect(await readFile(await download.path(), "utf8")).toContain("- [+5] Run the checkout tests");

    const ticket = await assign("Refund a part of an invoice");
    await work("succeeded", { outcome: "done", summary: "Partial refunds work." });
    await button(page, "Promote").click();
    await inspectScreen(page, "lessons-promote-1440");
    await button(page, "File the ticket").click();
    await eventually(async () => (await stored())[3].promotionTicketId).toBe(ticket.id + 1);

    await page.goto(`/boards/${slug}/tickets/${ticket.id}`);
    await page.getByText("Given 2 lessons").click();
    await inspectScreen(page, "lessons-run-1440");
    await page.getByRole("link", { name: proposals[0].rule }).click();
    await button(page, "Retire").click();
    await button(page, "Restore").waitFor();
    await inspectScreen(page, "lesson-1440");
  });
});
