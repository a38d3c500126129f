import type { Page } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { limits } from "../../protocol/limits.ts";
import type { Request } from "../../protocol/operations.ts";
import { button, card, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { startSampleSite } from "../support/sample-site.ts";
import { inspectScreen } from "../support/screen.ts";

const hash = (start: string) => start.repeat(5);
const [base, first, second] = [hash("90d3f6b2"), hash("4be1c07a"), hash("c72e58d1")];
const [merged, reverted] = [hash("1f6a9e34"), hash("e08b47c5")];

const patch = `diff --git a/src/cart/total.ts b/src/cart/total.ts
--- a/src/cart/total.ts
+++ b/src/cart/total.ts
@@ -11,6 +11,7 @@
 export function total(lines: Line[], discount?: Discount): Money {
-  const sum = lines.map(price).map(round).reduce(add, 0);
-  return applyDiscount(sum, discount);
+  // Rounding each line lets the errors add up, so the sum is rounded once, after the discount.
+  const sum = lines.map(price).reduce(add, 0);
+  return round(applyDiscount(sum, discount));
 }
${" "}
 export const isFree = (lines: Line[]) => total(lines) === 0;
@@ -40,3 +41,3 @@
 export function label(sum: Money) {
-  return \`<b>\${sum}</b>\`;
+  return \`<b>\${format(sum)}</b> by \` + \`@groomer\`;
 }
diff --git a/test/cart/prices.csv b/test/cart/prices.csv
new file mode 100644
--- /dev/null
+++ b/test/cart/prices.csv
`;
const row = "+3,0.335,1.01\n";
const rows = Math.floor((limits.diffChars - patch.length - 30) / row.length);
const diff = { text: `${patch}@@ -0,0 +1,${rows} @@\n${row.repeat(rows)}`, omitted: ["package-lock.json"] };

/** On the phone, and when pictures are wanted, on a desktop too. */
async function inspect(page: Page, name: string) {
  await inspectScreen(page, `${name}-390`);
  if (!process.env.SCREENSHOTS) return;
  await page.setViewportSize(desktop.viewport);
  await inspectScreen(page, `${name}-1440`);
  await page.setViewportSize(phone.viewport);
}

describe.skipIf(noBrowser)("a change on a phone", () => {
  const dashboard = useDashboard();

  /** A board whose runner is played through the API. */
  async function newBoard() {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    async function run(kind: string, ending: Partial<Request<"completeRun">>) {
      await eventually(async () => (await api.listJobs({ slug, kind, state: "ready" })).items.length).toBe(1);
      const lease = await api.claim({ slug, runner: "workshop", kinds: [kind] });
      if (!lease) throw new Error(`The ${kind} job cannot start`);
      await api.completeRun({ slug, id: lease.id, fence: lease.fence, outcome: "succeeded", ...ending });
      return lease.brief;
    }
    const push = (commit: string, summary: string) =>
      run("agent", {
        summary,
        report: { outcome: "done", summary },
        change: { branch: "signalbox/1", commit, commits: 1, files: 3, additions: 48, deletions: 9 },
        costUsd: 0.84,
      });
    function check(commit: string, exitCode: number, output: string) {
      const checks = [
        { command: "npm run lint", exitCode: 0, output: "Checked 212 files." },
        { command: "npm test", exitCode, output },
      ];
      const evidence = { commit, base, forkPoint: base, conflicts: [], checks, protectedPaths: [], sandboxed: true };
      return run("check", { result: { kind: "checked", evidence, diff } });
    }
    await api.createTicket({ slug, title: "Cart total is a cent off", status: "Todo", assignee: "programmer" });
    await push(first, "The cart now rounds once, after summing.");
    await check(first, 0, "45 passed");
    const summary = "The total is rounded once, and the new table covers **three items at $0.335**.";
    await run("agent", { summary, report: { verdict: "approve", summary }, costUsd: 0.31 });
    return { api, slug, run, push, check };
  }

  test("is read, sent back by its lines, merged with a reason, and reverted from the halt", {
    timeout: 300_000,
  }, async () => {
    const { api, slug, run, push, check } = await newBoard();
    const site = await startSampleSite();
    onTestFinished(() => site.close());
    const probes = { url: site.url, intervalSeconds: 1, failuresToDown: 1, successesToUp: 1 };
    const { id: canaryId } = await api.createMonitor({ slug, kind: "canary", name: "Shop front", ...probes });
    await api.updatePolicy({ slug, maxRepairs: 0, watchSeconds: 3600 });

    const page = await dashboard.visit(`/boards/${slug}`, phone);
    await card(page, "Review", "Cart total").getByText("Ready to merge").tap();
    const change = page.getByRole("region", { name: "Change", exact: true });
    await button(page, "Edit acceptance criteria").tap();
    await page.getByRole("textbox", { name: "Acceptance criteria" }).fill("- Three items at $0.335 come to $1.01");
    await button(page, "Save").tap();
    await button(page, "Edit acceptance criteria").waitFor();
    expect((await api.getTicket({ slug, id: 1 })).acceptanceCriteria).toContain("$1.01");

    await change.getByText("npm test").tap();
    await change.getByText("45 passed").waitFor();
    await change.getByText("Approved", { exact: true }).tap();
    await change.getByText("three items at $0.335").waitFor();
    const heights = await change
      .locator("button, summary")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().height));
    expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);
    await page.getByRole("heading", { name: "Cart total" }).scrollIntoViewIfNeeded();
    await inspect(page, "change");

    await button(change, "Read the diff").tap();
    const [code, table] = ["src/cart/total.ts", "test/cart/prices.csv"].map((name) =>
      page.locator(".diff-file", { hasText: name }),
    );
    await page.getByText("package-lock.json").waitFor();
    expect(await table.locator(".diff-line").count()).toBe(500);
    await table.locator("summary").tap();
    await button(code, "Comment on removed line 13").tap();
    await page.keyboard.insertText("Invoices still need this.");
    await button(code, "Comment on line 42").tap();
    await page.keyboard.insertText("Leave the label alone.");
    await button(page, "Close the diff").tap();
    await button(change, "Read the diff").tap();
    await table.locator("summary").tap();
    await page.getByText("Starts programmer on this ticket.").last().waitFor();
    await page.getByText("package-lock.json").scrollIntoViewIfNeeded();
    await inspect(page, "diff");
    await button(page, "Send 2 comments").tap();
    await page.getByText("Sent", { exact: true }).waitFor();
    expect(await page.locator(".diff-remark").count()).toBe(0);
    await button(page, "Close the diff").tap();

    const brief = await push(second, "Invoices round each line again.");
    const heard = brief.kind === "agent" ? brief.comments.at(-1) : undefined;
    expect(heard?.mentions).toEqual([]);
    expect(heard?.body).toContain(
      "src/cart/total.ts, removed line 13, at 4be1c07\n-   return applyDiscount(sum, discount);\n```\n\nInvoices still need this.",
    );
    expect(heard?.body).toContain("`@groomer`;\n```\n\nLeave the label alone.");
    await change.getByRole("region", { name: "Evidence" }).getByText("Stale").waitFor();

    await check(second, 1, "<b>1 failed</b>, 44 passed");
    await change.getByText("<b>1 failed</b>").waitFor();
    await button(change, "Merge…").tap();
    await page.getByRole("dialog", { name: "Merge all the same?" }).getByText("npm test failed.").waitFor();
    await page.getByLabel("Reason").fill("That test fails on main too");
    await button(page, "Merge c72e58d").tap();
    expect(await run("merge", { result: { kind: "merged", commit: merged } })).toMatchObject({
      action: "merge",
      commit: second,
    });
    await change.getByText("The canaries are watching the merge").waitFor();
    await change.getByText("That test fails on main too").waitFor();

    // The monitors hear of the merge by the outbox, and only a canary that is up by then can speak against it.
    await eventually(async () => (await api.getStatus({})).backlogs).toEqual([]);
    site.setUp(false);
    await change.getByText("It broke a canary").waitFor();
    // On a slow machine, a probe a second would push the merge off the chart.
    await api.updateMonitor({ slug, id: canaryId, intervalSeconds: 300 });
    await button(page, "Close").tap();
    const notices = page.getByRole("region", { name: "Notices" });
    await notices.getByRole("link", { name: "Open #1" }).first().waitFor();
    await inspect(page, "halt");
    await button(notices, "Revert").tap();
    await button(page.getByRole("dialog"), "Revert").tap();
    expect(await run("merge", { result: { kind: "merged", commit: reverted } })).toMatchObject({
      action: "revert",
      mergeCommit: merged,
    });
    await button(notices, "Revert").waitFor({ state: "detached" });

    site.setUp(true);
    await api.updateMonitor({ slug, id: canaryId, intervalSeconds: 1 });
    await eventually(async () => (await api.getMonitor({ slug, id: canaryId })).state).toBe("up");
    await api.resumeBoard({ slug });
    await page.goto(`/boards/${slug}/monitors/${canaryId}`);
    await eventually(() => page.locator(".deploys a").allTextContents()).toEqual([
      expect.stringContaining("#1 merged"),
      expect.stringContaining("#1 reverted"),
    ]);
    const places = await page
      .locator(".deploy-mark")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().x));
    expect(places[0]).toBeLessThan(places[1]);
    await inspect(page, "merges");
  });

  test("merges in one tap, waits in line, is checked again and is closed, none of it by a viewer", {
    timeout: 300_000,
  }, async () => {
    const { api, slug, run, push } = await newBoard();
    const path = `/boards/${slug}/tickets/1`;
    const viewer = await dashboard.visit(path, { ...phone, role: "viewer" });
    await button(viewer, "Read the diff").waitFor();
    expect(await viewer.locator(".change button").count()).toBe(1);

    const page = await dashboard.visit(path, phone);
    await api.haltBoard({ slug, reason: "Release freeze" });
    await page.getByText("Stops the merge").waitFor();
    expect(await button(page, "Merge").isDisabled()).toBe(true);
    await api.resumeBoard({ slug });
    await button(page, "Merge").tap();
    await viewer.getByText("Merging", { exact: true }).waitFor();
    expect(await api.getChange({ slug, id: 1 })).toMatchObject({ head: first, request: { reason: null, passed: [] } });
    await viewer.close();

    await run("merge", { result: { kind: "refused", why: "The remote refused the push" } });
    await page.getByText("The merge did not happen. The remote refused the push.").waitFor();
    await api.createComment({ slug, id: 1, body: "Is the changelog up to date?" });
    await page.getByText("Waiting for programmer").last().waitFor();
    await button(page, "Merge").tap();
    await page.getByText(/owner asked for the merge, and it waits\. Job \d+ is still on the ticket/).waitFor();

    await button(page, "Stop").tap();
    await button(page, "Check again").tap();
    await page.getByText("Stale: to be run again").waitFor();
    await button(page, "Close change").tap();
    await button(page.getByRole("dialog", { name: "Close this change?" }), "Close change").tap();
    await page.getByText("owner closed the change").waitFor();
    await api.retryTicket({ slug, id: 1 });
    await push(second, "Made it again.");
    await page.getByText("1 earlier change").tap();
    await page.getByText("Closed", { exact: true }).waitFor();
  });
});
