import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { button, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { startSampleSite } from "../support/sample-site.ts";
import { inspectScreen } from "../support/screen.ts";
import { fillTwentyBoards } from "./twenty-boards.ts";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const inboxRow = (page, title) => region(page, "Inbox").getByRole("listitem").filter({ hasText: title }).first();
const home = (page, count) => page.getByRole("link", { name: `Home ${count} in the inbox` });
const choice = (page, name) => page.getByRole("menuitem", { name });

async function inspectBoth(page, name) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await inspectScreen(page, `${name}-${page.viewportSize().width}-${colorScheme}`);
  }
}

/** So that a screen reader can finish the letter, the field names its new choice half a second after the typing. */
async function inspectPalette(page) {
  const field = page.getByRole("dialog", { name: "Search or jump to" }).getByRole("textbox");
  await eventually(() => field.evaluate((input) => input.ariaActiveDescendantElement !== null)).toBe(true);
  await inspectBoth(page, "palette");
}

describe.skipIf(noBrowser)("the first run", () => {
  const dashboard = useDashboard();
  const starting = startSampleSite();
  afterAll(async () => (await starting).close());

  test("a checklist leads to the first finished ticket and the first test alert, and then is gone", async () => {
    const { api, url } = dashboard.plane;
    const page = await dashboard.visit("/", phone);
    const steps = region(page, "First steps");
    const checkNow = (taken) =>
      button(page, "Check now")
        .tap()
        .then(() => steps.getByText(`${taken} of 6 done`).waitFor());

    await button(steps, "Make a board here").tap();
    await page.getByLabel("Name", { exact: true }).fill("Garden");
    await button(page, "Create board").tap();
    await page.waitForURL("/boards/garden");
    await page.getByRole("link", { name: "Home" }).tap();
    await steps.getByText("1 of 6 done").waitFor();
    expect(await steps.locator("code").allInnerTexts()).toEqual([
      `signalbox login ${url}`,
      "signalbox init --board garden",
      "signalbox runner",
    ]);
    await inspectBoth(page, "first-run");
    await page.setViewportSize(desktop.viewport);
    await inspectBoth(page, "first-run");

    await button(page, "Dismiss the first steps").tap();
    await page.reload();
    await button(page, "Search or jump to").tap();
    await choice(page, "Show the first steps").tap();

    await api.claim({ slug: "garden", runner: "laptop" });
    await checkNow(2);
    await api.createTicket({ slug: "garden", title: "Plant the beans", status: "Review" });
    await checkNow(3);
    await button(page, "Mark done").tap();
    await steps.getByText("4 of 6 done").waitFor();
    const { id } = await api.createChannel({ type: "webhook", name: "Pager", url: (await starting).pagerUrl });
    await checkNow(5);

    await api.testChannel({ id });
    await eventually(async () => (await api.getStatus({})).alerting?.hasDelivered).toBe(true);
    await button(page, "Check now").tap();
    await steps.waitFor({ state: "detached" });
    await api.deleteChannel({ id });
    await page.reload();
    await page.getByRole("link", { name: "Nobody would be told Add" }).waitFor();
    expect(await steps.count()).toBe(0);
  });
});

