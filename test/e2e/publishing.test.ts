import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { button, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";

async function startReceiver() {
  const receiver = { status: 200, contents: [], url: "" };
  const server = createServer(async (request, response) => {
    receiver.contents.push((await json(request)).data.content);
    response.writeHead(receiver.status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/` });
}

describe.skipIf(noBrowser)("publishing", () => {
  const dashboard = useDashboard();

  test("on a phone, a person sets up a queue, approves exact words, answers for a lost one and reads the calendar", async () => {
    const { api } = dashboard.plane;
    const [slug, receiver] = await Promise.all([dashboard.newBoard(), startReceiver()]);
    const page = await dashboard.visit("/workspace/publishing", phone);
    await button(page, "New queue").tap();
    await page.getByLabel("Name", { exact: true }).fill("social");
    await page.getByLabel("What it is for").fill("Release notes for customers, in plain words.");
    await page.getByLabel("Address").fill(receiver.url);
    await page.getByLabel("Minimum gap", { exact: true }).fill("1");
    await inspectScreen(page, "publishing-new-queue");
    await button(page, "Add queue").tap();
    await page.getByText("1 day apart").waitFor();

    const { id: ticketId } = await api.createTicket({ slug, title: "Announce gift cards" });
    const submit = (content, more = {}) => api.submitPublication({ slug, queue: "social", content, ticketId, ...more });
    const content = "Gift cards are **here** 🎁\n<b>See</b> https://shop.example.com/\u200bgifts";
    await submit(content);
    await page.goto("/");
    const inbox = page.getByRole("region", { name: "Inbox" });
    await eventually(() => inbox.locator(".verbatim").textContent()).toBe(content.replace("\u200b", "⟨U+200B⟩"));
    await inspectScreen(page, "publishing-inbox");
    expect(receiver.contents).toEqual([]);

    receiver.status = 504;
    await button(inbox, "Approve").tap();
    await inbox.getByText("answered 504").waitFor();
    expect((await api.getInbox({})).items).toMatchObject([{ kind: "publication", state: "unknown" }]);
    await inbox.getByRole("link", { name: "Did item 1 go out to social?" }).tap();
    await page.getByText("Look whether it is out").waitFor();
    await inspectScreen(page, "publishing-unknown");
    await button(page, "It went out").tap();
    await page.getByText("Published", { exact: true }).waitFor();
    expect(receiver.contents).toEqual([content]);

    await submit("Returns are now free for thirty days, on every order.", { title: "Free returns" });
    await page.getByRole("link", { name: "Publishing" }).tap();
    await button(page, "Edit").tap();
    await page.getByLabel("Content").fill("Returns are now free for sixty days, on every order.");
    await button(page, "Save").tap();
    await page.locator(".verbatim", { hasText: "sixty days" }).waitFor();
    await inspectScreen(page, "publishing-waiting");
    await button(page, "Approve").tap();
    await button(page, "Withdraw").waitFor();

    await page.getByRole("link", { name: "Calendar" }).tap();
    await page.getByRole("link", { name: /Free returns.*Held by the gap of 1 day/ }).waitFor();
    await page.getByRole("link", { name: /Gift cards.*Published/ }).waitFor();
    await inspectScreen(page, "publishing-calendar");

    await page.getByRole("link", { name: "Queues" }).tap();
    for (const fact of ["Item 1 went out", "answered 504"]) await page.getByText(fact).waitFor();
    await inspectScreen(page, "publishing-queues");

    const wide = await dashboard.visit(`/boards/${slug}/tickets/${ticketId}`);
    await wide.getByText("marked item 1 for social as published").waitFor();
    await eventually(() => wide.locator(".publication").count()).toBe(2);
    await inspectScreen(wide, "publishing-ticket");
    await wide.goto("/publishing/calendar");
    await wide.getByText("Free returns").waitFor();
    await inspectScreen(wide, "publishing-calendar-wide");
  });

  test("an editor writes an item, is told when it is too long, and finds it in the history once it is rejected", async () => {
    const { api } = dashboard.plane;
    const slug = await dashboard.newBoard();
    const destination = { type: "command", board: slug, command: "send" };
    await api.createQueue({ name: "weekly", boards: [slug], maxChars: 20, destination });
    const page = await dashboard.visit("/publishing/history?queue=weekly", {
      role: "editor",
      timezoneId: "Asia/Tokyo",
    });
    await page.getByText("No items yet").waitFor();

    await button(page, "New item").click();
    const dialog = page.getByRole("dialog");
    expect(await dialog.getByLabel("Queue").inputValue()).toBe("weekly");
    await dialog.getByLabel("Title").fill("March");
    await dialog.getByLabel("Not before").fill("2099-03-01T09:00");
    await dialog.getByLabel("Content").fill("Gift cards are here at last.");
    await button(dialog, "Submit").click();
    await dialog.getByText("It has 28 characters, and weekly takes up to 20").waitFor();
    await inspectScreen(page, "publishing-new-item");
    await dialog.getByLabel("Content").fill("Gift cards are here.");
    await button(dialog, "Submit").click();

    await page.getByRole("link", { name: /March.*weekly · by editor/ }).click();
    await page.getByLabel("Note").fill("Not yet");
    await button(page, "Reject").click();
    await page.getByText("“Not yet”").waitFor();
    await page.goBack();
    await page.getByRole("link", { name: /March.*Rejected/ }).waitFor();
    await inspectScreen(page, "publishing-history");
    expect((await api.listPublications({ queue: "weekly" })).items).toMatchObject([
      { board: slug, content: "Gift cards are here.", notBefore: "2099-03-01T00:00:00.000Z" },
    ]);
  });
});
