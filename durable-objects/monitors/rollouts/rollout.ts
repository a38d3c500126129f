/** The close watch after a merge or a revert. A board merges one change at a time, so there is at most one. */
import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import type { Input } from "../../../protocol/operations.ts";
import { SECOND } from "../../../protocol/time.ts";
import type { Chore, Context } from "../../runtime/context.ts";
import { post } from "../../runtime/outbox.ts";
import { boardRow, findMonitors, isCanary, readBoard } from "../queries.ts";
import { board, type CanaryRow, monitors, type Rollout } from "../schema.ts";
import { type Conclusion, judgeRollout } from "./judge.ts";

const PROBES = 20;

const readRollout = (ctx: Context) => boardRow(ctx).get()?.rollout ?? null;

/** Most probes change nothing about it, and are spared the written row. */
function saveRollout(ctx: Context, rollout: Rollout | null): void {
  if (!isDeepStrictEqual(rollout, readRollout(ctx))) ctx.db.update(board).set({ rollout }).run();
}

/** The rollout that a canary is part of. */
export function rolloutOver(ctx: Context, canaryId: number): Rollout | null {
  const rollout = readRollout(ctx);
  return rollout?.canaryIds.includes(canaryId) ? rollout : null;
}

export const probeSecondsIn = ({ startedAt, until }: Rollout) => Math.max(1, (until - startedAt) / SECOND / PROBES);

export function startWatch(ctx: Context, { changeId, of, commit, until }: Input<"startWatch">): null {
  const earlier = readRollout(ctx);
  if (earlier && !earlier.blame) tell(ctx, earlier, ["unwatched", "A later deploy took its place."]);

  // The revert of a regression answers for the same canaries. Anything else, for those that are up now.
  const isUndoing = of === "revert" && earlier?.changeId === changeId;
  const canaries = findMonitors(ctx)
    .filter(isCanary)
    .filter(({ severity, state }) => severity !== "info" && (state === "up" || (of === "revert" && state === "down")));
  const canaryIds = isUndoing ? earlier.canaryIds : canaries.map(({ id }) => id);
  for (const { id } of canaries) ctx.db.update(monitors).set({ dueAt: ctx.now }).where(eq(monitors.id, id)).run();

  follow(ctx, {
    changeId,
    of,
    commit,
    startedAt: ctx.now,
    until: Date.parse(until),
    canaryIds,
    arrivals: {},
    overlaps: earlier?.of === "merge" && !earlier.blame,
    isUndoing: isUndoing && earlier.blame !== null,
    blame: null,
  });
  return null;
}

export function noteProbe(ctx: Context, rollout: Rollout, canaryId: number, revision: string | undefined): void {
  const arrivals = revision === rollout.commit ? { [canaryId]: ctx.now, ...rollout.arrivals } : rollout.arrivals;
  follow(ctx, { ...rollout, arrivals });
}

function follow(ctx: Context, rollout: Rollout): void {
  const isWatched = ({ id, state }: CanaryRow) => rollout.canaryIds.includes(id) && state !== "paused";
  const canaries = findMonitors(ctx).filter(isCanary).filter(isWatched);
  const conclusion = judgeRollout(rollout, canaries, ctx.now);
  const [outcome = null] = conclusion ?? [];
  const isDamning = outcome === "regression" || outcome === "ambiguous";
  // Once it has been blamed, only worse than lost markers is news.
  const isNews = !rollout.blame || (rollout.blame === "suspect-markers" && isDamning);
  if (conclusion && isNews) tell(ctx, rollout, conclusion);

  const blame = isNews && (isDamning || outcome === "suspect-markers") ? outcome : rollout.blame;
  const goesOn = ctx.now < rollout.until && (blame !== null || !conclusion);
  saveRollout(ctx, goesOn ? { ...rollout, blame } : null);
}

function tell(ctx: Context, { changeId, of, commit }: Rollout, [outcome, detail]: Conclusion): void {
  post(ctx, "hearOfWatch", { slug: readBoard(ctx).slug, changeId, of, commit, outcome, detail });
}

export const endRollout: Chore<Context> = {
  dueAt: (ctx) => readRollout(ctx)?.until ?? null,

  run(ctx) {
    const rollout = readRollout(ctx);
    if (rollout) follow(ctx, rollout);
  },
};