describe.skipIf(noBrowser)("twenty boards", () => {
  const dashboard = useDashboard();
  beforeAll(() => fillTwentyBoards(dashboard.plane), 180_000);

  async function visitHome(options = {}) {
    const page = await dashboard.visit("/", options);
    await button(page, "Dismiss the first steps").click();
    await inboxRow(page, "Show VAT").getByText("VAT number").waitFor();
    await region(page, "Headline").scrollIntoViewIfNeeded();
    return page;
  }

  test("by keyboard: the palette, the keys and their sheet, and a search that is kept in the address", async () => {
    const page = await visitHome();
    const { keyboard } = page;
    const boards = await region(page, "Boards").getByRole("rowheader").allInnerTexts();
    expect([boards.length, ...boards.slice(0, 2)]).toEqual([20, "Weather station", "Podcast feed"]);
    await inspectBoth(page, "home");

    await keyboard.press("?");
    await region(page, "Go to").getByText("Alerts").waitFor();
    await inspectBoth(page, "keys");
    await keyboard.press("Escape");

    async function ask(text) {
      await keyboard.press("Control+k");
      await choice(page, "Storefront").first().waitFor();
      await keyboard.type(text);
    }
    await ask("storef");
    await keyboard.press("Enter");
    await page.waitForURL("/boards/storefront");
    await ask("#2");
    await keyboard.press("Enter");
    await page.waitForURL("/boards/storefront/tickets/2");

    const comment = page.getByLabel("Comment", { exact: true });
    await comment.pressSequentially("gh?");
    expect([await comment.inputValue(), page.url()]).toEqual(["gh?", expect.stringContaining("/tickets/2")]);
    await ask("round");
    await choice(page, /Scale the ingredients.*Recipes #1/).waitFor();
    await inspectPalette(page);
    await keyboard.press("Enter");
    await page.waitForURL("/search?q=round");

    await page.reload();
    const results = page.getByRole("list", { name: "Results" });
    await results.getByText("half an egg").waitFor();
    expect(await results.getByRole("link").first().innerText()).toBe("Discounts are rounded twice");
    await inspectBoth(page, "search");
    await page.getByLabel("Board", { exact: true }).selectOption("Recipes");
    await page.waitForURL("/search?q=round&board=recipes");
    await eventually(() => results.locator("mark").allInnerTexts()).toEqual(["rounded"]);

    await page.getByRole("heading", { name: "Search" }).click();
    await keyboard.type("ga");
    await page.waitForURL("/alerts");
    await home(page, 6).waitFor();
  });

  test("on a phone: the inbox is emptied a tap at a time, no row moves meanwhile, and a button opens the palette", async () => {
    const { api } = dashboard.plane;
    const page = await visitHome(phone);
    await home(page, 6).waitFor();
    await inspectBoth(page, "home");
    await button(page, "Show 1 more").tap();

    const inbox = region(page, "Inbox");
    const places = () => inbox.locator(".inbox-entry").evaluateAll((rows) => rows.map((row) => row.offsetTop));
    const before = await places();
    for (const [title, verb, outcome] of [
      ["The forecast page is down", "Acknowledge", "Acknowledged"],
      ["Show VAT", "Approve", "Approved by owner"],
      ["Move the image pipeline", "Retry", "Queued"],
      ["Proofread the launch post", "Mark done", "Done"],
      ["Scale the ingredients", "Mark read", "Read"],
    ]) {
      await button(inboxRow(page, title), verb).tap();
      await inboxRow(page, title).getByText(outcome, { exact: true }).waitFor();
    }
    expect(await places()).toEqual(before);
    expect((await api.getTicket({ slug: "blog", id: 2 })).status).toBe("Done");
    await button(page, "Clear answered").tap();
    await region(page, "Needs a look").getByText("Acknowledged by owner").waitFor();
    await region(page, "Boards")
      .getByText("Podcast feed")
      .evaluate((name) => name.scrollIntoView({ block: "center" }));
    await inspectBoth(page, "boards");

    await button(page, "Search or jump to").tap();
    await page.getByRole("dialog").getByRole("textbox").fill("egg");
    await choice(page, /Scale the ingredients/).waitFor();
    await inspectPalette(page);
    await choice(page, /Search all boards/).tap();
    await page.getByRole("link", { name: "Scale the ingredients" }).waitFor();
    await inspectBoth(page, "search");
  });

  test("a board that cannot be asked is unknown in the list, the inbox and the count", async () => {
    const status = await dashboard.plane.api.getStatus({});
    status.boards = status.boards.map((board) => (board.slug === "blog" ? { ...board, work: null } : board));
    status.inbox = { items: [], unlisted: [], total: 0, unreachable: ["board/blog"] };
    const page = await dashboard.visit("/alerts", { serviceWorkers: "block" });
    await page.route("**/status", (route) => route.fulfill({ json: status }));
    await page.goto("/");
    await home(page, "?").waitFor();
    await region(page, "Inbox").getByText("No answer from board/blog").waitFor();
    expect(await page.getByText("Nothing needs you").count()).toBe(0);
    expect(await page.getByRole("row", { name: /^Blog/ }).innerText()).toMatch(/Unknown\s+\?\s+\?/);
  });
});
