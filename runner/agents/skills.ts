import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { type Base, type Clone, listFiles } from "../git/clone.ts";
import { git } from "../git/git.ts";
import { claudeConfigDir } from "../host/environment.ts";

export const SKILL_PLUGIN = "signalbox";

/**
 * Gathers the skills that a profile names into a plugin at `dir`. With settings sources off, a plugin is the one way
 * left to give the CLI a skill, and it gives only these.
 */
export async function gatherSkills(clone: Clone, base: Base, names: string[], dir: string): Promise<void> {
  await mkdir(join(dir, ".claude-plugin"), { recursive: true });
  await writeFile(join(dir, ".claude-plugin/plugin.json"), JSON.stringify({ name: SKILL_PLUGIN }));

  for (const name of names) {
    const target = join(dir, "skills", name);
    const shared = `.claude/skills/${name}`;
    const personal = join(claudeConfigDir(clone.env), "skills", name);
    if ((await listFiles(clone, base, `${shared}/SKILL.md`)).length > 0) {
      await mkdir(target, { recursive: true });
      const env = { ...clone.env, GIT_WORK_TREE: target, GIT_INDEX_FILE: join(dir, `${name}.index`) };
      await git({ ...clone, cwd: target, env }, ["read-tree", "--reset", "-u", `${base.commit}:${shared}`]);
    } else if (existsSync(join(personal, "SKILL.md"))) {
      await cp(personal, target, { recursive: true, dereference: true });
    } else {
      const places = `${shared} on ${base.branch} nor ${personal}`;
      throw new Failure("bad-config", `The profile names the skill "${name}", but neither ${places} has a SKILL.md.`);
    }
  }
}
