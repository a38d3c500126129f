/** The one place that loads playwright-core. Whatever keeps the browser from seeing ends as unknown, never as a pass. */
import { type Browser, chromium } from "playwright-core";
import { type PageReport, type View, verdictOn } from "../../runner/review/page-report.ts";
import { findChromium } from "./chromium.ts";
import { blind } from "./findings.ts";
import { type Plan, type Size, sizes, visit } from "./visit.ts";

export async function checkPage(plan: Plan): Promise<PageReport> {
  const views = await visitAll(plan).catch((error: unknown) =>
    Object.keys(sizes).map((size) => ({ size, findings: [blind(error)], screenshots: [] })),
  );
  return { url: plan.url, verdict: verdictOn(views), views };
}

async function visitAll(plan: Plan): Promise<View[]> {
  const executablePath = findChromium();
  if (!executablePath) {
    throw new Error(
      "No Chromium was found. Put `chromium` on PATH (Debian: apt install chromium), or set CHROMIUM_PATH.",
    );
  }
  // Chromium refuses to start its sandbox as root.
  const browser = await chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu"],
  });
  try {
    const refused = await confine(browser, new URL(plan.url).origin);
    const views: View[] = [];
    for (const size of Object.keys(sizes) as Size[]) {
      refused.length = 0;
      views.push(await visit(await browser.newContext(sizes[size]), size, plan, refused));
    }
    return views;
  } finally {
    await browser.close();
  }
}

/**
 * Lets no window or frame open another site, so that a sign-in page is not passed for the page that was asked for, and a
 * page cannot show what only this machine can reach. Playwright's own routing does not see redirects.
 */
async function confine(browser: Browser, origin: string): Promise<string[]> {
  const refused: string[] = [];
  const session = await browser.newBrowserCDPSession();
  session.on("Fetch.requestPaused", ({ requestId, request: { url } }) => {
    const isOwn = URL.parse(url)?.origin === origin;
    if (!isOwn) refused.push(url);
    const answer = isOwn
      ? session.send("Fetch.continueRequest", { requestId })
      : session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    // It fails only when the request is gone, with its page.
    void Promise.allSettled([answer]);
  });
  await session.send("Fetch.enable", { patterns: [{ resourceType: "Document" }] });
  return refused;
}
