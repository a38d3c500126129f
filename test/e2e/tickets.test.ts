import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { button, card, column, eventually, noBrowser, useDashboard } from "../support/browser.ts";

describe.skipIf(noBrowser)("tickets in a browser", () => {
  const dashboard = useDashboard();

  async function boardWith(...titles: string[]) {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    for (const title of titles) await api.createTicket({ slug, title });
    const titlesIn = async (status: string) =>
      (await api.listTickets({ slug, status })).items.map((each) => each.title);
    return { api, slug, titlesIn };
  }

  test("cards move by mouse and by keyboard, and a refused move goes back and says why", async () => {
    const { slug, titlesIn } = await boardWith("Apples", "Pears", "Plums");
    const page = await dashboard.visit(`/boards/${slug}`);
    await card(page, "Backlog", "Plums").dragTo(card(page, "Backlog", "Apples"), { targetPosition: { x: 40, y: 4 } });
    await eventually(() => titlesIn("Backlog")).toEqual(["Plums", "Apples", "Pears"]);

    await card(page, "Backlog", "Apples").focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.locator("[data-drop-target]").waitFor({ state: "attached" });
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await eventually(() => titlesIn("Todo")).toEqual(["Apples"]);

    const shown = Promise.withResolvers<void>();
    await page.route(`**/api/v1/boards/${slug}/tickets`, (route) => shown.promise.then(() => route.abort()));
    await card(page, "Backlog", "Pears").dragTo(column(page, "Done"));
    await card(page, "Done", "Pears").waitFor();
    shown.resolve();
    await page.getByRole("alert").getByText("Signalbox did not answer").waitFor();
    await card(page, "Backlog", "Pears").waitFor();

    await page.getByLabel("Search tickets").fill("plums");
    await eventually(() => page.locator(".card-title").allInnerTexts()).toEqual(["Plums"]);
  });

  test("an edit survives a reload and another's edit, and the drawer sets the other fields", async () => {
    const { api, slug } = await boardWith("Apples", "Pears");
    const page = await dashboard.visit(`/boards/${slug}/tickets/1`);
    await button(page, "Edit description").click();
    await page.getByLabel("Description").fill("Mine");
    await page.reload();
    await api.updateTicket({ slug, id: 1, description: "Theirs" });
    await page.getByText("Someone changed the description").waitFor();
    expect(await page.getByLabel("Description").inputValue()).toBe("Mine");
    await button(page, "Replace theirs").click();
    await page.getByText("Changed the description of #1").waitFor();

    await page.getByLabel("Priority", { exact: true }).selectOption("high");
    await page.getByLabel("Add a label").fill("fruit");
    await page.keyboard.press("Enter");
    await page.getByText("Labelled #1 fruit").waitFor();
    await button(page, "Add a dependency").click();
    await page.getByRole("button", { name: "#2 Pears" }).click();
    await button(page, "Not scheduled").click();
    await page.getByLabel("Start at").fill("2099-01-02T03:04");
    await button(page, "Save").click();
    await eventually(() => api.getTicket({ slug, id: 1 })).toMatchObject({
      description: "Mine",
      priority: "high",
      labels: ["fruit"],
      dependsOn: [2],
      status: "Scheduled",
      scheduledAt: new Date("2099-01-02T03:04").toISOString(),
    });

    await button(page, "Delete ticket").click();
    await button(page, "Delete").click();
    await page.waitForURL(`/boards/${slug}`);
    expect((await api.listTickets({ slug })).items.map(({ id }) => id)).toEqual([2]);
  });

  test("a document keeps its revisions, and an uploaded page is downloaded and never shown", async () => {
    const { api, slug } = await boardWith("Apples");
    const plan = { slug, id: 1, name: "plan" };
    const page = await dashboard.visit(`/boards/${slug}/tickets/1`);
    await api.putDocument({ ...plan, body: "Pick them" });
    await button(page, "plan").click();
    const reader = page.getByRole("dialog", { name: "plan" });
    await button(reader, "Edit").click();
    await reader.getByLabel("Markdown").fill("Press them");
    await api.putDocument({ ...plan, body: "Peel them" });
    await button(reader, "Replace theirs").click();
    await reader.locator(".markdown", { hasText: "Press them" }).waitFor();
    await reader.getByLabel("Revision").selectOption("2");
    await reader.getByText("Peel them").waitFor();
    await button(reader, "Close").click();

    const svg = `<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>`;
    await page.locator(".papers input[type=file]").setInputFiles([
      { name: "empty.txt", mimeType: "text/plain", buffer: Buffer.alloc(0) },
      { name: "dessin é.svg", mimeType: "image/svg+xml", buffer: Buffer.from(svg) },
      { name: "shot.png", mimeType: "image/png", buffer: await readFile("dashboard/public/icon-192.png") },
    ]);
    await page.getByText("empty.txt was not attached").waitFor();
    await eventually(() => page.locator(".papers img").evaluate((image) => image.naturalWidth)).toBe(192);
    const address = await page.getByRole("link", { name: "dessin é.svg", exact: true }).getAttribute("href");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.evaluate((to) => location.assign(to), address),
    ]);
    expect(await readFile(await download.path(), "utf8")).toBe(svg);

    await button(page, "Delete shot.png").click();
    await button(page, "Delete").click();
    await page.getByText("deleted the file shot.png").waitFor();
  });

  test("a board says when it is offline, and catches up afterwards", async () => {
    const { api, slug } = await boardWith("Apples");
    const page = await dashboard.visit(`/boards/${slug}`);
    await card(page, "Backlog", "Apples").waitFor();
    await dashboard.plane.restart(async () => {
      await page.getByText("Reconnecting…").waitFor();
      await page.context().setOffline(true);
    });
    await api.createTicket({ slug, title: "Pears" });
    await api.updateTicket({ slug, id: 1, status: "Done" });
    await page.context().setOffline(false);
    await card(page, "Backlog", "Pears").waitFor();
    await card(page, "Done", "Apples").waitFor();
    expect(await page.locator(".card").count()).toBe(2);
    await page.getByText("Offline.").waitFor({ state: "hidden" });
  });

  test("a viewer sees no control that edits, and an editor does", async () => {
    const { slug } = await boardWith("Apples");
    const controlsFor = async (role: "viewer" | "editor") => {
      const page = await dashboard.visit(`/boards/${slug}/tickets/1`, { role });
      await page.getByText("created this in Backlog").waitFor();
      return page
        .locator(":is(main, .drawer) :is(button, select, textarea):visible:not([tabindex='-1'], search *)")
        .evaluateAll((controls) => controls.map((control) => control.ariaLabel ?? control.textContent));
    };
    expect(await controlsFor("viewer")).toEqual(["Close"]);
    expect(await controlsFor("editor")).toEqual(
      expect.arrayContaining(["Halt", "New ticket", "Edit title", "Comment"]),
    );
  });
});
