import { readFile } from "node:fs/promises";
import type { Locator, Page, Route } from "playwright-core";
import { describe, expect, test } from "vitest";
import { button, card, column, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";
import { fillBigBoard } from "./big-board.ts";

const JOURNEY = { timeout: 400_000 };
const titles = [
  "Cart total is wrong",
  "Add gift cards",
  "Search ignores accents",
  "Slow product page",
  "Update the footer",
];

const titlesIn = (page: Page, status: string) =>
  column(page, status)
    .locator(".card-title")
    .evaluateAll((all) =>
      all
        .sort((one, other) => one.getBoundingClientRect().top - other.getBoundingClientRect().top)
        .map((title) => title.textContent),
    );

async function inspectInBothThemes(page: Page, name: string) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await inspectScreen(page, `${name}-${page.viewportSize()?.width}-${colorScheme}`);
  }
}

/** As the browser tells a text box of a pasted or dropped screenshot. */
async function give(box: Locator, how: "paste" | "drop") {
  const bytes = [...(await readFile("dashboard/public/icon-192.png"))];
  await box.evaluate(
    (target, [bytes, how]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      target.dispatchEvent(how === "paste" ? new ClipboardEvent(how, init) : new DragEvent(how, init));
    },
    [bytes, how],
  );
  await eventually(() => box.inputValue()).toContain("![image.png](/api/v1/");
}

const imageWidths = (area: Locator) =>
  area.locator(".markdown img").evaluateAll((images) => images.map((image) => image.naturalWidth));

