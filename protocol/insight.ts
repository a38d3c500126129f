import * as z from "zod";
import { nobody, people, readers } from "./actors.ts";
import { id, onBoard, slug } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { Policy } from "./policy.ts";

/** `costUsd` and `reservedUsd` add up to what the ledger has charged against the budgets. */
export const Cost = z.object({
  runs: z.int().describe("Runs of agents"),
  costUsd: z.number().describe("What runs reported"),
  unknownRuns: z.int().describe("Runs whose cost is unknown: they are live, or never reported it"),
  reservedUsd: z.number().describe("What the ledger charges for those in the meantime"),
});
export type Cost = z.infer<typeof Cost>;

/** The gravest first. */
export const StepIn = z.enum([
  "reverted",
  "overrode",
  "released",
  "answered",
  "retried",
  "stopped",
  "sent-back",
  "unblocked",
  "commented",
]);
export type StepIn = z.infer<typeof StepIn>;

export const Finished = z.object({
  tickets: z.int().describe("Those that went from InProgress to Done, by any way"),
  byAgents: z.int().describe("Of those, the ones that an agent ran on"),
  unaided: z.int().describe("Of those, the ones on which no person stepped in"),
});
export type Finished = z.infer<typeof Finished>;

const date = z.iso.date({ error: "Use a date such as 2026-03-31" });

export const Insight = z.object({
  from: date,
  until: date,
  total: Cost,
  byDay: z.array(Cost.extend({ date })).describe("Every day of the period. A run belongs to the day that it began"),
  byBoard: z.array(Cost.extend({ board: slug, name: z.string(), billing: Policy.shape.billing })),
  byAgent: z.array(Cost.extend({ agent: z.string().nullable().describe("Null for commands that reported a cost") })),
  byTicket: z
    .array(Cost.extend({ board: slug, ticketId: id, title: z.string().nullable().describe("Null once deleted") }))
    .describe(`The ${limits.insightTickets} dearest`),
  otherTickets: Cost.describe("The rest of the total: the other tickets, and runs without one"),
  finished: Finished,
  cycleTime: z.object({
    medianSeconds: z.int().nullable(),
    p90Seconds: z.int().nullable(),
    spread: z.array(z.object({ underSeconds: z.int().nullable(), tickets: z.int() })),
  }),
  failures: z.array(z.object({ reason: z.string(), count: z.int() })),
  stepIns: z.array(z.object({ kind: StepIn, count: z.int() })),
  unreachable: z.array(slug).describe("Boards that did not answer, and are missing from every figure"),
});
export type Insight = z.infer<typeof Insight>;

/** One board's share, in a form that can be added to others'. */
export const BoardFigures = Insight.pick({
  byDay: true,
  byBoard: true,
  byAgent: true,
  byTicket: true,
  finished: true,
  failures: true,
  stepIns: true,
}).extend({ cycleSeconds: z.array(z.int()) });
export type BoardFigures = z.infer<typeof BoardFigures>;

const period = {
  days: z.coerce.number<number>().int().min(1).max(limits.insightDays).default(30).describe("The period's length"),
  until: date.optional().describe("Its last day, in UTC. Today by default"),
};

export const insightOperations = {
  getInsight: operation({
    summary: "Sum up cost, cycle time, failures and how often a person stepped in, across all boards",
    store: "everywhere",
    route: { method: "GET", path: "/insight" },
    roles: people,
    forAnyBoard: true,
    input: z.object(period),
    reply: Insight,
    tool: "get_insight",
  }),
  getBoardInsight: operation({
    summary: "Sum up one board's cost, cycle time, failures and how often a person stepped in",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/insight" },
    roles: readers,
    input: z.object({ ...onBoard, ...period }),
    reply: Insight,
    tool: "get_board_insight",
  }),
  readFigures: operation({
    summary: "Read a board's share of the workspace's insight",
    store: "board",
    roles: nobody,
    reads: true,
    input: z.object({ ...onBoard, firstDay: z.int(), lastDay: z.int() }),
    reply: BoardFigures,
  }),
};
