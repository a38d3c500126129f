/** The programs that some tests run against, and that npm cannot install. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { findChromium } from "../cli/check-page/chromium.ts";

function findProgram(names: string[]): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The same engine without the browser around it. It starts several times faster, and cannot show a notification. */
export const findHeadlessShell = () => findProgram(["chromium-headless-shell"]);

export const findAlertmanager = () =>
  findProgram(["amtool"]) && findProgram(["prometheus-alertmanager", "alertmanager"]);

export const findNtfy = () => findProgram(["ntfy"]);

export const findSystemdAnalyze = () => findProgram(["systemd-analyze"]);

/** Its standard library reads property lists. */
export const findPython = () => ["/usr/bin/python3"].find(existsSync);

export function skippedTests(): string[] {
  return [
    !findChromium() &&
      "THE BROWSER TESTS WERE SKIPPED: no Chromium was found. Put `chromium` on PATH (Debian: chromium), or set CHROMIUM_PATH.",
    !findAlertmanager() &&
      "THE ALERTMANAGER TESTS WERE SKIPPED: put it and `amtool` on PATH (Debian: prometheus-alertmanager).",
    !findNtfy() && "THE NTFY TESTS WERE SKIPPED: put `ntfy` on PATH (conda-forge: ntfy).",
    !findSystemdAnalyze() && "THE CHECK OF UNIT FILES WAS SKIPPED: put `systemd-analyze` on PATH (Debian: systemd).",
    !findPython() && "THE LAUNCHD TESTS WERE SKIPPED: they need /usr/bin/python3 (Debian: python3).",
  ].filter((line) => line !== false);
}
