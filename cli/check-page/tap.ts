import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import type { Finding } from "../../runner/review/page-report.ts";
import { finding } from "./findings.ts";

const POLL_MS = 100;

export interface Tap {
  text: string;
  expect?: string;
}

interface Hand {
  hasTouch: boolean;
  waitMs: number;
}

/** Taps as a person would, where the element is on the screen, and says what came of it. */
export async function tryTap(page: Page, { text, expect }: Tap, { hasTouch, waitMs }: Hand): Promise<Finding> {
  const outcome = (result: Finding["result"], what: string) => finding("tap", result, `Tap "${text}": ${what}`);
  const target = await findTarget(page, text);
  if (!target) return outcome("fail", "nothing visible has that text or label.");

  const expected = expect === undefined ? null : visible(page.getByText(expect));
  if (await expected?.isVisible())
    return outcome("unknown", `"${expect}" was there before, so it would prove nothing.`);
  const before = await stateOf(page);
  let opened: string | undefined;
  page.once("popup", (popup) => {
    opened = `it opened ${popup.url()} in a new tab.`;
  });
  page.once("dialog", (dialog) => {
    opened = `it opened a dialog, which was dismissed: ${dialog.message()}`;
  });
  const whatChanged = async () => opened ?? describeChange(before, await stateOf(page));

  const obstacle = await (hasTouch ? target.tap() : target.click()).then(() => null, timeOutOnly);
  if (obstacle) return outcome("fail", `it cannot be tapped: ${whyStuck(obstacle)}.`);

  if (expected) {
    if (await appears(expected)) return outcome("pass", `"${expect}" appeared.`);
    const instead = (await whatChanged()) ?? "nothing changed.";
    return outcome("fail", `"${expect}" did not appear; ${instead}`);
  }
  for (const deadline = performance.now() + waitMs; performance.now() < deadline; await sleep(POLL_MS)) {
    const change = await whatChanged();
    if (change) return outcome("pass", change);
  }
  return outcome("fail", "nothing changed.");
}

const visible = (locator: Locator) => locator.filter({ visible: true }).first();

const appears = async (locator: Locator) => !(await locator.waitFor().catch(timeOutOnly));

/** A control before mere text, and the whole name before a part of one. */
async function findTarget(page: Page, name: string): Promise<Locator | null> {
  const controls = (exact: boolean) =>
    page
      .getByRole("button", { name, exact })
      .or(page.getByRole("link", { name, exact }))
      .or(page.getByLabel(name, { exact }));
  const texts = (exact: boolean) => page.getByText(name, { exact });
  if (!(await appears(visible(controls(false).or(texts(false)))))) return null;
  for (const candidate of [controls(true), texts(true), controls(false), texts(false)].map(visible)) {
    if (await candidate.isVisible()) return candidate;
  }
  return null;
}

/** Any other error is the browser's, and says nothing about the page. */
export function timeOutOnly(error: unknown): Error {
  if (error instanceof Error && error.name === "TimeoutError") return error;
  throw error;
}

const whyStuck = ({ message }: Error) =>
  message.match(/<.*intercepts pointer events|element is (not \w+|outside of the viewport)/g)?.at(-1) ??
  "it did not answer in time";

/** What a screen reader would be told, which leaves out the hover and focus that any tap causes. */
async function stateOf(page: Page) {
  const outline = await page.locator("body").ariaSnapshot();
  return { url: page.url(), lines: outline.split("\n").map((line) => line.replace(/^\s*- /, "")) };
}

type State = Awaited<ReturnType<typeof stateOf>>;

function describeChange(before: State, after: State): string | null {
  if (after.url !== before.url) return `it went to ${after.url}`;
  const onlyIn = (one: State, other: State) => one.lines.filter((line) => !other.lines.includes(line)).join("; ");
  const [added, removed] = [onlyIn(after, before), onlyIn(before, after)];
  if (added) return `the page now has ${added}`;
  return removed ? `the page no longer has ${removed}` : null;
}
