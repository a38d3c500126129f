/** One project, from reading it to its account. */
import type { Client } from "../../protocol/client.ts";
import type { ImportAccount } from "../../protocol/imports.ts";
import { limits } from "../../protocol/limits.ts";
import { extendNumbering } from "../../protocol/numbering.ts";
import { shorten } from "../../protocol/words.ts";
import { explain } from "../explain.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { estimateRows } from "./cost.ts";
import { type Destination, findDestination, type Origins } from "./destination.ts";
import { abridge, createNotes, type Notes } from "./notes.ts";
import type { PathMapping } from "./paths.ts";
import { makePlan, type Plan, type Source } from "./plan.ts";
import { sendPlan } from "./send.ts";
import { nameOfProject, type Project, readProject } from "./source.ts";
import { highestNumber } from "./tickets.ts";
import { toName } from "./values.ts";
import { readWorkspace } from "./workspace.ts";

export interface Job {
  api: Client;
  folder: string;
  origins: Origins;
  mappings: PathMapping[];
  isDryRun: boolean;
  /** Those that the projects so far show, in lower case. They all share one folder. */
  images: Set<string>;
}

export type Imported = ImportAccount & { project: string; board: string; estimatedRows: number };

export async function importProject(
  job: Job,
  project: Project,
  chosenSlug: string | undefined,
  report: (done: number, total: number) => void,
): Promise<Imported> {
  const { api, folder } = job;
  const notes = createNotes();
  const tables = readProject(folder, project, notes);
  const source = { folder, project, tables, workspace: await readWorkspace(folder, project, job.mappings, notes) };
  const destination = await findDestination(api, job.origins, project, chosenSlug);
  const { slug, state } = destination;
  const name = toName(project.Name, notes) || slug;

  const numbering = job.isDryRun
    ? extendNumbering(state.numbering, highestNumber(tables), state.lastNumber)
    : (await begin(api, name, source, destination)).numbering;
  try {
    const plan = await makePlan(api, source, { ...destination, state: { ...state, numbering } }, notes);
    noteNextSteps(plan, source, destination, notes);
    for (const name of plan.images) job.images.add(name);
    const { counts } = plan;
    if (!job.isDryRun) {
      await sendPlan(api, plan, destination, notes, (sent) => report(sent, plan.records.length));
      await api.finishImport({
        slug,
        account: { counts, notes: abridge(notes.all()) },
        lessons: [...plan.lessons.keys()],
      });
    }
    return {
      project: nameOfProject(project),
      board: slug,
      counts,
      notes: notes.all(),
      estimatedRows: estimateRows(counts),
    };
  } catch (error) {
    if (job.isDryRun) throw error;
    const why = explain(error);
    // The board may be out of reach, which is then what `why` says.
    await Promise.allSettled([api.failImport({ slug, error: shorten(why, limits.reasonChars) })]);
    throw new CommandFailure(`${why} What has arrived is kept, and the next run goes on from there.`);
  }
}

const wasPaused = ({ IsPaused }: Project) => Number(IsPaused) === 1;

async function begin(api: Client, name: string, { project, tables, workspace }: Source, destination: Destination) {
  const { slug, origin, exists, board } = destination;
  const repository = workspace?.repository;
  if (!exists) await api.createBoard({ name, slug, origin, repository });
  else if (repository && board?.repository === null && !destination.state.hasRun)
    await api.updateBoard({ slug, repository });
  const haltReason = wasPaused(project)
    ? "Imported from KittyClaw, where it was paused"
    : "Imported from KittyClaw. Look it over, then resume";
  return api.beginImport({ slug, origin, highestNumber: highestNumber(tables), haltReason });
}

function noteNextSteps(plan: Plan, { project, workspace }: Source, { slug, state }: Destination, notes: Notes): void {
  if (!state.hasRun)
    notes.toDo(
      "Attach a runner to the repository",
      commandLine("init", "--repo", workspace?.path ?? ".", "--board", slug),
    );
  const bringsSomething =
    plan.records.length > 0 || plan.counts.some(({ what, added }) => added > 0 && what !== "lessons");
  if (!state.awaitsResume && !bringsSomething) return;
  const what = wasPaused(project)
    ? "The project was paused. When it should run again, lift the board's halt"
    : "Stop KittyClaw, look the board over, and lift its halt";
  notes.toDo(what, commandLine("resume", "--board", slug));
}
