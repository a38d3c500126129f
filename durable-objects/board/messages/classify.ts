/** The classifier's job. A stranger's words are in its input alone, which no route shows, and only until it ends. */
import { CLASSIFIER, type ClassifyBrief } from "../../../protocol/classifier.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { HOUR } from "../../../protocol/time.ts";
import { post } from "../../runtime/outbox.ts";
import type { FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import type { JobKind, LedgerContext } from "../ledger/context.ts";
import { proposeJob } from "../ledger/propose.ts";
import { requireJob, updateJob } from "../ledger/queries.ts";
import type { JobRow } from "../ledger/schema.ts";
import { loadBoard, whyHalted, whyNoRoom } from "../ledger/waiting.ts";

/** A runner asks only for the kinds that it knows, so a job that meets none but older ones has to give up by itself. */
const PATIENCE_MS = HOUR;

type Task = { messageId: number; brief: ClassifyBrief; picked?: string };

const taskOf = (job: JobRow) => job.input as Task;

const isClassifying = ({ kind }: Pick<JobRow, "kind">) => kind === "classify";

export function classifyMessage(ctx: LedgerContext, { messageId, brief }: Input<"classifyMessage">): null {
  const board = loadBoard(ctx);
  const wait = whyHalted(board, { agent: CLASSIFIER, ticketId: null, isRepair: false }) ?? whyNoRoom(board, ctx.now);
  if (wait && wait.kind !== "concurrency") {
    post(ctx, "hearOfClassification", { messageId, picked: null, error: wait.message });
    return null;
  }
  const eventSeq = appendEvent(ctx, "message.unrouted", null, { messageId });
  proposeJob(ctx, {
    kind: "classify",
    agent: CLASSIFIER,
    causeKey: `message:${messageId}`,
    cause: { kind: "message", by: ctx.actor.name, automationId: null, eventSeq, ...ctx.lineage },
    input: { messageId, brief } satisfies Task,
    expiresAt: ctx.now + PATIENCE_MS,
  });
  return null;
}

export const classifyJobs: JobKind = {
  whyMoot: () => null,

  start: (_, job) => taskOf(job).brief,

  succeed(ctx, job, _, result) {
    const task = taskOf(job);
    const picked = task.brief.boards.find(({ slug }) => result?.kind === "classified" && slug === result.board)?.slug;
    updateJob(ctx, job, { input: { ...task, picked } satisfies Task });
  },
};

export function passOnClassification(ctx: LedgerContext, { data }: FreshEvent<"job.ended">): void {
  const job = requireJob(ctx, data.jobId);
  if (!isClassifying(job)) return;
  const { messageId, picked = null } = taskOf(job);
  const error = data.state === "succeeded" ? null : `Job ${job.id} ended with no answer (${data.reason})`;
  post(ctx, "hearOfClassification", { messageId, picked, error });
  updateJob(ctx, job, { input: null });
}

/** Every claim comes with a token. The runner keeps this one from the model, and it would be good for nothing. */
export function refuseClassifier(ctx: LedgerContext): void {
  const { run, job } = ctx.actor;
  if (run && job && isClassifying(requireJob(ctx, job.id))) throw refuse("forbidden", "The classifier may do nothing.");
}
