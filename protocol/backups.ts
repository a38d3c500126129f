/** A workspace as the rows of its stores. They hold every secret that no other route returns. */
import * as z from "zod";
import { admins } from "./actors.ts";
import { nothing, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

const store = z
  .string()
  .regex(/^(directory|workspace|alerts|(board|monitors)\/[a-z0-9-]{1,48})$/, "Use a store that startBackup names");
const identifier = z.string().regex(/^[a-z][a-z0-9_]{0,63}$/, "Use a name as the backup has it");
const migrations = z.int().min(1).describe("How many of its migrations the store had been through");

const Cell = z.union([z.string(), z.number(), z.null(), z.object({ base64: z.string() })]);
export type Cell = z.infer<typeof Cell>;

export const Rows = z.object({
  table: identifier,
  columns: z.array(identifier).describe("The first is `rowid`"),
  rows: z.array(z.array(Cell)),
});
export type Rows = z.infer<typeof Rows>;

export const BackupPage = z.object({
  migrations,
  tables: z.array(Rows).describe("A table comes after those that it refers to, and may go on in the next page"),
  corrections: z
    .array(Rows)
    .describe("Rows that were written during the backup. Each replaces those before it, and a bare rowid deletes them"),
});
export type BackupPage = z.infer<typeof BackupPage>;

const forTheOwner = { store: "everywhere", roles: admins, needsAdminSecret: true } as const;

export const backupOperations = {
  startBackup: operation({
    ...forTheOwner,
    summary: "Name the stores that a backup must read, in the order in which they are restored",
    route: { method: "POST", path: "/backup" },
    input: z.object({}),
    reply: z.object({ version: z.string(), createdAt: time, stores: z.array(store) }),
  }),
  readBackupPage: operation({
    ...forTheOwner,
    summary: "Read on in a store. Its pages add up to the store as it is at the last of them",
    route: { method: "POST", path: "/backup/pages" },
    input: z.object({ store, cursor: z.string().max(100).optional() }),
    reply: BackupPage.extend({ nextCursor: z.string().nullable() }),
  }),
  startRestore: operation({
    ...forTheOwner,
    summary: "Erase the workspace, and close it to all else until the restore is finished",
    route: { method: "POST", path: "/restore" },
    input: z.object({
      stores: z.array(z.object({ store, migrations })).min(1),
      replace: z.boolean().default(false).describe("Without it, a workspace that has boards is refused"),
      dryRun: z.boolean().default(false).describe("Only check"),
    }),
    reply: z.object({ erasedBoards: z.array(z.string()) }),
  }),
  restoreRows: operation({
    ...forTheOwner,
    summary: "Add rows to a store that is being restored. Sending them twice does no harm",
    // One row of a backup can be larger than any request that wrote it.
    route: { method: "POST", path: "/restore/rows", maxBytes: limits.restoreBytes },
    input: z.object({ store, tables: z.array(Rows) }),
    reply: nothing,
  }),
  finishRestore: operation({
    ...forTheOwner,
    summary: "Open the restored workspace, halted and with no live lease",
    route: { method: "POST", path: "/restore/finish" },
    input: z.object({ createdAt: time.describe("The backup's") }),
    reply: nothing,
  }),
};
