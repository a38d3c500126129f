import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { button, card, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";
import { fillBusyCrew } from "./busy-crew.ts";

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const part = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

/** Dark on a phone, then light on a desktop. */
async function inspectBoth(page: Page, name: string) {
  for (const [{ viewport }, colorScheme] of [
    [phone, "dark"],
    [desktop, "light"],
  ] as const) {
    await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
    await inspectScreen(page, `${name}-${viewport.width}`);
  }
}

describe.skipIf(noBrowser)("automations in a browser", () => {
  const dashboard = useDashboard();

  test("an automation is made by form, tried unsaved, saved past a conflict, and replaced as JSON", async () => {
    const { api } = dashboard.plane;
    const slug = await fillBusyCrew(dashboard.plane, "Storefront");
    const stored = async (id: string) =>
      (await api.getAutomations({ slug })).automations.find((each) => each.id === id);
    const page = await dashboard.visit(`/boards/${slug}/automations`);
    const nightly = page.getByRole("listitem").filter({ hasText: "vulnerable packages" });
    await nightly.getByText("Spends on a timer").waitFor();
    await nightly.getByText("Next in").waitFor();
    expect(await nightly.innerText()).toContain("run the command audit, then run code-janitor");
    await inspectBoth(page, "automations");
    await nightly.getByRole("switch").click();
    await eventually(() => stored("nightly-audit")).toMatchObject({ enabled: false });

    await link(page, "Dry run").click();
    await button(page, "Choose a ticket").click();
    await page.getByRole("button", { name: "Refunds time out" }).click();
    await region(page, "Would fire").getByText("Have every fixed bug tested").waitFor();
    await inspectBoth(page, "dryrun");

    await link(page, "New automation").click();
    await page.getByLabel("Name", { exact: true }).fill("Polish the wording of fixed bugs");
    await page.getByLabel("ID", { exact: true }).fill("polish");
    await part(page, "Trigger").getByLabel("To", { exact: true }).selectOption("Review");
    await page.getByLabel("Add a condition").selectOption("Any of");
    await page.getByLabel("Add an alternative").selectOption("Has a label");
    await part(page, "Alternative 1").getByLabel("Labels").fill("bug");
    await part(page, "Alternative 1").getByLabel("Negate").check();
    await page.getByLabel("Add an action").selectOption("Run an agent");
    await part(page, "Action 1").getByText("More options").click();
    await page.getByLabel("Turn limit").fill("0");
    await part(page, "Action 1").getByText("More options").click();
    await page.getByLabel("Add an action").selectOption("Add a comment");
    await part(page, "Action 2").getByLabel("Comment", { exact: true }).fill("Tidying up");
    await button(page, "Move action 2 earlier").click();

    await button(page, "Save").click();
    await part(page, "Action 2").getByRole("alert").nth(1).waitFor();
    const refused = await page.locator("[aria-invalid=true]").evaluateAll((all) => all.map((one) => one.name));
    expect(refused.map((name) => name.replace(/^automations\[\d+\]\./, ""))).toEqual([
      "actions[1].agent",
      "actions[1].maxTurns",
    ]);
    await page.getByLabel("Agent", { exact: true }).selectOption("groomer");
    await page.getByLabel("Turn limit").fill("20");

    await button(page, "Choose a ticket").click();
    await page.getByRole("button", { name: "Refunds time out" }).click();
    await page.getByText("Condition 1: no.").waitFor();
    await part(page, "Alternative 1").getByLabel("Negate").uncheck();
    await page.getByText("It would fire").waitFor();

    const theirs = (await api.getAutomations({ slug })).automations.filter(({ id }) => id !== "bugs-first");
    await api.putAutomations({ slug, automations: theirs });
    await button(page, "Save").click();
    await page.getByText("Your edits are kept").waitFor();
    expect(await stored("polish")).toBeUndefined();
    await button(page, "Save").click();
    await page.waitForURL(/id=polish/);
    expect(await stored("bugs-first")).toBeUndefined();
    expect(await stored("polish")).toMatchObject({
      trigger: { type: "statusChange", to: "Review" },
      conditions: [{ type: "anyOf", conditions: [{ type: "labels", labels: ["bug"], negate: false }] }],
      actions: [{ content: "Tidying up" }, { agent: "groomer", maxTurns: 20, needsSuccess: true }],
    });

    await button(page, "Run now").click();
    await page.getByRole("button", { name: "Refunds time out" }).click();
    await region(page, "Recent firings").getByText("owner ran it by hand").waitFor();
    await inspectBoth(page, "editor");

    await link(page, "All automations").click();
    await link(page, "Deploy when the build server says so").click();
    await button(page, "Show secret").click();
    await page.getByText((await api.getWebhook({ slug, id: "release" })).secret).waitFor();

    await link(page, "All automations").click();
    await link(page, "JSON").click();
    const file = (column: string) => `// From KittyClaw
      { "Automations": [{ "id": "docs", "trigger": { "type": "statusChange", "to": "${column}", },
        "actions": [{ "type": "runAgent", "agent": "documentalist" }], }] }`;
    await page.getByLabel("Automations as JSON").fill(file("Shipped"));
    await button(page, "Save").click();
    await page.getByRole("alert").getByText("automations[0].trigger.to").waitFor();
    await page.getByLabel("Automations as JSON").fill(file("Done"));
    await button(page, "Save").click();
    await page.getByText("Added 1 member to the board: documentalist").waitFor();
    expect((await api.getAutomations({ slug })).automations.map(({ id }) => id)).toEqual(["docs"]);
  });

  test("the ledger is filtered, leads to a run that has no ticket, and a brake is released from a card", async () => {
    const { api } = dashboard.plane;
    const slug = await fillBusyCrew(dashboard.plane, "Payments");
    const page = await dashboard.visit(`/boards/${slug}/ledger`);
    const jobs = page.getByRole("list", { name: "Jobs" }).getByRole("listitem");
    await button(jobs.filter({ hasText: "qa-tester on #1" }), "Release brake").waitFor();
    await inspectBoth(page, "ledger");

    await page.getByLabel("Kind").selectOption("Command");
    await page.reload();
    await eventually(() => jobs.allInnerTexts()).toEqual([expect.stringContaining("Command audit")]);
    await link(page, "Command audit").click();
    await page.getByText("Transcript", { exact: true }).click();
    await page.getByText("audited 412 packages").waitFor();

    await page.getByRole("link", { name: "Home" }).click();
    await page.getByText("No migrations").last().waitFor();
    await inspectScreen(page, "approvals-1440");

    await page.goto(`/boards/${slug}`);
    await button(region(page, "Notices"), "Release brake").waitFor();
    await inspectBoth(page, "brake");
    await button(card(page, "Review", "Refunds time out"), "Release brake").click();
    await eventually(() => button(page, "Release brake").count()).toBe(0);
    expect(page.url()).not.toContain("/tickets/");
    expect((await api.claim({ slug, runner: "workshop" }))?.job.agent).toBe("qa-tester");

    await card(page, "Review", "Refunds time out").click();
    await page.getByText("owner released the brake").waitFor();
    await page.getByLabel("Comment", { exact: true }).fill("@Auditor, is this safe?");
    await page.getByText("Starts auditor when it can.").waitFor();
  });

  test("on a phone, an approval is answered with a tap, and one that has ended says so", async () => {
    const { api } = dashboard.plane;
    const slug = await fillBusyCrew(dashboard.plane, "Warehouse");
    // The inbox has tabs once it holds two kinds, and the brake's alert comes a moment after the approvals.
    await eventually(async () => (await api.getInbox({})).items).toContainEqual(
      expect.objectContaining({ kind: "alert", board: slug }),
    );
    const page = await dashboard.visit("/", { ...phone, role: "editor" });
    // A phone lists five items at first, and the other tests' boards have older ones.
    await api.updatePerson({ name: "editor", boards: [slug] });
    await page.reload();
    await page.getByRole("button", { name: /^Approvals/ }).tap();
    const ours = region(page, "Inbox").getByRole("listitem").filter({ hasText: "Warehouse" });
    const [janitor, release] = [ours.first(), ours.last()];
    await release.getByText("No migrations").waitFor();
    await button(janitor, "Approve").waitFor();
    await inspectScreen(page, "approvals-390");
    expect((await button(release, "Approve").boundingBox())?.height).toBeGreaterThanOrEqual(44);

    await api.decideApproval({ ...(await api.getApproval({ slug, id: 1 })), slug, decision: "rejected", note: "No" });
    await button(janitor, "Approve").tap();
    await page.getByText("Your answer was not recorded").waitFor();
    await janitor.getByText("Rejected by owner").waitFor();

    await release.getByRole("link").first().tap();
    await page.getByLabel("Note").fill("Ship it");
    await button(page, "Approve").tap();
    await page.getByText("Approved by editor").waitFor();
    expect(await api.getApproval({ slug, id: 2 })).toMatchObject({ state: "approved", note: "Ship it" });

    await page.goto(`/boards/${slug}/automations/edit?id=release`);
    await page.getByText("Only an admin can change this").waitFor();
    expect(await region(page, "Webhook").count()).toBe(0);
  });
});
