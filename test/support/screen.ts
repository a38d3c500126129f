import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { eventually } from "./browser.ts";

/** The screen as it stands fits its width and has no serious axe finding. With SCREENSHOTS, its picture is saved. */
export async function inspectScreen(page: Page, name: string): Promise<void> {
  await eventually(() => page.locator(".loading").count()).toBe(0);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });

  const width = page.viewportSize()?.width ?? 0;
  const overflowing = await page
    .locator("html, .screen, .scrim, .ticket, .diff-files")
    .evaluateAll((boxes, most) => boxes.filter((box) => box.scrollWidth > most).map((box) => box.className), width);
  expect.soft(overflowing, `sideways scroll on ${name}`).toEqual([]);

  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"], preload: false });
  const serious = (await axe.analyze()).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(serious, `axe on ${name}`).toEqual([]);
}
