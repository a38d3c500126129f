import { posix } from "node:path";
import { Failure } from "../failure.ts";
import { type Base, type Clone, listFiles, readText } from "../git/clone.ts";
import { builtInFiles, builtInSkill, PREAMBLE_PATH, skillPath } from "./built-in.ts";
import { type MatchLessons, withoutLessons } from "./memory.ts";

const MAX_FILES = 100;

export interface Instruction {
  path: string;
  text: string;
}

/** The preamble, the agent's SKILL.md and memory, and the repository's CLAUDE.md, all from the default branch. */
export async function readInstructions(
  clone: Clone,
  base: Base,
  agent: string,
  match: MatchLessons,
): Promise<Instruction[]> {
  const files = await listFiles(clone, base, ".agents");
  const spelled = (path: string) => files.find((file) => file.toLowerCase() === path.toLowerCase()) ?? path;
  const memories = files.filter(
    (file) => file.toLowerCase().startsWith(`.agents/${agent}/memory/`) && /\.md$/i.test(file),
  );
  const own = [PREAMBLE_PATH, skillPath(agent)].map(spelled);
  const standIns = { ...builtInFiles, [skillPath(agent)]: builtInSkill(agent) };

  async function read(paths: string[]): Promise<Instruction[]> {
    const found = paths.slice(0, MAX_FILES).map(async (path) => {
      const text = (await readText(clone, base, path)) ?? standIns[path];
      if (text?.includes("\0") && /\.md$/i.test(path)) {
        throw new Failure("bad-config", `${path} is not text in UTF-8. Save it as that.`);
      }
      return text?.trim() ? [{ path, text: text.replaceAll("\r\n", "\n").trim() }] : [];
    });
    return (await Promise.all(found)).flat();
  }

  // The flags that keep a repository's Claude settings out also keep the CLI from loading these.
  const project = await read(["CLAUDE.md", ".claude/CLAUDE.md"]);
  const imported = project.length > 0 ? project.flatMap(importsOf) : ["AGENTS.md"];
  const memory = await withoutLessons(await read([spelled(`.agents/${agent}/memory.md`), ...memories]), match);
  return [...(await read(own)), ...memory, ...project, ...(await read([...new Set(imported)]))];
}

/** CLAUDE.md's `@path` imports, as far as they stay inside the repository. */
function importsOf({ path, text }: Instruction): string[] {
  return [...text.matchAll(/(?<=^|\s)@([\w.][\w./-]*\w)/g)]
    .map(([, target = ""]) => posix.join(posix.dirname(path), target))
    .filter((target) => !target.startsWith(".."));
}
