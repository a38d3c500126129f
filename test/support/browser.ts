import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findChromium } from "../../cli/check-page/chromium.ts";
import type { PersonRole } from "../../protocol/actors.ts";
import { findHeadlessShell } from "../../scripts/peers.ts";
import { type ControlPlane, startControlPlane } from "./control-plane.ts";

const chromiumPath = findChromium();

/** `npm test` warns loudly when this skips the browser tests, and in CI refuses to start. */
export const noBrowser = chromiumPath === undefined;

export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const desktop = { viewport: { width: 1440, height: 900 } };

const PATIENCE_MS = 60_000;
export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: PATIENCE_MS });

/** One control plane and one Chromium for the enclosing suite. Each test makes a board and a visit of its own. */
export function useDashboard({ wholeBrowser = false } = {}) {
  let plane: ControlPlane;
  let browser: Browser;
  let boards = 0;

  beforeAll(async () => {
    const executablePath = (!wholeBrowser && findHeadlessShell()) || chromiumPath;
    const args = ["--disable-gpu", "--disable-quic"];
    [plane, browser] = await Promise.all([startControlPlane(), chromium.launch({ executablePath, args })]);
  });
  afterAll(() => Promise.all([browser?.close(), plane?.stop()]));

  /** A fresh browser. The test fails if its page throws, breaks the security policy or asks another origin. */
  async function newPage(options: BrowserContextOptions = {}): Promise<Page> {
    const context = await browser.newContext({ ...desktop, baseURL: plane.url, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(plane.url) || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return page;
  }

  return {
    get plane() {
      return plane;
    },
    newPage,
    newBoard: async () => (await plane.api.createBoard({ name: `Shop ${++boards}` })).slug,
    /** Signs in by link, as the owner or else as a new person named after the role, and opens `path`. */
    async visit(path: string, { role, ...options }: BrowserContextOptions & { role?: PersonRole } = {}) {
      if (role) await plane.api.createPerson({ name: role, role });
      const page = await newPage(options);
      await page.goto((await plane.api.createSignInLink({ person: role })).url);
      await page.waitForURL("/");
      if (path !== "/") await page.goto(path);
      return page;
    },
  };
}

export const column = (page: Page, name: string) => page.getByRole("grid", { name, exact: true });
export const card = (page: Page, status: string, title: string) =>
  column(page, status).getByRole("row", { name: title });
export const button = (within: Pick<Page, "getByRole">, name: string) =>
  within.getByRole("button", { name, exact: true });
