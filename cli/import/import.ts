import { join } from "node:path";
import { sameName } from "../../protocol/words.ts";
import { apiAt, type Place } from "../credentials.ts";
import { explain } from "../explain.ts";
import { CommandFailure } from "../failure.ts";
import { show, warnIncomplete } from "../output.ts";
import { withProgress } from "../steps.ts";
import { requireAdmin } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { heading, paragraphs } from "../words.ts";
import { describeDryRun, describeNotes, describeProject } from "./describe.ts";
import { readOrigins } from "./destination.ts";
import { createNotes } from "./notes.ts";
import type { PathMapping } from "./paths.ts";
import { type Imported, importProject, type Job } from "./project.ts";
import { findDataFolder, nameOfProject, namesIn, type Project, readProjects } from "./source.ts";

type Choice = { project: string; board?: string };
type Flags = Place & { dryRun?: true; mapPath?: PathMapping[]; project?: Choice[] };

export async function importKittyClaw(typed: string | undefined, flags: Flags): Promise<void> {
  const folder = findDataFolder(typed);
  const notes = createNotes();
  const chosen = choose(readProjects(folder, notes), flags.project);
  const api = apiAt(flags);
  requireAdmin(await api.getMe({}), "An import makes boards and sets their automations");
  const job = {
    api,
    folder,
    origins: await readOrigins(api),
    mappings: flags.mapPath ?? [],
    isDryRun: flags.dryRun ?? false,
    images: new Set<string>(),
  };

  const projects: Imported[] = [];
  const failures: { project: string; error: string }[] = [];
  for (const { project, board } of chosen) {
    await withReports(job, project, board).then(
      (imported) => projects.push(imported),
      (error) => failures.push({ project: nameOfProject(project), error: explain(error) }),
    );
  }

  for (const name of namesIn(join(folder, "uploads"))) {
    if (!job.images.has(name.toLowerCase())) notes.leftOut("Files in uploads/ that no imported ticket shows", name);
  }
  const estimatedRows = projects.reduce((rows, each) => rows + each.estimatedRows, 0);
  const general = describeNotes(notes.all());
  show(
    { dryRun: job.isDryRun, projects, failures, notes: notes.all(), estimatedRows },
    paragraphs(
      ...projects.map(describeProject),
      general !== "" && `${heading(folder)}\n${general}`,
      job.isDryRun && describeDryRun(estimatedRows),
    ),
  );
  for (const { project, error } of failures) {
    warnIncomplete(`${oneLine(project)} is not imported. ${error}`);
  }
}

function choose(projects: Project[], choices: Choice[] | undefined): { project: Project; board?: string }[] {
  if (!choices) return projects.map((project) => ({ project }));
  return choices.map(({ project: typed, board }) => {
    const project =
      projects.find(({ Slug }) => sameName(Slug, typed)) ?? projects.find(({ Name }) => sameName(Name, typed));
    if (project) return { project, board };
    throw new CommandFailure(`KittyClaw has no project "${typed}". It has ${projects.map(nameOfProject).join(", ")}.`);
  });
}

/** A terminal gets a spinner, and a log a line for each tenth. */
function withReports(job: Job, project: Project, board: string | undefined): Promise<Imported> {
  let tenths = 0;
  return withProgress(`Reading ${nameOfProject(project)}`, (update) =>
    importProject(job, project, board, (done, total) => {
      const words = oneLine(`${nameOfProject(project)}: ${done} of ${total} tickets, comments and lines of activity`);
      const reached = Math.floor((10 * done) / total);
      update(words);
      if (!process.stderr.isTTY && reached > tenths) console.error(words);
      tenths = reached;
    }),
  );
}
