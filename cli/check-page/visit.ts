/** One look at a page, at one size. */
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, Page } from "playwright-core";
import type { Finding, View } from "../../runner/review/page-report.ts";
import { blind, finding, judgeWidths, noteSmallTargets, several } from "./findings.ts";
import { measure, whyUnseen } from "./in-page/scripts.js";
import { type Tap, timeOutOnly, tryTap } from "./tap.ts";

/** A taller picture is scaled down past reading before a model sees it. */
const PICTURE_HEIGHT_PX = 2000;

export const sizes = {
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
  desktop: { viewport: { width: 1440, height: 900 }, hasTouch: false },
};
export type Size = keyof typeof sizes;

export interface Plan {
  url: string;
  taps: Tap[];
  screenshotsDir: string | undefined;
  waitMs: number;
}

/** `refused` fills with the other sites that the page tries to open. */
export async function visit(context: BrowserContext, size: Size, plan: Plan, refused: string[]): Promise<View> {
  const view: View = { size, findings: [], screenshots: [] };
  const errors: string[] = [];
  context.setDefaultTimeout(plan.waitMs);
  // It fails only when the dialog is gone, with its page.
  context.on("dialog", (dialog) => void Promise.allSettled([dialog.dismiss()]));
  context.on("weberror", (thrown) => errors.push(`Uncaught ${thrown.error()}`));
  context.on("console", (message) => {
    const { url } = message.location();
    // The browser asks for this one by itself.
    if (message.type() === "error" && !url.endsWith("/favicon.ico"))
      errors.push(`Console: ${message.text()}${url && ` (${url})`}`);
  });

  try {
    await look(await context.newPage(), size, plan, view);
    if (errors.length === 0) view.findings.push(finding("console", "pass", "No errors in the console."));
  } catch (error) {
    view.findings.push(blind(error));
  }
  const elsewhere = refused.map((url) => `It leads to another site, which was not opened: ${url}`);
  view.findings.push(...several("console", "fail", errors), ...several("other-site", "note", elsewhere));
  await context.close();
  return view;
}

async function look(page: Page, size: Size, plan: Plan, { findings, screenshots }: View): Promise<void> {
  const { url, taps, screenshotsDir, waitMs } = plan;
  const { viewport, hasTouch } = sizes[size];

  async function proveSight() {
    const why = await unlessFrozen(page.evaluate(whyUnseen, waitMs), waitMs);
    if (why) throw new Error(why);
  }
  async function photograph(name: string, fullPage: boolean) {
    if (screenshotsDir === undefined) return;
    const path = resolve(screenshotsDir, `${name}.jpg`);
    await page.screenshot({
      path,
      fullPage,
      clip: { x: 0, y: 0, width: 2 * viewport.width, height: PICTURE_HEIGHT_PX },
    });
    screenshots.push(path);
  }

  const status = (await page.goto(url))?.status() ?? 0;
  if (status >= 400) findings.push(finding("status", "fail", `The server answered ${status}.`));
  // Many pages fill themselves in after they load, and some never stop asking.
  await page.waitForLoadState("networkidle").catch(timeOutOnly);
  await proveSight();
  findings.push(finding("sight", "pass", "The page is visible and animating."));
  const layouts = [await unlessFrozen(page.evaluate(measure), waitMs)];
  await photograph(size, true);

  for (const [index, tap] of taps.entries()) {
    const outcome = await tryTap(page, tap, { hasTouch, waitMs });
    await page.waitForLoadState();
    // A tap that came to nothing on a page that had stopped says nothing of the tap.
    await proveSight();
    findings.push(outcome);
    layouts.push(await unlessFrozen(page.evaluate(measure), waitMs));
    if (outcome.result === "pass") continue;
    findings.push(...taps.slice(index + 1).map(notTried));
    break;
  }
  if (taps.length > 0) await photograph(`${size}-after-taps`, false);
  findings.push(...judgeWidths(layouts, viewport.width), ...(hasTouch ? noteSmallTargets(layouts) : []));
}

const notTried = ({ text }: Tap): Finding =>
  finding("tap", "unknown", `Tap "${text}": not tried, after the one before.`);

/** Playwright sets no limit on a script, and a page that is stuck in a loop runs none. */
async function unlessFrozen<Value>(answer: Promise<Value>, waitMs: number): Promise<Value> {
  const frozen = sleep(2 * waitMs, null, { ref: false }).then(() => Promise.reject(new Error("the page is frozen.")));
  return Promise.race([answer, frozen]);
}
