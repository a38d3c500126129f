import { type BrowserContext, chromium } from "playwright-core";
import { findChromium } from "../../cli/check-page/chromium.ts";
import { findHeadlessShell } from "../../scripts/peers.ts";
import { fillBigBoard } from "../e2e/big-board.ts";
import { transcript } from "../e2e/busy-board.ts";
import type { ControlPlane } from "../support/control-plane.ts";
import { type Figure, interleave, percentile, rounded } from "./figure.ts";
import { ticket } from "./side.ts";

const GLIDE = { frames: 240, stepPx: 40 };
const FIRST_SHOWN_MS = 2000;
/** Two refreshes at 60 Hz. */
const FRAME_MS = 34;

interface Screen {
  path: string;
  /** Selectors of what scrolls, and of the things in it. */
  list: string;
  item: string;
  /** How far down the timed scrolling starts. */
  depthPx: number;
}

async function board(plane: ControlPlane, tickets: number, depthPx: number): Promise<Screen> {
  const path = `/boards/${await fillBigBoard(plane, tickets)}`;
  return { path, list: "[data-status=Todo] .cards", item: ".card", depthPx };
}

/** A finished run that says, reads, edits and tests over and over. */
async function run({ api }: ControlPlane, lines: number): Promise<Screen> {
  const { slug } = await api.createBoard({ name: `Run of ${lines}` });
  await api.createTicket({ slug, ...ticket, status: "Todo" });
  const { id, fence } = await api.claim({ slug, runner: "bench" });
  const turn = transcript();
  const log = Array.from({ length: lines }, (_, seq) => {
    const { toolUseId, ...entry } = turn[seq % turn.length];
    return { ...entry, seq, toolUseId: toolUseId && toolUseId + Math.floor(seq / turn.length) };
  });
  for (let from = 0; from < lines; from += 5000) {
    await api.renewRun({ slug, id, fence, log: log.slice(from, from + 5000) });
  }
  await api.completeRun({ slug, id, fence, outcome: "succeeded" });
  return { path: `/boards/${slug}/runs/${id}`, list: "[role=log]", item: ".step", depthPx: 0 };
}

/** Runs in the page, at every frame until it is true, since a column is read a page at a time. */
function hasReached({ list, depthPx }: Pick<Screen, "list" | "depthPx">): boolean {
  const box = document.querySelector(list);
  box.scrollTop = depthPx;
  return box.scrollTop >= depthPx;
}

/** Runs in the page. It turns round at either end, so that a short list moves as far as a long one. */
async function glide(list: Element, { frames, stepPx }: typeof GLIDE): Promise<number[]> {
  const nextFrame = () => new Promise<number>(requestAnimationFrame);
  const times = [await nextFrame()];
  for (let step = stepPx; times.length <= frames; times.push(await nextFrame())) {
    const to = list.scrollTop + step;
    if (to < 0 || to > list.scrollHeight - list.clientHeight) step = -step;
    list.scrollTop += step;
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

async function visit(context: BrowserContext, { path, list, item, depthPx }: Screen) {
  await using page = await context.newPage();
  const devTools = await context.newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  async function workedMs() {
    const { metrics } = await devTools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  }

  await page.goto(path, { waitUntil: "commit" });
  const shown = await page.waitForFunction(
    (first) => document.querySelector(first) && performance.now(),
    `${list} ${item}`,
  );
  await page.waitForFunction(hasReached, { list, depthPx });
  const before = await workedMs();
  const framesMs = await page.locator(list).evaluate(glide, GLIDE);
  return { firstMs: await shown.jsonValue(), framesMs, workMs: ((await workedMs()) - before) / GLIDE.frames };
}

function summarise(visits: Awaited<ReturnType<typeof visit>>[]) {
  const median = (key: "firstMs" | "workMs") =>
    percentile(
      visits.map((each) => each[key]),
      0.5,
    );
  const frames = visits.flatMap(({ framesMs }) => framesMs);
  return {
    "first shown, ms": Math.round(median("firstMs")),
    "frame p50, ms": Math.round(percentile(frames, 0.5)),
    "frame p95, ms": Math.round(percentile(frames, 0.95)),
    "slowest frame, ms": Math.round(Math.max(...frames)),
    "CPU a frame, ms": rounded(median("workMs")),
  };
}

export const dashboard: Figure = {
  target:
    "2,000 open tickets, or a transcript of 50,000 lines, show within 2 s, and 95% of scrolled frames take at most 34 ms",

  async measure(plane) {
    const screens = {
      // A column holds all that it has read, so it is at its heaviest near its end.
      "2,000 tickets": await board(plane, 2000, 70_000),
      "floor: 60 tickets": await board(plane, 60, 0),
      "50,000 lines": await run(plane, 50_000),
      "floor: 100 lines": await run(plane, 100),
    };
    const executablePath = findHeadlessShell() ?? findChromium();
    await using browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    const context = await browser.newContext({ baseURL: plane.url, viewport: { width: 1440, height: 900 } });
    const signIn = await context.newPage();
    await signIn.goto((await plane.api.createSignInLink({})).url);
    await signIn.waitForURL("/");
    await signIn.close();

    const samplers = Object.entries(screens).map(([name, screen]) => [name, () => visit(context, screen)]);
    const visits = await interleave({ warmUp: 1, rounds: 5 }, Object.fromEntries(samplers));
    const rows = Object.fromEntries(Object.entries(visits).map(([name, each]) => [name, summarise(each)]));
    const holds = ["2,000 tickets", "50,000 lines"].every(
      (name) => rows[name]["first shown, ms"] <= FIRST_SHOWN_MS && rows[name]["frame p95, ms"] <= FRAME_MS,
    );
    return { rows, holds };
  },
};
