/** What has happened since a cursor, apart from the improver's own work. Only the newest rows of each table are read. */

import { and, desc, eq, gt, inArray, or } from "drizzle-orm";
import { IMPROVER } from "../../../protocol/agent-names.ts";
import type { Step } from "../../../protocol/automations.ts";
import type { Finding, ImproverBrief } from "../../../protocol/improver.ts";
import { limits } from "../../../protocol/limits.ts";
import { MINUTE } from "../../../protocol/time.ts";
import { dollars, plural, roughDuration } from "../../../protocol/words.ts";
import { highest } from "../../runtime/sql.ts";
import { firings } from "../automations/schema.ts";
import { changesOn } from "../changes/queries.ts";
import type { BoardContext } from "../context.ts";
import { type CycleRow, cycles } from "../cycles/schema.ts";
import { newestCycles } from "../cycles/store.ts";
import { failedStates, liveRuns, newestRuns, requireJob } from "../ledger/queries.ts";
import { type RunRow, runs } from "../ledger/schema.ts";
import { findTicket } from "../tickets/read.ts";
import type { Cursor } from "./schema.ts";

const LONG_WAIT_MS = 10 * MINUTE;

export const beginning: Cursor = { at: 0, runSeq: 0, liveRunSeqs: [], cycleId: 0, firingId: 0 };

export function cursorNow(ctx: BoardContext): Cursor {
  return {
    at: ctx.now,
    runSeq: highest(ctx.db, runs.seq),
    liveRunSeqs: liveRuns(ctx).map(({ seq }) => seq),
    cycleId: highest(ctx.db, cycles.id),
    firingId: highest(ctx.db, firings.id),
  };
}

/** Newest first within each kind. */
export function findingsSince(ctx: BoardContext, brief: ImproverBrief, cursor: Cursor): Finding[] {
  const ended = withoutItsOwn(ctx, runsSince(ctx, cursor));
  if (brief === "instructions") {
    const kickbacks = withoutItsOwn(ctx, newestCycles(ctx, gt(cycles.id, cursor.cycleId), limits.improverRowsRead));
    return [
      ...kickbacks.map(correctionOf),
      ...ended.flatMap(failureOf),
      ...ended.flatMap(scoresOf),
      ...ended.flatMap(denialsOf),
    ];
  }
  const waits = ended.flatMap((run) => waitOf(ctx, run));
  return [...misfiresSince(ctx, cursor), ...waits, ...ended.flatMap(retryOf), ...costsOf(ended)];
}

/** Nor the checks, reviews, scores and corrections of its proposals, or each turn would give it cause for the next. */
function withoutItsOwn<Row extends Pick<Finding, "agent" | "ticketId">>(ctx: BoardContext, rows: Row[]): Row[] {
  const isItsTicket = (id: number | null) =>
    findTicket(ctx, id)?.assignee === IMPROVER || changesOn(ctx, id).some(({ authors }) => authors[0] === IMPROVER);
  const own = new Set([...new Set(rows.map(({ ticketId }) => ticketId))].filter(isItsTicket));
  return rows.filter(({ agent, ticketId }) => agent !== IMPROVER && !own.has(ticketId));
}

function runsSince(ctx: BoardContext, { runSeq, liveRunSeqs }: Cursor): RunRow[] {
  const wasLive = liveRunSeqs.toReversed().flatMap((seq) => newestRuns(ctx, eq(runs.seq, seq), 1));
  const later = newestRuns(ctx, gt(runs.seq, runSeq), limits.improverRowsRead);
  return [...later, ...wasLive].filter(({ endedAt }) => endedAt !== null);
}

const about = ({ id, agent, ticketId }: RunRow, kind: Finding["kind"], text: string): Finding[] => [
  { kind, agent, ticketId, runId: id, text },
];

function correctionOf({ agent, ticketId, runId, kind, stage, by, text, directives }: CycleRow): Finding {
  const answers = directives.map(({ asked, response, open }) => `${open ? "Open" : "Done"}: ${asked} (${response})`);
  const lines = [`${by.name} sent the ${stage} back (${kind}). ${text}`.trim(), ...answers];
  return { kind: "correction", agent, ticketId, runId, text: lines.join("\n") };
}

function failureOf(run: RunRow): Finding[] {
  const { agent, state, reason, report, summary } = run;
  const hasFailed = failedStates.includes(state);
  if (agent === null || !(hasFailed || report?.outcome === "blocked")) return [];
  return about(run, "failure", [hasFailed ? (reason ?? state) : "blocked", summary].filter(Boolean).join(": "));
}

function scoresOf(run: RunRow): Finding[] {
  const lowestFirst = run.report?.scores?.toSorted((one, other) => one.score - other.score) ?? [];
  const lines = lowestFirst.map(({ criterion, score, why }) => `${criterion} ${score}/5: ${why}`);
  return lines.length > 0 ? about(run, "score", lines.join("\n")) : [];
}

function denialsOf(run: RunRow): Finding[] {
  const lines = new Set(run.denials?.map(({ tool, input }) => `${tool} ${input}`));
  return lines.size > 0 ? about(run, "denial", [...lines].join("\n")) : [];
}

function waitOf(ctx: BoardContext, run: RunRow): Finding[] {
  if (run.fence > 1) return [];
  const { id, kind, createdAt } = requireJob(ctx, run.jobId);
  const waitedMs = run.startedAt - createdAt;
  if (waitedMs < LONG_WAIT_MS) return [];
  return about(run, "wait", `Job ${id} (${kind}) waited ${roughDuration(waitedMs)} for its first run.`);
}

const retryOf = (run: RunRow): Finding[] =>
  run.state === "retryable" || run.state === "unknown" || run.state === "deferred"
    ? about(run, "retry", `Attempt ${run.attempt} at job ${run.jobId} came to nothing: ${run.reason ?? run.state}.`)
    : [];

function costsOf(ended: RunRow[]): Finding[] {
  const cost = ({ costUsd }: RunRow) => costUsd ?? 0;
  const dearestFirst = ended.filter((run) => cost(run) > 0).sort((one, other) => cost(other) - cost(one));
  return [...Map.groupBy(dearestFirst, ({ agent }) => agent).values()].flatMap((own) => {
    const total = own.reduce((sum, run) => sum + cost(run), 0);
    const spent = `${plural(own.length, "run")} cost ${dollars(total)}.`;
    return own.slice(0, 1).flatMap((run) => about(run, "cost", `${spent} This, the dearest, ${dollars(cost(run))}.`));
  });
}

/** An agent that fails is no fault of the automation that started it. */
const isNoMisfire = ({ type, state, jobId }: Step) =>
  type === "runImprover" || (type === "runAgent" && state === "failed" && jobId !== undefined);

function misfiresSince({ db }: BoardContext, { firingId, at }: Cursor): Finding[] {
  const isNew = or(gt(firings.id, firingId), gt(firings.endedAt, at));
  return db
    .select()
    .from(firings)
    .where(and(inArray(firings.state, ["failed", "held"]), isNew))
    .orderBy(desc(firings.id))
    .limit(limits.improverRowsRead)
    .all()
    .filter(({ steps }) => !steps.some(isNoMisfire))
    .map(({ automationId, ticketId, steps }) => {
      const step = steps.find(({ state }) => state === "failed");
      const what = step
        ? `failed at ${step.type}: ${step.detail}`
        : "was held, as automations kept setting each other off";
      return { kind: "misfire", agent: null, ticketId, runId: null, text: `"${automationId}" ${what}` };
    });
}
