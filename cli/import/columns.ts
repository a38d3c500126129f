import { ColumnRole } from "../../protocol/boards.ts";
import { type ImportSetup, importKey } from "../../protocol/imports.ts";
import { limits } from "../../protocol/limits.ts";
import { sameName } from "../../protocol/words.ts";
import { type Destination, withinRoom } from "./destination.ts";
import type { Notes } from "./notes.ts";
import type { Tables } from "./source.ts";
import { toColor, toName } from "./values.ts";

type Column = ImportSetup["columns"][number];

/** KittyClaw's names for each role, and the colour that gives away a default column which was renamed. */
const defaults: Record<ColumnRole, { names: [string, ...string[]]; color?: string }> = {
  backlog: { names: ["Backlog"], color: "#5a6a80" },
  scheduled: { names: ["Scheduled"] },
  todo: { names: ["Todo"], color: "#4a9eff" },
  "in-progress": { names: ["InProgress"], color: "#f59e42" },
  blocked: { names: ["Blocked"], color: "#f06b6b" },
  review: { names: ["Review", "OwnerReview"], color: "#a78bfa" },
  done: { names: ["Done"], color: "#3ecf8e" },
};

export function planColumns(tables: Tables, { board, state }: Destination, notes: Notes) {
  const wanted = withRoles(columnsIn(tables, notes), notes);
  const isNew = ({ name }: Column) => !(importKey("column", name) in state.names);
  const present = board?.columns.map(({ name }) => name) ?? wanted.flatMap(({ name, role }) => (role ? [name] : []));
  const needsRoom = (column: Column) => isNew(column) && !present.some((name) => sameName(name, column.name));
  const kept = withinRoom(wanted, needsRoom, limits.columnsPerBoard - present.length, ({ name }) =>
    notes.leftOut(`Columns past the limit of ${limits.columnsPerBoard}. Their tickets are in the backlog`, name),
  );

  const names = [...present, ...kept.filter(needsRoom).map(({ name }) => name)];
  const backlog = (board?.columns ?? kept).find(({ role }) => role === "backlog")?.name ?? "Backlog";
  return {
    columns: kept.filter(isNew),
    found: wanted.length,
    names,
    /** The column here for a status there. */
    statusFor(status: string): string {
      const written = toName(status, notes);
      const name = state.names[importKey("column", written)] ?? written;
      return names.find((each) => sameName(each, name)) ?? backlog;
    },
  };
}

function columnsIn({ BoardColumns, Tickets }: Tables, notes: Notes): Column[] {
  const columns = new Map<string, Column>();
  const inOrder = BoardColumns.toSorted((one, other) => Number(one.SortOrder) - Number(other.SortOrder));
  for (const { Name, Color } of inOrder) {
    const name = toName(Name, notes);
    if (name === "") notes.leftOut("A column with no name");
    else if (columns.has(name.toLowerCase())) notes.changed("Columns with the same name became one", name);
    else columns.set(name.toLowerCase(), { name, color: toColor(Color, notes), role: null });
  }
  for (const { Id, Status } of Tickets) {
    const name = toName(Status, notes);
    if (name === "") notes.changed("Tickets with no status are in the backlog", `#${Id}`);
    if (name === "" || columns.has(name.toLowerCase())) continue;
    columns.set(name.toLowerCase(), { name, role: null });
    if (inOrder.length > 0) notes.changed("Statuses that had no column were given one", name);
  }
  return [...columns.values()];
}

/** A board has a column for every role. One that the source lacks goes after that of the role before it. */
function withRoles(source: Column[], notes: Notes): Column[] {
  const columns = source.map((column) => ({ ...column }));
  const free = () => columns.filter(({ role }) => role === null);
  const named = (name: string) => free().find((column) => sameName(column.name.replace(/[\s_-]/g, ""), name));
  for (const role of ColumnRole.options) {
    const column = defaults[role].names.map(named).find(Boolean);
    if (column) column.role = role;
  }

  for (const [order, role] of ColumnRole.options.entries()) {
    if (columns.some((column) => column.role === role)) continue;
    const { names, color } = defaults[role];
    const renamed = color && free().find((column) => column.color?.toLowerCase() === color);
    if (renamed) {
      renamed.role = role;
      notes.changed(
        "Columns that were taken for one of KittyClaw's own, by their colour",
        `${renamed.name} is ${names[0]}`,
      );
    } else {
      const before = columns.findIndex((column) => column.role === ColumnRole.options[order - 1]);
      columns.splice(before + 1, 0, { name: names[0], role });
      notes.changed("Columns that every board has were added", names[0]);
    }
  }
  return columns;
}
