import * as z from "zod";
import { people } from "./actors.ts";
import { id, onBoard, time } from "./fields.ts";
import { operation } from "./operation.ts";

export const ImproverBrief = z
  .enum(["instructions", "pipeline"])
  .describe("Propose edits to the agents' instructions, or suggest how the pipeline could run better");
export type ImproverBrief = z.infer<typeof ImproverBrief>;

/** One thing that has happened on the board, as the improver is told of it. */
export const Finding = z.object({
  kind: z.enum(["correction", "failure", "score", "denial", "wait", "retry", "cost", "misfire"]),
  agent: z.string().nullable(),
  ticketId: id.nullable(),
  runId: z.string().nullable(),
  text: z.string(),
});
export type Finding = z.infer<typeof Finding>;

export const NextTurn = z.object({
  brief: ImproverBrief,
  since: time.nullable().describe("When its last successful turn was handed its findings"),
  whyNot: z.string().nullable().describe("Why it would not run now; null when it would"),
  findings: z.array(Finding).describe("By kind, and newest first"),
  omitted: z.int().describe("How many more there was no room for"),
});
export type NextTurn = z.infer<typeof NextTurn>;

export const improverOperations = {
  getImproverTurn: operation({
    summary: "Read what the improver would be given now, and whether it would run. Fire its automation to run it",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/improver-turn" },
    roles: people,
    input: z.object({ ...onBoard, brief: ImproverBrief.default("instructions") }),
    reply: NextTurn,
  }),
};
