import { type Command, InvalidArgumentError } from "commander";
import * as z from "zod";
import { describePage, type Verdict } from "../../runner/review/page-report.ts";
import type { Tap } from "../check-page/tap.ts";
import { examples, parseWith, wholeNumber } from "../options.ts";
import { show } from "../output.ts";
import { printable } from "../terminal.ts";

const exitCodes: Record<Verdict, number> = { pass: 0, fail: 1, unknown: 3 };

const address = parseWith(
  z.url({ protocol: /^https?$/, error: "Use an address that starts with http:// or https://" }),
);
const words = parseWith(z.string().trim().min(1, "Must not be blank"));

export function addCheckPageCommand(program: Command): void {
  // Two flags fill one list, since an `--expect` belongs to the `--tap` before it.
  const taps: Tap[] = [];
  function expectOfLastTap(typed: string) {
    const tap = taps.at(-1);
    if (!tap || tap.expect) throw new InvalidArgumentError("Put each --expect after a --tap of its own.");
    tap.expect = words(typed);
  }

  program
    .command("check-page")
    .description("look at a page in a real browser, at phone and desktop size")
    .argument("<url>", "the page", address)
    .option("--tap <text>", "tap what has this text or label; repeatable, in order", (typed) =>
      taps.push({ text: words(typed) }),
    )
    .option("--expect <text>", "what the tap before it must make appear (default: any change)", expectOfLastTap)
    .option("--screenshots <dir>", "save pictures in this folder")
    .option("--wait <seconds>", "how long the page may take over each step", wholeNumber(1, 300), 15)
    .option("--json", "print the report as JSON")
    .addHelpText(
      "after",
      `${examples(
        "signalbox check-page http://localhost:3000 --screenshots shots",
        'signalbox check-page https://shop.example.com --tap "Add to basket" --expect "1 item" --tap Basket',
      )}

Exit code: 0 pass, 1 fail, 3 unknown`,
    )
    // A mistyped flag must not read as a broken page.
    .exitOverride(({ exitCode }) => process.exit(exitCode && exitCodes.unknown))
    .action(async (url: string, flags: { screenshots?: string; wait: number }) => {
      const { checkPage } = await import("../check-page/check-page.ts");
      const { withProgress } = await import("../steps.ts");
      const plan = { url, taps, screenshotsDir: flags.screenshots, waitMs: flags.wait * 1000 };
      const report = await withProgress(`Looking at ${url}`, () => checkPage(plan));
      const pictures = report.views.flatMap(({ screenshots }) => screenshots.map((path) => `\nSaved ${path}`));
      show(report, printable([describePage(report), pictures.join("")].join("\n").trim()));
      process.exitCode = exitCodes[report.verdict];
    });
}
