import * as z from "zod";
import { admins, nobody, readers } from "./actors.ts";
import { onBoard } from "./fields.ts";
import { operation } from "./operation.ts";

export const Storage = z.object({
  usedBytes: z.int(),
  limitBytes: z.int().describe("The policy's `storageMegabytes`"),
  transcriptBytes: z.int(),
  attachmentBytes: z.int(),
  otherBytes: z.int().describe("Tickets, comments, documents, lessons, history and indexes"),
});
export type Storage = z.infer<typeof Storage>;

export const storageOperations = {
  getStorage: operation({
    summary: "Read how much room a board takes, and what takes it",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/storage" },
    roles: readers,
    input: z.object(onBoard),
    reply: Storage,
  }),
  rebuildDirectory: operation({
    summary: "Make the directory's list of boards, and its ping addresses, again from the objects",
    store: "everywhere",
    route: { method: "POST", path: "/rebuild" },
    roles: admins,
    input: z.object({}),
    reply: z.object({
      boards: z.int(),
      pingAddresses: z.int(),
      corrected: z.int().describe("How many rows were missing, wrong or left over"),
      emptyBoards: z.array(z.string()).describe("Listed, but with nothing stored. Delete them, or restore a backup"),
    }),
  }),

  listJoinedBoards: operation({
    summary: "Name the boards that the workspace knows of",
    store: "workspace",
    roles: nobody,
    reads: true,
    input: z.object({}),
    reply: z.array(z.string()),
  }),
  listPingHashes: operation({
    summary: "List the hashes of a board's ping addresses",
    store: "monitors",
    roles: nobody,
    reads: true,
    input: z.object(onBoard),
    reply: z.array(z.string()),
  }),
};
