/** Makes KittyClaw data folders, with the tables that its first releases have. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

const THEN = "2026-05-31 18:53:50.1234567";

const key = "Id integer primary key autoincrement";
const tables = {
  Tickets: `${key}, Title, Description, Status, Priority integer, SortOrder integer, AssignedTo, CreatedBy, CreatedAt, UpdatedAt, ParentId integer`,
  Comments: `${key}, TicketId integer, Content, Author, CreatedAt`,
  ActivityEntries: `${key}, TicketId integer, Author, Text, CreatedAt`,
  Labels: `${key}, Name, Color`,
  TicketLabels: "TicketsId integer, LabelsId integer",
  BoardColumns: `${key}, Name, Color, SortOrder integer`,
  Members: `${key}, Name, Slug`,
};
const defaults = {
  Projects: { IsPaused: 0, CreatedAt: THEN, UpdatedAt: THEN },
  Tickets: {
    ...{ Title: "A task", Description: "", Status: "Backlog", Priority: 1, SortOrder: 0 },
    ...{ CreatedBy: "owner", CreatedAt: THEN, UpdatedAt: THEN },
  },
  Comments: { Author: "owner", CreatedAt: THEN },
  ActivityEntries: { Author: "owner", CreatedAt: THEN },
};

export const columnsNamed = (...names: string[]) =>
  names.map((Name, SortOrder) => ({ Name, Color: "#112233", SortOrder }));

type Rows = Record<string, Record<string, string | number | null>[]>;

export function insert(db: DatabaseSync, rows: Rows): void {
  db.exec("begin");
  for (const [table, list] of Object.entries(rows)) {
    for (const given of list) {
      const row = { ...defaults[table], ...given };
      const names = Object.keys(row);
      db.prepare(`insert into ${table} (${names}) values (${names.map((name) => `:${name}`)})`).run(row);
    }
  }
  db.exec("commit");
}

/** Returns the project's database, still open. `schema` changes it before it is filled. */
export function addProject(folder: string, project: Rows[""][0], rows: Rows = {}, schema = ""): DatabaseSync {
  mkdirSync(join(folder, "projects"), { recursive: true });
  const registry = new DatabaseSync(join(folder, "registry.db"));
  registry.exec(
    `create table if not exists Projects (${key}, Name, Slug, WorkspacePath, IsPaused integer, FallbackModel, CreatedAt, UpdatedAt)`,
  );
  insert(registry, { Projects: [{ Name: project.Slug, ...project }] });
  registry.close();

  const db = new DatabaseSync(join(folder, "projects", `${project.Slug}.db`));
  for (const [table, columns] of Object.entries(tables)) db.exec(`create table ${table} (${columns})`);
  db.exec(schema);
  insert(db, {
    BoardColumns: columnsNamed("Backlog", "Todo", "InProgress", "Blocked", "Review", "Done"),
    Members: ["owner", "programmer"].map((Slug) => ({ Name: Slug, Slug })),
    ...rows,
  });
  return db;
}
