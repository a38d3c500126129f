import { join } from "node:path";
import { describe, expect } from "vitest";
import { test } from "../cli/command.ts";
import { button, card, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { addProject } from "../support/kittyclaw-data.ts";
import { writeFiles } from "../support/repository.ts";
import { inspectScreen } from "../support/screen.ts";

describe.skipIf(noBrowser)("an import in a browser", () => {
  const dashboard = useDashboard();

  test("Home names the command, and the board shows its history and its account", async ({ machine }) => {
    const page = await dashboard.visit("/");
    await page.getByText("signalbox import kittyclaw").waitFor();

    const folder = join(machine.folder, "KittyClaw");
    const committer = {
      id: "commit",
      trigger: { type: "statusChange", to: "Done" },
      actions: [{ type: "runAgent", agent: "committer" }],
    };
    await writeFiles(folder, {
      "projects/shop/.agents/automations.json": JSON.stringify({ automations: [committer] }),
    });
    addProject(
      folder,
      { Slug: "shop" },
      {
        Tickets: [{ Id: 42, Title: "Refund a part of an order", Status: "Todo", ParentId: 7 }],
        Comments: [{ TicketId: 42, Content: "Keep the shipping fee." }],
        ActivityEntries: [{ TicketId: 42, Text: "a déplacé le ticket : Backlog → Todo" }],
      },
    ).close();
    const imported = await machine.signalbox(["import", "kittyclaw", folder, "--data", dashboard.plane.dataFolder]);
    expect(imported.exitCode, imported.all).toBe(0);

    await page.goto("/boards/shop/settings/import");
    await eventually(() => page.locator('[data-term="Last delivery"]').innerText()).toContain("tickets: 1");
    await page.getByRole("region", { name: "Not carried over" }).getByText("#42 was under #7").waitFor();
    await dashboard.plane.api.failImport({ slug: "shop", error: "The day's rows are used up" });
    await eventually(() => page.locator('[data-term="Last error"]').innerText()).toContain("used up");
    for (const { viewport } of [phone, desktop]) {
      await page.setViewportSize({ ...viewport, height: 1400 });
      await inspectScreen(page, `import-${viewport.width}`);
    }

    await page.goto("/boards/shop");
    await button(page, "Resume").waitFor();
    await card(page, "Todo", "Refund a part of an order").click();
    await eventually(() => page.getByRole("region", { name: "Activity" }).innerText()).toMatch(
      /Backlog → Todo.*shipping fee/s,
    );
  });
});
