/** Transcripts go oldest first: when they are past their age and no work on their ticket is open, or when they take too much room. */
import { gte, min, sum } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { MEGABYTE, type Policy } from "../../../protocol/policy.ts";
import { DAY } from "../../../protocol/time.ts";
import { highest } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { chunksOf, oldestRunWithLog } from "../ledger/logs.ts";
import { requireJob, runIsLive, updateRun } from "../ledger/queries.ts";
import { logChunks, type RunRow, runs } from "../ledger/schema.ts";
import { hasOpenWork } from "./holds.ts";
import { transcriptTotals } from "./schema.ts";
import { Shredder } from "./shredder.ts";

/** From the first row that goes, the run says that its transcript was removed. */
export function removeTranscript(ctx: BoardContext, shredder: Shredder, run: RunRow): void {
  if (run.logBytes > 0) updateRun(ctx, run, { logRemoved: true, logBytes: 0 });
  shredder.delete(logChunks, chunksOf(run));
}

export function transcriptBytes(ctx: BoardContext): number {
  const oldest = oldestRunWithLog(ctx, 0);
  const total = ctx.db.select({ bytes: sum(runs.logBytes).mapWith(Number) }).from(runs);
  return (oldest && total.where(gte(runs.seq, oldest.seq)).get()?.bytes) ?? 0;
}

/** Adding them up reads a row for each, so it is done only on a board that is large enough, and has had runs since. */
function bytesOver(ctx: BoardContext, capBytes: number): number {
  if (ctx.storedBytes() <= capBytes) return 0;
  const known = ctx.db.select().from(transcriptTotals).get();
  const newestSeq = highest(ctx.db, runs.seq);
  if (known?.runSeq === newestSeq && known.bytes <= capBytes) return 0;

  const liveSeq = ctx.db
    .select({ seq: min(runs.seq) })
    .from(runs)
    .where(runIsLive)
    .get()?.seq;
  const total = { id: 1, bytes: transcriptBytes(ctx), runSeq: liveSeq ? liveSeq - 1 : newestSeq };
  ctx.db.insert(transcriptTotals).values(total).onConflictDoUpdate({ target: transcriptTotals.id, set: total }).run();
  return total.bytes - capBytes;
}

const isWanted = (ctx: BoardContext, { ticketId, jobId }: RunRow) =>
  ticketId === null ? requireJob(ctx, jobId).endedAt === null : hasOpenWork(ctx, ticketId);

export function pruneTranscripts(ctx: BoardContext, { transcriptDays, transcriptMegabytes }: Policy): void {
  const shredder = new Shredder(ctx.db);
  const before = ctx.now - transcriptDays * DAY;
  let excess = bytesOver(ctx, transcriptMegabytes * MEGABYTE);
  let run = oldestRunWithLog(ctx, 0);

  for (let looks = 0; run && !shredder.isSpent && looks < limits.rowsPrunedPerSweep; looks++) {
    const mustGo = excess > 0 || run.logRemoved;
    if (!mustGo && run.startedAt > before) return;
    if (run.endedAt !== null && (mustGo || !isWanted(ctx, run))) {
      removeTranscript(ctx, shredder, run);
      excess -= run.logBytes;
    }
    run = oldestRunWithLog(ctx, run.seq + 1);
  }
}
