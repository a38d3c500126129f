import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { afterAll, describe, expect } from "vitest";
import { findChromium } from "../../cli/check-page/chromium.ts";
import { PageReport } from "../../runner/review/page-report.ts";
import { startFaultySite } from "../support/faulty-site.ts";
import { type Machine, test } from "./command.ts";

const CHROMIUM_PATH = findChromium();
const site = await startFaultySite();
afterAll(site.close);

async function check(machine: Machine, path: string, ...flags: string[]) {
  const args = ["check-page", site.url + path, "--json", ...flags];
  const { stdout, exitCode } = await machine.signalbox(args, { env: { CHROMIUM_PATH } });
  const { verdict, views } = PageReport.parse(JSON.parse(stdout));
  const [phone, desktop] = views.map(({ findings }) => findings.map(({ result, message }) => `${result}: ${message}`));
  return { exitCode, verdict, phone, desktop, screenshots: views.flatMap(({ screenshots }) => screenshots) };
}

const saw = "pass: The page is visible and animating.";
const addToBasket = ["--tap", "Add to basket", "--expect", "1 item"];
const briefly = ["--wait", "5"];

describe.skipIf(!CHROMIUM_PATH)("in Chromium", () => {
  test("a sound page passes, with what came of each tap and its pictures", async ({ machine }) => {
    const found = await check(
      machine,
      "/moved",
      ...addToBasket,
      "--tap",
      "help",
      "--tap",
      "Ask us",
      "--screenshots",
      "new/folder",
    );
    const passes = [
      saw,
      'pass: Tap "Add to basket": "1 item" appeared.',
      `pass: Tap "help": it went to ${site.url}/help`,
      'pass: Tap "Ask us": it opened a dialog, which was dismissed: Soon',
      "pass: Nothing overflows sideways.",
      "pass: No errors in the console.",
    ];
    expect(found).toMatchObject({ exitCode: 0, verdict: "pass", phone: passes, desktop: passes });
    const names = found.screenshots.map((path) => basename(path, ".jpg"));
    expect(names).toEqual(["phone", "phone-after-taps", "desktop", "desktop-after-taps"]);
    for (const path of found.screenshots) expect((await readFile(path)).toString("hex", 0, 2)).toBe("ffd8");
  });

  test("each fault is named, at the size that has it", async ({ machine }) => {
    const found = await check(machine, "/faulty", ...addToBasket, "--tap", "Close", ...briefly);
    const errors = [
      `fail: Console: No prices (${site.url}/faulty)`,
      "fail: Uncaught ReferenceError: startShop is not defined",
    ];
    expect(found).toMatchObject({ exitCode: 1, verdict: "fail" });
    expect(found.phone).toEqual([
      saw,
      'fail: Tap "Add to basket": it cannot be tapped: <div id="veil"></div> intercepts pointer events.',
      'unknown: Tap "Close": not tried, after the one before.',
      'fail: The page is 608 px wide on a screen of 390: <p#banner> "Sale" sticks out',
      'note: <button> "Close" is 12 by 12 px, and a finger needs 24.',
      ...errors,
    ]);
    expect(found.desktop).toEqual([
      saw,
      'pass: Tap "Add to basket": "1 item" appeared.',
      'fail: Tap "Close": nothing changed.',
      "pass: Nothing overflows sideways.",
      ...errors,
    ]);
  });

  test("a browser check that cannot see says so", async ({ machine }) => {
    expect(await check(machine, "/unseen", ...addToBasket, ...briefly)).toMatchObject({
      ...{ exitCode: 3, verdict: "unknown" },
      phone: ["unknown: Cannot see: the page is hidden."],
      desktop: ["unknown: Cannot see: the page draws no frames, so nothing on it can move."],
    });

    const away = await check(machine, "/away");
    expect(away).toMatchObject({ exitCode: 3, verdict: "unknown" });
    expect(away.phone).toContain(`note: It leads to another site, which was not opened: ${site.otherUrl}/`);
    expect(site.strayed).toEqual([]);
  });
});

test("without Chromium, or with a mistyped command, the answer is unknown and says why", async ({ machine }) => {
  const missing = await machine.signalbox(["check-page", site.url], { env: { CHROMIUM_PATH: "/no/chromium" } });
  expect(missing).toMatchObject({ exitCode: 3, stdout: expect.stringMatching(/^unknown: .*\/no\/chromium/s) });
  const mistyped = await machine.signalbox(["check-page", site.url, "--expect", "1 item"]);
  expect(mistyped).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("after a --tap") });
});
