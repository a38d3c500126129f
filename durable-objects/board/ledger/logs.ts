/**
 * A transcript is stored in chunks. Its newest entries wait in the run's row, which a renewal writes anyway, until they
 * fill a chunk or the run ends. Past its cap it loses chunks from the middle, and keeps both ends.
 */
import { and, between, eq, gt, gte, lt } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import type { LogEntry } from "../../../protocol/logs.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor } from "../../../protocol/paging.ts";
import type { BoardContext } from "../context.ts";
import { newestRuns, requireRun } from "./queries.ts";
import { logChunks, type RunRow, runs } from "./schema.ts";

const CHUNK_CHARS = 50_000;

const keyOf = (run: RunRow, entrySeq: number) => run.seq * limits.runLogEntries + entrySeq;

export const chunksOf = (run: RunRow) => between(logChunks.key, keyOf(run, 0), keyOf(run, limits.runLogEntries - 1));

/** Of the runs from the given one on. */
export function oldestRunWithLog(ctx: BoardContext, fromSeq: number): RunRow | undefined {
  const keys = ctx.db.select({ key: logChunks.key }).from(logChunks);
  const first = keys
    .where(gte(logChunks.key, fromSeq * limits.runLogEntries))
    .orderBy(logChunks.key)
    .limit(1)
    .get();
  return first && newestRuns(ctx, eq(runs.seq, Math.floor(first.key / limits.runLogEntries)), 1)[0];
}

/** The first chunk that has an entry later than the given key. */
function chunkAfter({ db }: BoardContext, run: RunRow, key: number) {
  const inRange = and(gt(logChunks.key, key), lt(logChunks.key, keyOf(run, limits.runLogEntries)));
  return db.select().from(logChunks).where(inRange).orderBy(logChunks.key).limit(1).get();
}

/** Returns the changes for the run's row. Entries that it has already are dropped, so a renewal can be repeated. */
export function storeLog(ctx: BoardContext, run: RunRow, sent: LogEntry[]): Partial<RunRow> {
  let { nextLogSeq, logTruncated } = run;
  const entries = sent.filter(({ seq }) => {
    if (seq < nextLogSeq) return false;
    logTruncated ||= seq > nextLogSeq;
    nextLogSeq = seq + 1;
    return true;
  });
  if (entries.length === 0 || run.logRemoved) return {};

  const changes = { nextLogSeq, logTruncated, logTail: [...run.logTail, ...entries] };
  const canWait = run.endedAt === null && JSON.stringify(changes.logTail).length < CHUNK_CHARS;
  return canWait ? changes : { ...changes, ...flushLog(ctx, { ...run, ...changes }) };
}

/** Makes a chunk of the entries that wait, and returns the changes for the run's row. */
export function flushLog(ctx: BoardContext, run: RunRow): Partial<RunRow> {
  const { logTail: entries, nextLogSeq } = run;
  if (entries.length === 0) return {};

  const bytes = new TextEncoder().encode(JSON.stringify(entries)).length;
  ctx.db
    .insert(logChunks)
    .values({ key: keyOf(run, nextLogSeq - 1), bytes, entries })
    .run();

  let { logTruncated } = run;
  let logBytes = run.logBytes + bytes;
  while (logBytes > limits.runLogBytes) {
    const first = chunkAfter(ctx, run, keyOf(run, -1));
    const second = first && chunkAfter(ctx, run, first.key);
    if (!second) break;
    ctx.db.delete(logChunks).where(eq(logChunks.key, second.key)).run();
    logBytes -= second.bytes;
    logTruncated = true;
  }
  return { logTail: [], logBytes, logTruncated };
}

export function getRunLog(ctx: BoardContext, { id, cursor = "-1", limit }: Input<"getRunLog">): Reply<"getRunLog"> {
  const run = requireRun(ctx, id);
  if (run.logRemoved) return { items: [], nextCursor: null, truncated: false, removed: true };
  let lastSeq = Math.max(-1, numberInCursor(cursor));
  const items: LogEntry[] = [];

  for (let bytes = 0; items.length < limit && bytes < limits.requestBytes; ) {
    const chunk = chunkAfter(ctx, run, keyOf(run, lastSeq));
    const entries = chunk?.entries ?? run.logTail;
    items.push(...entries.filter(({ seq }) => seq > lastSeq).slice(0, limit - items.length));
    lastSeq = items.at(-1)?.seq ?? lastSeq;
    if (!chunk) break;
    bytes += chunk.bytes;
  }
  return {
    items,
    nextCursor: lastSeq < run.nextLogSeq - 1 ? String(lastSeq) : null,
    truncated: run.logTruncated,
    removed: false,
  };
}
