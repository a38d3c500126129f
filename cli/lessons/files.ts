import { existsSync, globSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import { describePlan, planImport, sendLessons } from "../../protocol/memory/import.ts";
import { isMemoryPath } from "../../protocol/memory/read.ts";
import { plural } from "../../protocol/words.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { say, show } from "../output.ts";
import { table } from "../table.ts";
import { findTarget, thisRepository } from "../target.ts";
import { printable } from "../terminal.ts";

const FOLDERS = ["*", "*/*", "*/*/*", ".agents/*/*", ".agents/*/*/*"];

/** A file is taken as it is. In a folder only memory is, and not the instructions beside it. */
function filesAt(path: string): string[] {
  if (!existsSync(path))
    throw new CommandFailure(`There is no ${path}. Name a memory file, or a folder that holds some.`);
  if (!statSync(path).isDirectory()) return [path];
  const found = globSync(FOLDERS, { cwd: path, exclude: (name) => basename(name) === "node_modules" })
    .filter((name) => isMemoryPath(slashed(join(basename(path), name))))
    .map((name) => join(path, name))
    .filter((file) => statSync(file).isFile());
  if (found.length === 0)
    throw new CommandFailure(`${path} holds no memory.md and no memory/ folder. Name the file to import.`);
  return found.sort();
}

const slashed = (path: string) => path.replaceAll(sep, "/");

export async function importFiles(typed: string[], flags: Place & { agent?: string; dryRun?: true }): Promise<void> {
  const paths =
    typed.length > 0 ? typed.map((path) => resolve(path)) : [join((await thisRepository()).root, ".agents")];
  const files = [...new Set(paths.flatMap(filesAt))].map((path) => ({
    path: slashed(path),
    bytes: readFileSync(path),
  }));
  const { api, slug } = await findTarget(flags);
  const agents = (await api.listMembers({ slug })).items.flatMap(({ name, kind }) => (kind === "agent" ? [name] : []));

  const plan = planImport(files, { agents, agent: flags.agent });
  const { lessons, leftOut } = plan;
  for (const { where, why } of leftOut) say(`Left out of ${relative(".", where)}: ${why}.`);
  if (leftOut.some(({ isFault }) => isFault)) process.exitCode = 1;

  if (lessons.length === 0) {
    show(
      { added: 0, known: 0, ...plan },
      'No lessons were found. A lesson is a list item, such as "- [+2] Keep money in cents".',
    );
  } else if (flags.dryRun) {
    const words = table(lessons, {
      for: ({ agent, scope = "board" }) => agent ?? `the ${scope}`,
      state: ({ state = "accepted" }) => state,
      recurred: ({ recurrences = 0 }) => recurrences,
      rule: ({ rule }) => rule,
    });
    show(plan, words);
  } else {
    const { added, known } = await sendLessons(api, slug, lessons);
    const found = `Found ${plural(lessons.length, "lesson")} (${describePlan(plan)})`;
    show({ added, known, leftOut }, `${found}: ${added} added to ${slug}, ${known} known already.`);
  }
}

export async function exportAll(flags: Place & { agent?: string }): Promise<void> {
  const { api, slug } = await findTarget(flags);
  const { markdown } = await api.exportLessons({ slug, agent: flags.agent });
  show({ markdown }, (process.stdout.isTTY ? printable(markdown) : markdown).trimEnd());
}
