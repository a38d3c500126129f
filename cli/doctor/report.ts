import { styleText } from "node:util";
import { explain } from "../explain.ts";
import { wordStream } from "../output.ts";
import { indent, printable } from "../terminal.ts";

export const skippableChecks = ["control-plane", "push", "sandbox", "guard", "login", "worktree", "checks"] as const;

const NAME_COLUMNS = 15;
const marks = {
  ok: styleText("green", "ok  "),
  failed: styleText(["bold", "red"], "FAIL"),
  warning: styleText("yellow", "warn"),
  skipped: styleText("dim", "skip"),
  started: styleText("dim", "... "),
};

export type Report = ReturnType<typeof createReport>;

/** Prints each finding as it is made, since setup and checks can take minutes. */
export function createReport(skipped: readonly string[]) {
  const counts = { ok: 0, failed: 0, warning: 0, skipped: 0, started: 0 };
  const findings: { state: keyof typeof marks; name: string; detail: string }[] = [];

  function print(state: keyof typeof marks, name: string, detail: string): void {
    counts[state]++;
    if (state !== "started") findings.push({ state, name, detail });
    wordStream().write(
      `${marks[state]}  ${name.padEnd(NAME_COLUMNS)}${indent(printable(detail.trimEnd()), NAME_COLUMNS + 6)}\n`,
    );
  }

  /** Runs a check, given what it needs from an earlier one. What it found is undefined unless it passed. */
  async function check<Needed, Found>(
    name: string,
    needed: Needed | undefined,
    attempt: (needed: Needed) => Promise<[detail: string, found: Found]>,
  ): Promise<Found | undefined> {
    if (skipped.includes(name) || needed === undefined) {
      print(
        "skipped",
        name,
        skipped.includes(name) ? "Left out by --skip" : "Not tried: it needs a check above to pass",
      );
      return undefined;
    }
    try {
      const [detail, found] = await attempt(needed);
      print("ok", name, detail);
      return found;
    } catch (error) {
      print("failed", name, explain(error));
      return undefined;
    }
  }

  return { counts, findings, print, check };
}