describe.skipIf(noBrowser)("working a board", () => {
  const dashboard = useDashboard();

  async function shop() {
    const { api, apiFor } = dashboard.plane;
    const slug = await dashboard.newBoard();
    const sam = apiFor((await api.createToken({ name: "sam", role: "editor" })).token);
    for (const [index, title] of titles.entries()) {
      await (index < 2 ? sam : api).createTicket({ slug, title, labels: index % 2 ? [] : ["bug"] });
    }
    const ids = async (filter) => (await api.listTickets({ slug, ...filter })).items.map(({ id }) => id);
    return { api, sam, slug, ids };
  }

  test("at a desk: filters, unread marks, keys, bulk edits, undo and pasted images", JOURNEY, async () => {
    const { api, sam, slug, ids } = await shop();
    const page = await dashboard.visit(`/boards/${slug}`);
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const focusIsOn = (title: string) => page.locator(".card:focus", { hasText: title }).waitFor();
    async function choose(key: string, typed: string) {
      await press(key);
      await page.locator("[role=dialog] input:focus").pressSequentially(typed);
      await page.locator(".edit-menu [data-focused]", { hasText: typed }).waitFor();
      await press("Enter");
      await page.locator(".edit-menu").waitFor({ state: "detached" });
    }

    await page.getByLabel("Filter by label").selectOption("bug");
    await card(page, "Backlog", "Add gift cards").waitFor({ state: "detached" });
    await page.getByLabel("Filter by label").blur();
    await press("/", "c", "a", "r");
    await page.waitForURL("**?label=bug&q=car");
    await eventually(() => titlesIn(page, "Backlog")).toEqual([titles[0]]);
    await press("Enter", "Enter");
    await page.waitForURL("**/tickets/1?label=bug&q=car");
    await eventually(() => ids({ unread: true })).toEqual([2]);
    await page.reload();
    await button(page, "Close").click();
    await page.goBack();
    await page.goBack();
    await page.waitForURL(`/boards/${slug}?label=bug&q=car`);
    expect(await page.getByLabel("Search tickets").inputValue()).toBe("car");
    await press("Shift+F");
    await page.waitForURL(`/boards/${slug}`);
    await press("u");
    await eventually(() => titlesIn(page, "Backlog")).toEqual([titles[1]]);
    await sam.createComment({ slug, id: 4, body: "Still slow" });
    await card(page, "Backlog", "Slow product page (unread)").waitFor();
    await button(page, "Mark all read").click();
    await eventually(() => titlesIn(page, "Backlog")).toEqual([]);
    await button(page, "Clear the filters").click();
    await eventually(() => titlesIn(page, "Backlog")).toEqual(titles);

    await press("j", "j");
    await focusIsOn(titles[1]);
    await press("Alt+ArrowUp");
    await eventually(() => ids({})).toEqual([2, 1, 3, 4, 5]);
    await press("ControlOrMeta+z");
    await eventually(() => titlesIn(page, "Backlog")).toEqual(titles);
    await focusIsOn(titles[1]);
    await choose("a", "programmer");
    await focusIsOn(titles[1]);
    await choose("s", "Todo");
    await eventually(() => ids({ status: "Todo", assignee: "programmer" })).toEqual([2]);
    await focusIsOn(titles[1]);
    await api.claim({ slug, runner: "laptop" });
    await card(page, "InProgress", titles[1]).waitFor();
    await press("ControlOrMeta+z");
    await page.getByText("programmer had already started on #2. Its run is now stopped").waitFor();
    await eventually(() => titlesIn(page, "Backlog")).toEqual(titles);

    await card(page, "Backlog", titles[0]).getByRole("button", { name: "Select #1" }).click();
    await card(page, "Backlog", titles[2]).click({ modifiers: ["Shift"] });
    await press("Shift+ArrowDown");
    await page.getByText("4 selected").waitFor();
    await choose("l", "launch");
    await eventually(() => ids({ label: "launch" })).toEqual([1, 2, 3, 4]);
    await card(page, "Backlog", titles[0]).dragTo(column(page, "Blocked"));
    await page.getByText("Moved 4 tickets to Blocked").waitFor();
    await sam.updateTicket({ slug, id: 3, status: "Review" });
    await button(page, "Undo").click();
    await page.getByText("#3 was left as it is: sam has changed it since.").waitFor();
    expect(await ids({ status: "Backlog" })).toEqual([1, 2, 4, 5]);
    await inspectInBothThemes(page, "selection");

    // The ticket goes just before the edit arrives, so the control plane itself refuses it.
    const answer = Promise.withResolvers<void>();
    const edits = `**/api/v1/boards/${slug}/tickets`;
    await page.route(edits, (route) => answer.promise.then(() => route.continue()), { times: 1 });
    await choose("s", "Done");
    await eventually(() => titlesIn(page, "Done")).toHaveLength(4);
    await sam.deleteTicket({ slug, id: 4 });
    answer.resolve();
    await page.getByRole("alert").getByText("Nothing was changed, since this board has no #4").waitFor();
    await eventually(() => titlesIn(page, "Done")).toEqual([]);
    await button(page, "Dismiss").click();
    await press("Escape", "c");
    await page.getByLabel("Title").fill("The logo is cut off");
    await give(page.getByRole("textbox", { name: "Description" }), "paste");
    await inspectInBothThemes(page, "pasted");
    await button(page, "Create ticket").click();
    await card(page, "Backlog", "The logo is cut off").click();
    const drawer = page.getByRole("dialog", { name: "Ticket #6" });
    await eventually(() => imageWidths(drawer)).toEqual([192]);

    await choose("p", "High");
    await eventually(() => ids({ priority: "high" })).toEqual([6]);
    await press("r");
    await page.getByLabel("Title").fill("The logo is fine");
    await press("Enter");
    await page.getByText("Changed the title of #6").waitFor();
    await button(page, "Undo").click();
    await drawer.getByRole("heading", { name: "The logo is cut off" }).click();
    await press("m");
    await give(drawer.locator("textarea:focus"), "drop");
    await press("ControlOrMeta+Enter");
    await eventually(() => imageWidths(drawer)).toEqual([192, 192]);
    expect((await api.listAttachments({ slug, id: 6 })).items).toHaveLength(2);
    await inspectInBothThemes(page, "images");
  });

  test("on a phone: cards are dragged, selected, edited and filtered by touch", JOURNEY, async () => {
    const { slug, ids } = await shop();
    const page = await dashboard.visit(`/boards/${slug}`, phone);
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    async function slide(type: string, to: Locator, share = 0.5) {
      const { x, y, width, height } = await to.boundingBox();
      await touch(type, { x: x + width / 2, y: y + height * share });
    }
    // A finger that lifts while it moves flings, and Chromium takes the next tap as the end of that and not as a click.
    const restAndLift = () =>
      screen.send("Input.dispatchTouchEvent", {
        type: "touchEnd",
        touchPoints: [],
        timestamp: Date.now() / 1000 + 0.1,
      });
    const grip = (title: string) => card(page, "Backlog", title).locator(".card-touch");

    await eventually(() => titlesIn(page, "Backlog")).toEqual(titles);
    await slide("touchStart", grip(titles[2]));
    await slide("touchMove", card(page, "Backlog", titles[1]));
    await slide("touchMove", card(page, "Backlog", titles[1]), 0.2);
    await page.locator(".touch-line").waitFor();
    await inspectScreen(page, "touch-drag-390-light");
    await restAndLift();
    await eventually(() => ids({})).toEqual([1, 3, 2, 4, 5]);
    await page.getByText("Moved #3 to Backlog").waitFor();

    await slide("touchStart", grip(titles[0]));
    await slide("touchMove", page.locator(".touch-columns [data-status=Done]"));
    await page.locator("[data-aimed][data-status=Done]").waitFor();
    await restAndLift();
    await page.getByText("Moved #1 to Done").waitFor();
    await button(page, "Undo").tap();
    await eventually(() => ids({ status: "Backlog" })).toEqual([1, 3, 2, 4, 5]);

    await card(page, "Backlog", titles[0]).getByRole("button", { name: "Select #1" }).tap();
    await card(page, "Backlog", titles[2]).tap();
    await inspectInBothThemes(page, "selection");
    await button(page, "Priority").tap();
    await inspectInBothThemes(page, "edit-menu");
    await page.getByRole("menuitem", { name: "Critical" }).tap();
    await eventually(() => ids({ priority: "critical" })).toEqual([1, 3]);
    await button(page, "Clear the selection").tap();

    await button(page, "Filters").tap();
    await page.getByLabel("Filter by priority").selectOption("critical");
    await button(page, "Unread").tap();
    await eventually(() => titlesIn(page, "Backlog")).toEqual([titles[0]]);
    await inspectInBothThemes(page, "filters");
    await card(page, "Backlog", titles[0]).tap();
    await page.locator(".composer input[type=file]").setInputFiles("dashboard/public/icon-192.png");
    await page.locator(".composer img").waitFor();
    await inspectScreen(page, "comment-image-390-light");
    await button(page, "Comment").tap();
    await eventually(() => page.locator(".timeline img").count()).toBe(1);
    await button(page, "Close").tap();
    await page.waitForURL(`/boards/${slug}?priority=critical&unread=true`);
    await eventually(() => titlesIn(page, "Backlog")).toEqual([]);
  });

  test(
    "with 2,000 open tickets, only those on screen are drawn, and an event reads only its own",
    JOURNEY,
    async () => {
      const { api } = dashboard.plane;
      const slug = await fillBigBoard(dashboard.plane, 2000);
      const page = await dashboard.visit(`/boards/${slug}`);
      await card(page, "Todo", "Chore 3.").getByText("Held").waitFor();

      const todo = column(page, "Todo");
      const lastDrawn = () =>
        todo.locator(".card").evaluateAll((cards) => Math.max(...cards.map(({ dataset }) => Number(dataset.key))));
      await eventually(async () => {
        await todo.evaluate((list) => list.scrollTo(0, list.scrollHeight));
        return lastDrawn();
      }).toBeGreaterThan(400);
      await todo.evaluate((list) => list.scrollTo(0, 0));
      await card(page, "Todo", "Chore 1.").focus();
      const goDown = async (cards: number) => {
        for (let step = 0; step < cards; step++) await page.keyboard.press("j");
      };
      // The focus moves on while the cards' jobs are being read, and their answer makes the cards above it taller.
      const jobsRead = Promise.withResolvers<Route>();
      await page.route(/\/jobs\?.*ticketIds=(\d+(,|%2C))*51\b/, jobsRead.resolve, { times: 1 });
      await goDown(28);
      const held = await jobsRead.promise;
      const response = await held.fetch();
      await goDown(2);
      await held.fulfill({ response });
      const deep = page.locator(".card:focus", { hasText: "Chore 61." });
      await deep.getByText("Held").waitFor();
      await eventually(() => deep.evaluate((card) => card.getBoundingClientRect().bottom)).toBeLessThan(900);
      expect(await page.locator(".card").count()).toBeLessThan(80);
      expect(await page.locator("*").count()).toBeLessThan(3000);

      const replies = [];
      page.on("response", (response) => response.url().includes(`/api/v1/boards/`) && replies.push(response));
      const untouched = await column(page, "Review").evaluateHandle((list) => {
        const changes = [];
        new MutationObserver((records) => changes.push(...records)).observe(list, { childList: true, subtree: true });
        return changes;
      });
      await api.updateTicket({ slug, id: 61, title: "Reworded" });
      await card(page, "Todo", "Reworded").waitFor();
      const bodies = await Promise.all(replies.map((response) => response.text()));
      expect(replies.length).toBeLessThanOrEqual(8);
      expect(bodies.join().match(/"acceptanceCriteria"/g)).toHaveLength(1);
      expect(await untouched.evaluate((changes) => changes.length)).toBe(0);
      await inspectScreen(page, "big-board-1440-light");
    },
  );
});
