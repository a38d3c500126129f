// `npm run screenshots`: the README's pictures, of the built product holding made-up work.
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { findChromium } from "../../cli/check-page/chromium.ts";
import { fail } from "../../cli/launcher.js";
import { type LocalControlPlane, serveLocally } from "../../cli/serve/control-plane.ts";
import manifest from "../../package.json" with { type: "json" };
import { type Client, createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import { DAY, HOUR } from "../../protocol/time.ts";
import { root } from "../../scripts/tools.ts";
import { makeTempDir } from "../support/repository.ts";
import { type SampleSite, startSampleSite } from "../support/sample-site.ts";
import { liveThroughMonth, pace } from "./month.ts";
import { servePast } from "./past.ts";
import { liveThroughToday } from "./today.ts";

const FOLDER = join(root, "docs/screenshots");

type Picture = BrowserContextOptions & { path: string; shows: string };

const desktop = { viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 };
const phone = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

const pictures = (ticket: string): Record<string, Picture> => ({
  home: { ...desktop, path: "/", shows: "Everything is all right" },
  board: { ...desktop, path: "/boards/storefront", shows: "Gift cards", colorScheme: "dark" },
  change: { ...desktop, path: ticket, shows: "npm test" },
  insight: { ...desktop, path: "/insight", shows: "Orders today" },
  "phone-home": { ...phone, path: "/", shows: "Everything is all right", colorScheme: "dark" },
  "phone-change": { ...phone, path: ticket, shows: "npm test" },
});

export async function main(): Promise<void> {
  const executablePath = findChromium() ?? fail("Found no Chromium. Put it on your PATH, or set CHROMIUM_PATH.");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-lcd-text"] });
  const [scratch, site] = await Promise.all([makeTempDir(), startSampleSite()]);
  const dataFolder = join(scratch, "data");
  let plane: LocalControlPlane | undefined;
  try {
    console.log("Playing a month of work on twenty boards");
    const ticketId = await fill(scratch, dataFolder, site);
    plane = await serveLocally({ dataFolder, port: 0 });
    const api = createClient(routes, { url: plane.url, token: plane.adminToken });
    await photograph(api, browser, pictures(`/boards/storefront/tickets/${ticketId}`));
  } finally {
    await Promise.all([browser.close(), plane?.stop(), site.close()]);
    await rm(scratch, { recursive: true, force: true });
  }
}

async function fill(scratch: string, dataFolder: string, site: SampleSite): Promise<number> {
  const nowMs = Date.now();
  const startMs = nowMs - pace.length * DAY - 6 * HOUR;
  const past = await servePast(join(scratch, "dist"), dataFolder, startMs);
  try {
    await liveThroughMonth(past, startMs);
    return await liveThroughToday(past, site, nowMs);
  } finally {
    await past.stop();
  }
}

async function bringRunnersOnline(api: Client): Promise<void> {
  const details = {
    version: manifest.version,
    platform: "linux-x64",
    claudeVersion: "2.1.358",
    slots: 2,
    sandbox: { on: true, detail: "" },
  };
  for (const { slug } of (await api.listBoards({})).items) {
    await api.checkIn({ slug, name: "workshop", repository: `github.com/owner/${slug}`, details });
  }
}

/** On a busy machine a board can answer too late, which the screen rightly says, and the picture should not. */
async function open(page: Page, path: string, shows: string): Promise<void> {
  for (let tries = 0; tries < 5; tries++) {
    await page.goto(path, { waitUntil: "networkidle" });
    await page.locator(".loading").first().waitFor({ state: "detached" });
    const words = await page.locator("body").innerText();
    if (words.includes(shows) && !/did not answer|no answer from/i.test(words)) return;
  }
  throw new Error(`${path} should show "${shows}", and shows:\n${await page.locator("body").innerText()}`);
}

async function photograph(api: Client, browser: Browser, wanted: Record<string, Picture>): Promise<void> {
  await mkdir(FOLDER, { recursive: true });
  for (const [name, { path, shows, ...options }] of Object.entries(wanted)) {
    await bringRunnersOnline(api);
    const { url } = await api.createSignInLink({});
    const page = await browser.newPage({ ...options, baseURL: url, reducedMotion: "reduce", locale: "en-US" });
    page.setDefaultTimeout(120_000);
    await page.goto(url);
    await page.waitForURL("/");
    await open(page, path, shows);

    // Playwright's own method cannot write WebP, which is a third of the size.
    const devTools = await page.context().newCDPSession(page);
    const clip = { x: 0, y: 0, width: 0, height: 0, ...options.viewport, scale: options.deviceScaleFactor ?? 1 };
    const { data } = await devTools.send("Page.captureScreenshot", { format: "webp", quality: 85, clip });
    await writeFile(join(FOLDER, `${name}.webp`), data, "base64");
    await page.close();
    console.log(`Saved docs/screenshots/${name}.webp`);
  }
}
