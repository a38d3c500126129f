/** A project's folder: the repository, with `.agents/` in it. It is only read. */
import { existsSync, globSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isMemoryPath } from "../../protocol/memory/read.ts";
import { Failure } from "../../runner/failure.ts";
import { USUAL_BASES } from "../../runner/git/clone.ts";
import { findCommit, git, gitEnvironment, listGit } from "../../runner/git/git.ts";
import { findRepository, type Repository, remoteName } from "../../runner/git/repository.ts";
import type { Notes } from "./notes.ts";
import { findBelow, isFolder, mapPath, type PathMapping } from "./paths.ts";
import { namesIn, type Project, projectPath } from "./source.ts";
import { toSlug } from "./values.ts";

export interface Workspace {
  path: string;
  repository: string | undefined;
  /** Those that have a SKILL.md. */
  agents: string[];
  automations: Uint8Array | undefined;
  memory: { path: string; bytes: Uint8Array }[];
}

export async function readWorkspace(
  folder: string,
  project: Project,
  mappings: PathMapping[],
  notes: Notes,
): Promise<Workspace | undefined> {
  const written = project.WorkspacePath.trim();
  const path = written ? mapPath(written, mappings) : projectPath(folder, project);
  if (!path || !isFolder(path)) {
    const looked = path && path !== written ? ` at ${path}` : "";
    notes.leftOut(`Automations, agents and memory, since the workspace ${written} was not found${looked}`);
    if (written) notes.toDo("Say where the workspace is with --map-path FROM=TO, and import again before you resume");
    return undefined;
  }

  const agentsFolder = findBelow(path, ".agents");
  const files = globSync(["*.md", "*/*", "*/*/*"], { cwd: agentsFolder })
    .filter((file) => /\.md$/i.test(file) && statSync(join(agentsFolder, file), { throwIfNoEntry: false })?.isFile())
    .filter((file) => !/^channel\//i.test(file))
    .sort();
  const automations = findBelow(agentsFolder, "automations.json");
  noteUnused(path, notes);

  const instructions = files.filter((file) => /^(preamble|[^/]+\/skill)\.md$/i.test(file));
  const repository = await repositoryAt(path, notes);
  if (repository) await noteUncommitted(repository, instructions, notes);
  return {
    path,
    repository: repository?.identity,
    agents: instructions.flatMap((file) => (file.includes("/") && toSlug(file.split("/")[0] ?? "")) || []),
    automations: existsSync(automations) ? readFileSync(automations) : undefined,
    memory: files
      .filter((file) => file.includes("/") && isMemoryPath(file))
      .map((file) => ({ path: `.agents/${file}`, bytes: readFileSync(join(agentsFolder, file)) })),
  };
}

function noteUnused(path: string, notes: Notes): void {
  for (const tile of namesIn(join(path, ".dashboard")))
    notes.leftOut("Dashboard tiles. Here, a script or an agent posts a tile", tile);
  for (const name of namesIn(join(path, ".agents/channel")))
    notes.leftOut("Sessions, costs and logs, in .agents/channel/", name);
  if (existsSync(join(path, ".agents/memory-consolidation.md"))) {
    notes.leftOut(".agents/memory-consolidation.md: here a run proposes its own lesson, and a person accepts it");
  }
}

async function repositoryAt(path: string, notes: Notes): Promise<Repository | undefined> {
  const remedy =
    "Make the workspace a git repository of its own, and commit .agents/ there: runners work only from commits";
  try {
    const repository = await findRepository(path, process.env);
    if (repository.root === realpathSync(path)) return repository;
    notes.toDo(remedy, `${path} is only a part of ${repository.root}`);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    notes.toDo(remedy, error.message.split(". ")[0]);
  }
  return undefined;
}

/** Goes by what the checkout last heard of its remote, and asks no network. */
async function noteUncommitted({ root }: Repository, instructions: string[], notes: Notes): Promise<void> {
  const at = { cwd: root, env: gitEnvironment(process.env) };
  const remote = await remoteName(at);
  const candidates = remote
    ? ["HEAD", ...USUAL_BASES].map((name) => `refs/remotes/${remote}/${name}`)
    : [...USUAL_BASES, "HEAD"];
  const base = (await Promise.all(candidates.map((name) => findCommit(at, name)))).find(Boolean);
  const committed = base ? await listGit(at, ["ls-tree", "-r", "-z", base, "--", ".agents"]) : [];

  for (const path of instructions.map((file) => `.agents/${file}`)) {
    const hash = await git(at, ["hash-object", "--", findBelow(root, ...path.split("/"))]);
    if (committed.some((entry) => entry.endsWith(` ${hash}\t${path}`))) continue;
    notes.toDo(
      `Commit these to the default branch${remote ? " and push" : ""}: runners read .agents/ only from there`,
      path,
    );
  }
}
