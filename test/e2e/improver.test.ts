import { describe, expect, test } from "vitest";
import { button, desktop, eventually, noBrowser, phone, useDashboard } from "../support/browser.ts";
import { denyTwice } from "../support/denials.ts";
import { inspectScreen } from "../support/screen.ts";

describe.skipIf(noBrowser)("the improver", { timeout: 400_000 }, () => {
  const dashboard = useDashboard();

  test("an admin grants a suggestion in one tap, and runs the improver on what it shows", async () => {
    const slug = await dashboard.newBoard();
    await denyTwice(dashboard.plane, slug);
    const members = `/boards/${slug}/settings/members`;
    const viewer = await dashboard.visit(members, { role: "viewer" });
    await viewer.getByText("Bash(npm test *)").waitFor();
    expect(await viewer.getByRole("button", { name: /Grant|Dismiss/ }).count()).toBe(0);

    const page = await dashboard.visit(members);
    async function inspect(name: string, subject: ReturnType<typeof page.locator>) {
      for (const [{ viewport }, colorScheme] of [
        [phone, "dark"],
        [desktop, "light"],
      ] as const) {
        await page.setViewportSize(viewport);
        await page.emulateMedia({ colorScheme });
        await subject.scrollIntoViewIfNeeded();
        await inspectScreen(page, `${name}-${viewport.width}`);
      }
    }
    const suggestions = page.getByRole("list", { name: "Permissions suggested for programmer" });
    await suggestions.getByRole("listitem").filter({ hasText: "npm test" }).getByText("2 times in 2 runs").click();
    await suggestions.getByText("npm test -- checkout").waitFor();
    await inspect("suggestions", suggestions);
    await button(page, "Grant Bash(npm test *) to programmer").click();
    await button(page, "Dismiss WebFetch(domain:docs.example.com) for programmer").click();
    await eventually(() => viewer.getByText("Suggested permission").count()).toBe(0);
    await button(page, "Edit programmer").click();
    expect(await page.getByLabel("Allowed tools").inputValue()).toBe("Read\nBash(git status)\nBash(npm test *)");

    await page.goto(`/boards/${slug}/automations/edit?id=improve`);
    const turn = page.getByRole("region", { name: "The improver's next turn" });
    await turn.getByText("It would be given 3 findings").waitFor();
    await turn.getByText("Denials (2)").click();
    await inspect("improver-turn", turn);
    await button(page, "Run now").click();
    await button(page, "Run without a ticket").click();
    await turn.getByText(/Its last turn, job \d+, has not ended/).waitFor();
  });
});
