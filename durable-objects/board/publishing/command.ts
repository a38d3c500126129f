/** The job that hands an approved item to a named command. It gets one run, and `Workspace` decides what follows. */
import { eq } from "drizzle-orm";
import type { Input } from "../../../protocol/operations.ts";
import type { ReleaseOutcome } from "../../../protocol/publishing.ts";
import { findReason, type ReasonName } from "../../../protocol/reasons.ts";
import { shorten } from "../../../protocol/words.ts";
import { post } from "../../runtime/outbox.ts";
import type { CommandInput } from "../commands/kind.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { cancelJob } from "../ledger/ending.ts";
import { proposeJob } from "../ledger/propose.ts";
import { findRun, requireJob } from "../ledger/queries.ts";
import { type JobRow, jobs, type RunRow } from "../ledger/schema.ts";
import { readSettings } from "../settings/settings.ts";

type Attempt = Pick<Input<"releaseByCommand">, "publicationId" | "attempt">;

const TIME_LIMIT_SECONDS = 120;

/** The ways in which a run ends before its command has been started, and whether another try may fare better. */
const beforeTheStart = new Map<string | null, { retry: boolean }>([
  ["bad-config", { retry: false }],
  ["git-failed", { retry: true }],
  ["too-late", { retry: true }],
] satisfies [ReasonName, unknown][]);

const causeKeyOf = ({ publicationId, attempt }: Attempt) => `publication:${publicationId}:${attempt}`;

export function releaseByCommand(ctx: LedgerContext, order: Input<"releaseByCommand">): null {
  const { command, env, queue, publicationId, attempt } = order;
  const eventSeq = appendEvent(ctx, "publication.due", null, { publicationId, queue });
  proposeJob(ctx, {
    kind: "command",
    agent: null,
    causeKey: causeKeyOf(order),
    cause: { kind: "publication", by: ctx.actor.name, automationId: null, eventSeq, ...ctx.lineage },
    input: {
      command,
      env,
      timeLimitSeconds: TIME_LIMIT_SECONDS,
      queue,
      publicationId,
      attempt,
    } satisfies CommandInput & Attempt,
    atMostOnce: true,
    expiresAt: Date.parse(order.startBy),
  });
  return null;
}

export function recallRelease(ctx: LedgerContext, attempt: Input<"recallRelease">): null {
  const job = ctx.db
    .select()
    .from(jobs)
    .where(eq(jobs.causeKey, causeKeyOf(attempt)))
    .get();
  if (job?.state === "ready") cancelJob(ctx, job, "It was called back before a runner took it");
  return null;
}

export function passOnRelease(ctx: LedgerContext, { data }: FreshEvent<"job.ended">): void {
  const job = requireJob(ctx, data.jobId);
  if (job.cause.kind !== "publication") return;
  const { publicationId, attempt } = job.input as Attempt;
  const outcome = outcomeOf(job, findRun(ctx, job.lastRunId));
  post(ctx, "hearOfRelease", { publicationId, attempt, outcome, job: { board: readSettings(ctx).slug, id: job.id } });
}

function outcomeOf(job: JobRow, run: RunRow | undefined): ReleaseOutcome {
  if (job.state === "succeeded") return { kind: "sent" };
  if (!run) return { kind: "unsent", error: job.endReason ?? "No runner took it", retry: true };

  // The command's output follows the first line. It stays on this board, since other boards can read the error.
  const headline = run.summary?.split("\n", 1)[0]?.replace(/[:.]$/, "");
  const error = shorten(headline ?? `The run ended: ${findReason(run.reason)?.cause ?? run.state}`, 500);
  const early = beforeTheStart.get(run.reason);
  return early ? { kind: "unsent", error, ...early } : { kind: "unknown", error };
}
