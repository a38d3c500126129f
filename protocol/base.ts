/** The repository's default branch, which only a runner can see. */
import * as z from "zod";
import { runners } from "./actors.ts";
import { commit, id, nothing, onBoard, text } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

export const BaseCommit = z.object({ commit, authorEmail: text(254), subject: text(limits.titleChars) });
export type BaseCommit = z.infer<typeof BaseCommit>;

const change = z.object({ ticketId: id, commit });

export const baseOperations = {
  getBase: operation({
    summary: "Read what the board knows of the default branch, and which changes it waits to see there",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/base" },
    roles: runners,
    input: z.object(onBoard),
    reply: z.object({ head: commit.nullable(), unmerged: z.array(change) }),
  }),
  reportBase: operation({
    summary:
      "Say that the default branch has moved. The commits count only if `previous` is the head that the board knows",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/base" },
    roles: runners,
    input: z.object({
      ...onBoard,
      previous: commit.nullable(),
      head: commit,
      commits: z.array(BaseCommit).max(limits.commitsPerReport).describe("The newest since `previous`, oldest first"),
      merged: z.array(change).max(limits.pageItems).default([]).describe("Those of `unmerged` that `head` contains"),
    }),
    reply: nothing,
  }),
};
