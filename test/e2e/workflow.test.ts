import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { button, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";

const spec = (format: string, questions: string) => `## Problem

Shop owners copy their orders out of the list by hand each month for their accountant, which takes an hour and drops refunds.

## Behaviour

The order list has an **Export** button. It downloads the orders that match the current filter as ${format}.

## Acceptance criteria

1. Each order is one row, with its date, customer, total and tax.
2. An empty filter gives a file with only the headings.

## Open questions

${questions}`;
const WHO = "Q2: Who may export? The file holds customers' addresses.\n- Only the shop's owner (assumed)\n- All staff";

async function inspectBoth(page: Page, name: string) {
  for (const [{ viewport }, colorScheme] of [
    [desktop, "light"],
    [phone, "dark"],
  ] as const) {
    await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
    await inspectScreen(page, `${name}-${viewport.width}`);
  }
}

describe.skipIf(noBrowser)("the workflow in a browser", () => {
  const dashboard = useDashboard();

  test("it is switched on, and a spec is answered, compared, sent back and approved on a phone", async () => {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    const page = await dashboard.visit(`/boards/${slug}/settings/workflow`);
    await page.getByRole("switch", { name: "Spec, plan, implement" }).click();
    await page.getByRole("link", { name: "workflow-spec" }).waitFor();
    await inspectBoth(page, "workflow");

    const { id } = await api.createTicket({ slug, title: "Let shops export their orders", status: "Spec" });
    const lastComment = async () => (await api.listComments({ slug, id })).items.at(-1)?.body;
    async function write(body: string) {
      const lease = await api.claim({ slug, runner: "workshop" });
      await api.putDocument({ slug, id, name: "spec", body });
      await api.completeRun({ slug, id: lease.id, fence: lease.fence, outcome: "succeeded" });
    }
    await write(spec("a CSV file", `Q1: Which format?\n- CSV (assumed)\n- Excel\n\n${WHO}`));

    await page.goto(`/boards/${slug}/tickets/${id}`);
    await button(page, "Excel").click();
    await page.getByLabel("Your answer to Q2").fill("Ask me later");
    await inspectBoth(page, "open-questions");
    await button(page, "Send answers").click();
    await eventually(lastComment).toBe("Q1: Excel\n\nQ2: Ask me later");

    await write(spec("an Excel workbook", WHO));
    const card = page.getByRole("article", { name: "The spec of #1" });
    await button(card, "Show changes").click();
    await card.locator("ins").getByText("Excel workbook").scrollIntoViewIfNeeded();
    await inspectBoth(page, "spec-changes");
    await card.getByLabel("Note").fill("Leave cancelled orders out");
    await button(card, "Send back").click();
    await eventually(lastComment).toContain("Leave cancelled orders out");

    await write(spec("an Excel workbook, without cancelled orders", WHO));
    await card.getByText("Revision 3").waitFor();
    await button(page, "spec").click();
    const reader = page.getByRole("dialog", { name: "spec", exact: true });
    await button(reader, "Show changes").click();
    await reader.getByLabel("Compare with").selectOption("Since revision 1");
    await reader.locator("del").getByText("CSV file").waitFor();
    await inspectBoth(page, "spec-reader");

    const viewer = await dashboard.visit(`/boards/${slug}/approvals/3`, { role: "viewer" });
    await viewer.getByRole("group", { name: "Q2" }).waitFor();
    expect(await viewer.getByRole("article").getByRole("button").allInnerTexts()).toEqual(["Show changes"]);

    await page.goto("/");
    await page.getByRole("link", { name: "Revision 3, with 1 open question" }).click();
    await page.waitForURL(/approvals\/3/);
    await button(page.getByRole("article"), "Approve").click();
    await eventually(async () => (await api.getTicket({ slug, id })).status).toBe("Plan");
  }, 300_000);
});
