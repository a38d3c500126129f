import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { button, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { correct, playRun } from "../support/corrections.ts";
import { inspectScreen } from "../support/screen.ts";

const corrections = [
  {
    title: "Refund a part of an order",
    body: "Amounts must be whole cents, and there is no test for an empty basket.",
    directives: [
      { asked: "Keep amounts in whole cents", response: "`refund()` now takes and returns integers." },
      { asked: "Test the empty basket", response: "The fixture cannot build an order without lines.", open: true },
    ],
    lesson: { rule: "Keep money in whole cents.", why: "A refund was a cent off.", appliesWhen: "Prices and refunds" },
  },
  {
    title: "Show the delivery date",
    body: "Write the date as 3 March, not 3/3.",
    directives: [{ asked: "Spell the month out", response: "It goes through `formatDay` now." }],
  },
  {
    title: "Add discount codes",
    body: "Floats again. Cents, please.",
    directives: [{ asked: "Store discount amounts as whole cents", response: "Changed the column and the form." }],
  },
];

describe.skipIf(noBrowser)("steering in a browser", () => {
  const dashboard = useDashboard();

  test("cycles are searched and exported, and the comment box says who will run before a question is answered", async () => {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    for (const correction of corrections) await correct(api, slug, correction);

    const page = await dashboard.visit(`/boards/${slug}/cycles`);
    const inspect = async (name: string) => {
      await inspectScreen(page, `${name}-1440`);
      await Promise.all([page.setViewportSize(phone.viewport), page.emulateMedia({ colorScheme: "dark" })]);
      await inspectScreen(page, `${name}-390`);
      await Promise.all([page.setViewportSize(desktop.viewport), page.emulateMedia({ colorScheme: "light" })]);
    };
    const listed = page.getByRole("list", { name: "Cycles" }).getByRole("listitem");
    await page.getByRole("region", { name: "Corrections that recur" }).getByText("2 times").waitFor();
    await eventually(() => listed.count()).toBe(3);
    await inspect("cycles");
    await page.getByRole("searchbox", { name: "Search" }).fill("fixture");
    await eventually(() => listed.count()).toBe(1);
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
    expect((await readFile(await download.path(), "utf8")).match(/^- \[.\] \w+/gm)).toEqual([
      "- [x] Keep",
      "- [ ] Test",
    ]);

    await listed.getByRole("link").click();
    await page.getByText("Sent back once, 1 still open").waitFor();
    await api.haltBoard({ slug, reason: "Release day" });
    await page.getByText("Starts programmer when it can. The board is halted: Release day.").waitFor();
    await api.resumeBoard({ slug });
    await page.getByLabel("Comment", { exact: true }).fill("Why can the fixture not do that?");
    await button(page, "Comment and start").click();
    await page.getByText("programmer will read it when its run starts.").waitFor();

    const commentId = (await api.listComments({ slug, id: 1 })).items.at(-1)?.id;
    const answer = { asked: "Why can the fixture not?", response: "It takes its currency from the first line." };
    await playRun(api, slug, { summary: "Answered.", responses: [{ ...answer, commentId, takenAs: "question" }] });
    await page.getByRole("region", { name: "Activity" }).getByText(answer.response).waitFor();
    await page.getByText("Sent back once").scrollIntoViewIfNeeded();
    await inspect("ticket-cycles");

    await page.getByLabel("Comment", { exact: true }).fill("Thanks.");
    await page.getByLabel("Just a note").check();
    await button(page, "Add note").click();
    await page.getByText("Note", { exact: true }).waitFor();
    expect((await api.listJobs({ slug, open: true })).items).toEqual([]);
  });
});
