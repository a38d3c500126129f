/** KittyClaw's data folder: a registry of projects, and a database for each. */
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { plural, sameName } from "../../protocol/words.ts";
import { CommandFailure } from "../failure.ts";
import { type Database, type Rows, readDatabase } from "./database.ts";
import type { Notes } from "./notes.ts";

const registryTables = {
  Projects: ["Id", "Name", "Slug", "WorkspacePath", "IsPaused", "FallbackModel", "CreatedAt", "UpdatedAt"],
} as const;

const projectTables = {
  Tickets: [
    ...["Id", "Title", "Description", "Status", "Priority", "SortOrder", "AssignedTo", "ParentId"],
    ...["CreatedBy", "CreatedAt", "UpdatedAt", "FireAt", "ScheduleTarget"],
  ],
  Comments: ["Id", "TicketId", "Content", "Author", "CreatedAt"],
  ActivityEntries: ["Id", "TicketId", "Text", "Author", "CreatedAt"],
  Labels: ["Id", "Name", "Color"],
  TicketLabels: ["TicketsId", "LabelsId"],
  BoardColumns: ["Id", "Name", "Color", "SortOrder"],
  Members: ["Id", "Name", "Slug", "DefaultModel"],
  sqlite_sequence: ["name", "seq"],
} as const;

const oftenMissing = ["Tickets.FireAt", "Tickets.ScheduleTarget", "Members.DefaultModel", "sqlite_sequence"];

const tableMeanings: Record<string, string> = {
  ChatMessages: "the chat",
  DashboardLayout: "the dashboard's layout",
  dashboard_tile_runs: "when tiles were refreshed",
  dashboard_tile_refresh_state: "when tiles were refreshed",
  automation_trigger_state: "when timers last fired; they start afresh",
};

export type Project = Rows<typeof registryTables>["Projects"][number];
export type Tables = Rows<typeof projectTables>;
export type SourceTicket = Tables["Tickets"][number];

export function findDataFolder(typed: string | undefined): string {
  const named = typed ?? process.env.KITTYCLAW_DATA_DIR;
  const folders = named ? [resolve(named)] : ["KittyClaw", "TodoApp"].map((name) => join(applicationData(), name));
  const folder = folders.find((each) => existsSync(join(each, "registry.db")));
  if (folder) return folder;
  throw new CommandFailure(
    `There is no registry.db in ${folders[0]}. Name KittyClaw's data folder, which on Windows is %APPDATA%\\KittyClaw.`,
  );
}

function applicationData(): string {
  if (process.platform === "darwin") return join(homedir(), "Library/Application Support");
  return process.env.APPDATA || process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

export const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder).sort() : []);

export function readProjects(folder: string, notes: Notes): Project[] {
  const registry = readDatabase(join(folder, "registry.db"), registryTables);
  const projects = registry.rows.Projects;
  if (projects.length === 0) throw new CommandFailure(`${join(folder, "registry.db")} lists no project.`);
  noteUnread(registry, notes);

  for (const name of namesIn(join(folder, "projects")).filter((each) => /\.db$/i.test(each))) {
    const isListed = projects.some(({ Slug }) => sameName(`${Slug}.db`, name));
    if (!isListed) notes.leftOut("Databases of projects that the registry does not list", name);
  }
  const runs = namesIn(join(folder, "runs")).length;
  if (runs > 0) notes.leftOut(`The logs of ${plural(runs, "run")}, in runs/`);
  if (existsSync(join(folder, "settings.json"))) notes.leftOut("KittyClaw's own settings, in settings.json");
  return projects;
}

/** A name with no Latin letter or digit may have left the slug empty. */
export const nameOfProject = ({ Slug, Name }: Project) => Slug || Name;

/** The workspace of a project that names none. */
export const projectPath = (folder: string, { Slug }: Project) => join(folder, "projects", basename(Slug));

export function readProject(folder: string, project: Project, notes: Notes): Tables {
  const path = join(folder, "projects", basename(`${project.Slug}.db`));
  if (!existsSync(path))
    throw new CommandFailure(
      `There is no ${path}. Copy the whole data folder, or open that project in KittyClaw once.`,
    );
  const database = readDatabase(path, projectTables);
  noteUnread(database, notes);
  for (const name of database.missing.filter((each) => !oftenMissing.includes(each))) {
    notes.changed("Tables and columns that the database lacks were read as empty", name);
  }
  return database.rows;
}

function noteUnread({ unread }: Pick<Database<never>, "unread">, notes: Notes): void {
  for (const { name, rows } of unread.tables) {
    const meaning = Object.hasOwn(tableMeanings, name) ? tableMeanings[name] : "unknown";
    notes.leftOut("Tables", `${name} (${plural(rows, "row")}): ${meaning}`);
  }
  for (const column of unread.columns) notes.leftOut("Columns of the database that have no place here", column);
}
