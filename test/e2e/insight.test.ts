import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import WebSocket from "ws";
import { socketPath } from "../../protocol/socket.ts";
import { button, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { inspectScreen } from "../support/screen.ts";
import { fillBusyBoard } from "./busy-board.ts";

const widths = [
  [390, phone],
  [1440, desktop],
] as const;

async function inspectInBothThemes(page: Page, name: string) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await inspectScreen(page, `${name}-${page.viewportSize()?.width}-${colorScheme}`);
  }
}

const link = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("link", { name, exact: true });

describe.skipIf(noBrowser)("runs and insight", { timeout: 400_000 }, () => {
  const dashboard = useDashboard();
  let slug: string;
  beforeAll(async () => {
    slug = await fillBusyBoard(dashboard.plane);
    await dashboard.plane.api.moveTicket({ slug, id: 1, status: "Done" });
    await dashboard.plane.api.createComment({ slug, id: 3, body: "Keep the old behaviour for invoices." });
  });

  test.for(widths)("at %i px, a failure leads from the charts to its run, which replays", async ([, device]) => {
    const page = await dashboard.visit("/insight", { ...device, role: device === phone ? "viewer" : undefined });
    await page.getByText(/^\d+ runs, with \$5\.00 reserved for 1 run of unknown cost/).waitFor();
    await page.getByText(/^Highest on .*, with \$5\.00 reserved/).waitFor();
    const tickets = page.getByRole("table", { name: "Cost by ticket" }).locator("tbody tr");
    expect(await tickets.allInnerTexts()).toEqual(
      [/#3 Discounts.*Unknown/s, /#2 Move.*\$3\.12/s, /#1 Cart.*\$0\.84/s].map((each) => expect.stringMatching(each)),
    );
    await page.getByLabel("Period").selectOption("7 days");
    await page.getByText("As a table").click();
    await eventually(() => page.getByRole("table", { name: "Cost by day" }).locator("tbody tr").count()).toBe(7);
    await inspectInBothThemes(page, "workspace-insight");

    await link(page.getByRole("table", { name: "Cost by board" }), "Storefront").click();
    await page.waitForURL(`/boards/${slug}/insight?days=7`);
    await link(page, "The agent reached its turn limit").click();
    const runs = page.getByRole("list", { name: "Runs" }).getByRole("listitem");
    await eventually(() => runs.allInnerTexts()).toEqual([expect.stringContaining("#2 Move")]);
    await page.getByLabel("Reason").selectOption("Any");
    await eventually(() => runs.count()).toBe(3);
    await inspectInBothThemes(page, "runs");
    await page.getByLabel("Outcome").selectOption("Failed");
    await page.reload();
    await eventually(() => runs.count()).toBe(1);
    await runs.getByRole("link").click();

    const steps = page.getByRole("log", { name: "Transcript" }).locator(".step");
    await eventually(() => steps.count()).toBe(7);
    expect(await steps.getByRole("deletion").first().innerText()).toContain("-   .map(round)");
    await inspectInBothThemes(page, "run");
    await page.getByLabel("Time").fill("0");
    await eventually(() => steps.count()).toBe(1);
    for (const _ of [1, 2]) await button(page, "Step forward").click();
    await steps.filter({ hasText: "Read" }).getByText("Working").waitFor();
    await page.getByText("0:14 / 1:03").waitFor();
    await button(page, "Step back").click();
    await eventually(() => steps.count()).toBe(2);
    await page.getByLabel("Speed").selectOption("1×");
    await page.getByLabel("Skip pauses").uncheck();
    await button(page, "Play").click();
    await button(page, "Pause").click();
    await page.getByLabel("Speed").selectOption("64×");
    await button(page, "Play").click();
    await page.getByText("1:03 / 1:03").waitFor();
    await button(page, "Play").waitFor();
    expect(await steps.count()).toBe(7);
  });

  test.for(widths)("at %i px, tiles arrive live, hold only text, and turn grey on an open page", async ([, device]) => {
    const { api } = dashboard.plane;
    const isViewer = device === phone;
    const page = await dashboard.newPage(device);
    await page.clock.install();
    if (isViewer) await api.createPerson({ name: "onlooker", role: "viewer" });
    await page.goto((await api.createSignInLink({ person: isViewer ? "onlooker" : undefined })).url);
    await page.waitForURL("/");
    await page.goto(isViewer ? `/boards/${slug}/insight` : "/insight");
    await page.getByText("Tickets finished").waitFor();

    const markdown = "**Friday** ships #1. <script>throw 1</script> ![pixel](https://elsewhere.example/a.png)";
    const table = {
      columns: ["Page", "Load, ms"],
      rows: [
        ["/checkout", 2140],
        ["<b>/cart</b>", 930],
      ],
    };
    await api.putTile({
      slug,
      name: "orders",
      title: "Orders today",
      state: "green",
      number: 1284,
      staleAfterSeconds: 3600,
    });
    await api.putTile({ slug, name: "disk", title: "Disk used", state: "red", number: 94, unit: "%" });
    await api.putTile({ slug, name: "slow", title: "Slowest pages", state: "amber", table });
    await api.putTile({ slug, name: "release", title: "Next release", state: "green", markdown });
    const tile = (name: string) => page.getByRole("listitem", { name });
    await tile("Next release").getByText("<script>throw 1</script>").waitFor();
    await tile("Slowest pages").getByText("<b>/cart</b>").waitFor();
    expect(await tile("Orders today").innerText()).toMatch(/Good\s+1,284/);
    expect(await button(page, "Delete Disk used").count()).toBe(isViewer ? 0 : 1);

    // Only the page's clock moves, so the server would still call it green.
    // Reads never overlap, so once one is held, no earlier answer can arrive after the jump and pass for new.
    const held = Promise.withResolvers();
    await page.route(`**/boards/${slug}/tiles`, (route) => held.resolve(route));
    await api.putTile({ slug, name: "slow", title: "Slowest pages", state: "amber", table });
    await held.promise;
    await page.clock.fastForward("01:00:01");
    await tile("Orders today").getByText("Stale").waitFor();
    await tile("Disk used").getByText("Bad").waitFor();
    await inspectInBothThemes(page, "tiles");
    for (const name of ["orders", "disk", "slow", "release"]) await api.deleteTile({ slug, name });
  });

  test("a live transcript of 50,000 lines keeps few of them in the page, and all of them within reach", async () => {
    const { api, url, adminToken } = dashboard.plane;
    const slug = await dashboard.newBoard();
    await api.updatePolicy({ slug, leaseSeconds: 3600 });
    await api.createTicket({ slug, title: "A long job", status: "Todo", assignee: "programmer" });
    const { id, fence } = await api.claim({ slug, runner: "workshop" });
    const lines = (from: number, count: number) =>
      Array.from({ length: count }, (_, index) => {
        const seq = from + index;
        const said =
          seq === 31_000
            ? { kind: "thinking", text: `${"Hay\n".repeat(200)}A needle` }
            : { kind: "text", text: `Line ${seq}.` };
        return { seq, at: new Date(seq * 1000).toISOString(), ...said };
      });
    for (let from = 0; from < 50_000; from += 10_000) await api.renewRun({ slug, id, fence, log: lines(from, 10_000) });
    const runner = new WebSocket(url.replace("http", "ws") + socketPath(slug, "workshop"), {
      headers: { Authorization: `Bearer ${adminToken}` },
    });
    await once(runner, "open");
    const say = (from: number) =>
      runner.send(JSON.stringify({ type: "log", runId: id, fence, entries: lines(from, 40) }));

    const page = await dashboard.visit(`/boards/${slug}/runs/${id}`);
    const log = page.getByRole("log", { name: "Transcript" });
    async function expectInView(text: string) {
      const isInside = async () => {
        const [box, line] = [await log.boundingBox(), await log.getByText(text).last().boundingBox()];
        return box && line && line.y + line.height > box.y && line.y + line.height <= box.y + box.height;
      };
      await eventually(isInside).toBe(true);
      expect(await log.locator("*").count()).toBeLessThan(300);
    }
    await expectInView("Line 49999.");
    // Nothing stores these lines, so the page misses those that come before its own socket is open.
    await eventually(() => {
      say(50_000);
      return log.getByText("Line 50039.").count();
    }).toBe(1);
    await expectInView("Line 50039.");

    await log.press("Home");
    await expectInView("Line 0.");
    say(50_040);
    await page.getByText("13:54:39 / 13:54:39").waitFor();
    await expectInView("Line 0.");
    await button(page, "Follow").click();
    await expectInView("Line 50079.");

    await page.getByLabel("Find in the transcript").fill("line 2500");
    await page.getByText("1 of 11").waitFor();
    await button(page, "Previous match").click();
    await expectInView("Line 25009.");
    await page.getByLabel("Find in the transcript").fill("NEEDLE");
    const paintedInView = (box: Element) =>
      [...(CSS.highlights.get("found") ?? [])]
        .filter((range) => {
          const [frame, { top }] = [box.getBoundingClientRect(), (range as Range).getBoundingClientRect()];
          return top > frame.top && top < frame.bottom;
        })
        .map(String);
    await eventually(() => log.evaluate(paintedInView)).toEqual(["needle"]);

    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
    expect((await readFile(await download.path(), "utf8")).match(/^\[1970-/gm)).toHaveLength(50_080);
    runner.close();
  });
});
