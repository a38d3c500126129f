import * as z from "zod";
import { admins, editors, nobody, people, readers } from "./actors.ts";
import { color, id, idInUrl, line, name, nothing, onBoard, page, paging, slug, time, usd } from "./fields.ts";
import { limits } from "./limits.ts";
import { Member } from "./members.ts";
import { operation } from "./operation.ts";
import { Halt, Policy } from "./policy.ts";

/** What a column means to the ledger, whatever a person has renamed it to. */
export const ColumnRole = z.enum(["backlog", "scheduled", "todo", "in-progress", "blocked", "review", "done"]);
export type ColumnRole = z.infer<typeof ColumnRole>;

export const Column = z.object({ id, name: z.string(), color, role: ColumnRole.nullable() });
export type Column = z.infer<typeof Column>;

export const Label = z.object({ name: z.string(), color });
export type Label = z.infer<typeof Label>;

export const Severity = z.enum(["info", "warning", "critical"]);
export type Severity = z.infer<typeof Severity>;

/** Something on the board that a person should know of, for as long as it lasts. */
export const BoardProblem = z.object({
  key: z.string(),
  severity: Severity,
  title: z.string(),
  detail: z.string(),
  ticketId: id.nullable(),
  raisedAt: time,
});
export type BoardProblem = z.infer<typeof BoardProblem>;

const repository = line(500).describe("`host/owner/name` of the remote, or `root:<first commit>` without one");
const origin = line(limits.titleChars).describe(
  "Names the project that it is imported from. Only such a board takes an import",
);

export const BoardEntry = z.object({ slug: z.string(), name: z.string(), createdAt: time });
export type BoardEntry = z.infer<typeof BoardEntry>;

export const Board = BoardEntry.extend({
  repository: repository.nullable(),
  columns: z.array(Column.extend({ ticketCount: z.int() })),
  labels: z.array(Label),
  members: z.array(Member),
  policy: Policy,
  halts: z.array(Halt),
  problems: z.array(BoardProblem),
  today: z.object({ runs: z.int(), spentUsd: usd.describe("Reservations of live runs included") }),
  jobs: z.object({ ready: z.int(), running: z.int() }),
  runnersOnline: z.int(),
});
export type Board = z.infer<typeof Board>;

export const boardOperations = {
  listBoards: operation({
    summary: "List the boards that you can see",
    store: "directory",
    route: { method: "GET", path: "/boards" },
    roles: [...people, "runner"],
    forAnyBoard: true,
    input: z.object(paging),
    reply: page(BoardEntry),
    tool: "list_boards",
  }),
  createBoard: operation({
    summary: "Create a board with the default columns, agents and automations",
    store: "directory",
    route: { method: "POST", path: "/boards", status: 201 },
    roles: admins,
    input: z.object({ name, slug: slug.optional(), repository: repository.optional(), origin: origin.optional() }),
    reply: Board,
    audited: true,
  }),
  deleteBoard: operation({
    summary: "Delete a board with everything on it, and revoke its tokens",
    store: "directory",
    route: { method: "DELETE", path: "/boards/{slug}" },
    roles: admins,
    input: z.object(onBoard),
    reply: nothing,
    audited: true,
  }),
  getBoard: operation({
    summary: "Read a board: its columns, labels, members, policy and what is going on",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}" },
    roles: readers,
    input: z.object(onBoard),
    reply: Board,
    tool: "get_board",
  }),
  updateBoard: operation({
    summary: "Rename a board, or change its repository; with null, the next runner sets it",
    store: "board",
    route: { method: "PATCH", path: "/boards/{slug}" },
    roles: admins,
    input: z.object({ ...onBoard, name: name.optional(), repository: repository.nullish() }),
    reply: Board,
    audited: true,
  }),
  createColumn: operation({
    summary: "Add a column",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/columns", status: 201 },
    roles: editors,
    input: z.object({ ...onBoard, name, color: color.optional(), index: z.int().min(0).optional() }),
    reply: Column,
  }),
  updateColumn: operation({
    summary: "Rename, recolour or reorder a column; tickets and automations follow a new name",
    store: "board",
    route: { method: "PATCH", path: "/boards/{slug}/columns/{id}" },
    roles: editors,
    input: z.object({
      ...onBoard,
      id: idInUrl,
      name: name.optional(),
      color: color.optional(),
      index: z.int().min(0).optional(),
    }),
    reply: Column,
  }),
  deleteColumn: operation({
    summary: "Delete an empty column that has no role",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/columns/{id}" },
    roles: editors,
    input: z.object({ ...onBoard, id: idInUrl }),
    reply: nothing,
    audited: true,
  }),
  putLabel: operation({
    summary: "Create a label, or change its colour",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/labels/{name}" },
    roles: editors,
    input: z.object({ ...onBoard, name, color }),
    reply: Label,
  }),
  updateLabel: operation({
    summary: "Rename or recolour a label. Its tickets and the automations that name it follow, and no agent starts",
    store: "board",
    route: { method: "PATCH", path: "/boards/{slug}/labels/{name}" },
    roles: editors,
    input: z.object({ ...onBoard, name, newName: name.optional(), color: color.optional() }),
    reply: Label,
  }),
  deleteLabel: operation({
    summary: "Delete a label, from its tickets too",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/labels/{name}" },
    roles: editors,
    input: z.object({ ...onBoard, name }),
    reply: nothing,
    audited: true,
  }),

  openBoard: operation({
    summary: "Fill a new board's store",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, name, repository: repository.optional(), origin: origin.optional() }),
    reply: Board,
  }),
  recordBoardName: operation({
    summary: "Copy a board's new name to the directory",
    store: "directory",
    roles: nobody,
    input: z.object({ ...onBoard, name }),
    reply: nothing,
  }),
};
