/** `push` and `pull` overwrite only what the other side has already seen, unless they are forced. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { stripComments } from "jsonc-parser";
import type { Action } from "../../protocol/actions.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { say, show } from "../output.ts";
import { findTarget, requireAdmin, type Target } from "../target.ts";
import { printable } from "../terminal.ts";
import { describeSize, differences, remarks } from "./describe.ts";
import {
  type AutomationSet,
  checkFile,
  format,
  isMistake,
  locate,
  nameMistakesIn,
  readText,
  saveFile,
  shown,
} from "./file.ts";
import { changesSinceSync, keepCopy, recordSync } from "./sync.ts";

interface Flags extends Place {
  force?: boolean;
}

/** The set that a board starts with, which is nobody's work. */
const FIRST_REVISION = 1;

async function locateExisting(typed: string | undefined): Promise<string> {
  const path = await locate(typed);
  if (existsSync(path)) return path;
  const pull = commandLine("automations", "pull");
  throw new CommandFailure(`${shown(path)} does not exist. Name another file, or start one with \`${pull}\`.`);
}

export async function check(file: string | undefined, flags: Flags): Promise<void> {
  const path = await locateExisting(file);
  const target = await findTarget(flags);
  const { api, slug, role } = target;
  const checked = await checkFile(target, path).catch(nameMistakesIn(path));
  show(checked);

  // Against the set that others are shown, each hidden value would count as a change.
  const changes = role === "admin" ? differences(await api.getAutomations({ slug }), checked) : [];
  say(
    `${shown(path)} is valid for the board ${slug}: ${describeSize(checked)}.`,
    ...(changes.length > 0 ? ["A push would:", ...changes] : []),
    ...remarks(checked, "A push would create"),
  );
}

export async function push(file: string | undefined, flags: Flags): Promise<void> {
  const path = await locateExisting(file);
  const target = await findTarget(flags);
  const { api, slug } = target;
  requireAdmin(target, "Only an admin may change automations");
  const checked = await checkFile(target, path).catch(nameMistakesIn(path));
  const current = await api.getAutomations({ slug });
  const changes = differences(current, checked);

  const since = changesSinceSync(target, path, current);
  const isUnseen = current.revision !== FIRST_REVISION && (since?.onBoard ?? true);
  if (isUnseen && changes.length > 0 && !flags.force) {
    const when = since ? "since this file's last push or pull" : "and this file was never pulled from it";
    throw new CommandFailure(
      [
        `The automations of ${slug} have been changed ${when}. Nothing was saved. The push would:`,
        ...changes,
        `See the board's with \`${commandLine("automations", "pull", "-")}\`. To replace them, add --force.`,
      ].join("\n"),
    );
  }

  const saved = await saveFile(target, path, current.revision).catch(nameMistakesIn(path));
  recordSync(target, path, saved);
  show(saved);
  say(`Saved ${describeSize(saved)} on the board ${slug}.`, ...changes, ...remarks(saved, "Created"));
}

export async function pull(file: string | undefined, flags: Flags): Promise<void> {
  const target = await findTarget(flags);
  const current = await target.api.getAutomations({ slug: target.slug });
  const hidden = "Only an admin is shown the addresses, headers and variables in automations";
  if (file === "-") {
    if (target.role !== "admin") console.error(`${hidden}, so do not push this.`);
    return show(JSON.parse(format(current)), printable(format(current).trimEnd()));
  }
  requireAdmin(target, `${hidden}, so nothing was written (\`pull -\` prints the rest). A file takes an admin`);

  const path = await locate(file);
  if (existsSync(path) && (await saysTheSame(target, path, current))) {
    recordSync(target, path, current);
    show({ path, written: false });
    return say(`${shown(path)} already says the same as the board ${target.slug}.`);
  }
  const copy = existsSync(path) ? makeWay(target, path, current, flags) : undefined;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, format(current));
  recordSync(target, path, current);

  show({ path, written: true, copy });
  say(`Wrote ${describeSize(current)} of the board ${target.slug} to ${shown(path)}.`);
  if (copy) say(`What it held is kept in ${copy}.`);
  if (current.automations.some(({ actions }) => actions.some(mayHoldSecret))) {
    say("It holds addresses, headers or variables. Look for secrets in them before you commit it.");
  }
}

const saysTheSame = (target: Target, path: string, set: AutomationSet) =>
  checkFile(target, path).then(
    (checked) => differences(checked, set).length === 0,
    (error: unknown) => (isMistake(error) ? false : Promise.reject(error)),
  );

/** Even a file that was pushed holds more than the board does, such as unknown keys. So a person's file is copied first. */
function makeWay(target: Target, path: string, set: AutomationSet, { force }: Flags): string | undefined {
  const since = changesSinceSync(target, path, set);
  if (since?.isAsPulled) return undefined;
  const text = readText(path);
  const loss = (since?.inFile ?? true) ? "edits that were not pushed" : stripComments(text, " ") !== text && "comments";
  if (loss && !force) {
    throw new CommandFailure(
      `${shown(path)} has ${loss}, so it was left as it is. Pull into another file and merge them, or add --force.`,
    );
  }
  return keepCopy(path);
}

const mayHoldSecret = (action: Action) =>
  action.type === "httpRequest" || ("env" in action && Object.keys(action.env).length > 0);
