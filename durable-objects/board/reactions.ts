/** Who reacts to which event, in order and in the same transaction. It is the only way from a lower folder to a higher. */

import { signalbox } from "../../protocol/actors.ts";
import type { EventType } from "../../protocol/events.ts";
import { askAboutJob, askAboutTicket, followAutonomy, stopIfRefused } from "./agents/permission.ts";
import { leaveMergedBranch } from "./agents/pushes.ts";
import { passOnDelivery } from "./alerting/command.ts";
import {
  forwardClearing,
  forwardHalt,
  forwardHandOver,
  forwardLesson,
  forwardProblem,
  forwardQuestion,
  forwardReadiness,
  forwardResume,
} from "./alerting/forward.ts";
import { passOnDiagnosis } from "./alerting/triage.ts";
import { setOff } from "./automations/engine.ts";
import {
  askAgain,
  followRetry,
  releaseHeld,
  resumeAfterAnswer,
  resumeAfterJob,
  settleHeld,
} from "./automations/resume.ts";
import { followRename, refuseIfNamed } from "./automations/set.ts";
import { noteActivity } from "./automations/timers.ts";
import { finishClosing } from "./changes/closing.ts";
import { followProtection } from "./changes/controls.ts";
import { closeWithTicket, notePush } from "./changes/lifecycle.ts";
import { driveAll, driveChange } from "./changes/pipeline.ts";
import { followPreviewPolicy, previewPush } from "./changes/previews/previews.ts";
import { followJob } from "./changes/results.ts";
import { clearDoubts, reopenReverted, startWatch } from "./changes/watch.ts";
import type { FreshEvent } from "./context.ts";
import { followReopening, noteRejection, noteRemarks, noteVerdict } from "./cycles/kickbacks.ts";
import { adoptAttachments } from "./documents/attachments.ts";
import { releaseImport } from "./imports/hold.ts";
import { followImportedName } from "./imports/state.ts";
import { endTurn } from "./improver/turns.ts";
import { countFailedChecks, countLateCost, countRun } from "./insight/runs.ts";
import { countStepIns } from "./insight/step-ins.ts";
import { followCycle } from "./insight/tickets.ts";
import {
  followAnswer,
  followStage,
  postComment,
  postDocument,
  postLesson,
  postOutcome,
  unlinkDeleted,
} from "./issues/posts.ts";
import { followConnection } from "./issues/settings.ts";
import { followBlocked, forgiveRuns } from "./ledger/brakes.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { clearFailure } from "./ledger/ending.ts";
import { steerLiveRun } from "./ledger/lease.ts";
import { cancelMootJobs, followRenumbering, followTicket } from "./ledger/premise.ts";
import { stirQueue } from "./ledger/watch.ts";
import { restoreUnpromoted, retirePromoted } from "./lessons/promotion.ts";
import { passOnClassification } from "./messages/classify.ts";
import { tellOutcomes } from "./messages/outcomes.ts";
import { passOnRelease } from "./publishing/command.ts";
import { tellQueuesOfHalt } from "./publishing/news.ts";
import { countDenials } from "./suggestions/suggestions.ts";
import { forgetReadMentions, noteMentions } from "./tickets/mentions.ts";
import { followAmendment } from "./workflow/amendment.ts";
import { askAboutRevision, dropNeedlessQuestions, sendBack } from "./workflow/approved.ts";
import { refuseAgentsMove, refuseEarlyStart, returnToStage } from "./workflow/course.ts";
import { replyToUnknownNumbers } from "./workflow/draft.ts";

type Reaction<Type extends EventType> = (ctx: LedgerContext, event: FreshEvent<Type>) => void;

const onTouch = [forgiveRuns, settleHeld];

const reactions: { [Type in EventType]?: Reaction<Type>[] } = {
  "ticket.created": [refuseEarlyStart, adoptAttachments, followCycle, setOff],
  "ticket.changed": [
    refuseAgentsMove,
    refuseEarlyStart,
    adoptAttachments,
    followCycle,
    followReopening,
    followTicket,
    cancelMootJobs,
    clearFailure,
    followBlocked,
    ...onTouch,
    askAboutTicket,
    dropNeedlessQuestions,
    askAgain,
    setOff,
    driveChange,
    followStage,
  ],
  "ticket.deleted": [
    cancelMootJobs,
    clearFailure,
    followBlocked,
    settleHeld,
    dropNeedlessQuestions,
    askAgain,
    setOff,
    closeWithTicket,
    unlinkDeleted,
  ],
  "read.marked": [forgetReadMentions],
  "comment.added": [
    adoptAttachments,
    noteMentions,
    steerLiveRun,
    ...onTouch,
    returnToStage,
    setOff,
    replyToUnknownNumbers,
    postComment,
  ],
  "document.written": [askAboutRevision, askAgain, postDocument],
  "document.deleted": [dropNeedlessQuestions, askAgain, postDocument],
  "job.proposed": [cancelMootJobs, clearFailure, askAboutJob, followRetry],
  "job.extended": [askAboutJob],
  "job.retried": onTouch,
  "job.ended": [
    cancelMootJobs,
    askAboutJob,
    passOnDiagnosis,
    passOnDelivery,
    passOnRelease,
    passOnClassification,
    followJob,
    endTurn,
    setOff,
    resumeAfterJob,
    finishClosing,
    forwardHandOver,
    driveChange,
  ],
  "run.started": [noteActivity],
  "run.reported-late": [countLateCost],
  "run.ended": [countRun, countDenials, notePush, askAboutJob],
  "base.moved": [setOff],
  "change.pushed": [cancelMootJobs, previewPush, driveChange],
  "change.checked": [countFailedChecks],
  "change.reviewed": [noteVerdict],
  "change.remarked": [noteRemarks],
  "change.requested": [driveChange],
  "change.updated": [cancelMootJobs, driveChange],
  "change.ready": [forwardReadiness],
  "change.merged": [retirePromoted, cancelMootJobs, leaveMergedBranch, startWatch, finishClosing, driveChange],
  "change.closed": [cancelMootJobs, finishClosing, driveChange],
  "change.reverted": [restoreUnpromoted, startWatch, reopenReverted, driveChange],
  "change.watched": [driveAll],
  "approval.asked": [forwardQuestion],
  "approval.ended": [
    noteRejection,
    forgiveRuns,
    stopIfRefused,
    followAmendment,
    resumeAfterAnswer,
    sendBack,
    followAnswer,
  ],
  "lesson.proposed": [forwardLesson, postLesson],
  "lesson.decided": [postOutcome],
  "lesson.changed": [postOutcome],
  "brake.released": [releaseHeld],
  "board.changed": [followAutonomy, followProtection, followPreviewPolicy, driveAll, followConnection],
  "problem.raised": [forwardProblem, setOff],
  "problem.cleared": [forwardClearing],
  "board.halted": [tellQueuesOfHalt, forwardHalt],
  "board.resumed": [tellQueuesOfHalt, forwardResume, releaseImport, clearDoubts, driveAll],
  "label.renamed": [followImportedName, followRename],
  "column.renamed": [followImportedName, followRename],
  "column.deleted": [refuseIfNamed],
  "column.renumbered": [followRenumbering],
  "member.removed": [refuseIfNamed],
};

export function react(ctx: LedgerContext): void {
  // First, while the events are only the request's own, and before a move to Done ends a ticket's cycle.
  countStepIns(ctx);
  // Reactions append to the list that is being walked.
  for (const event of ctx.events) {
    const reacting = { ...ctx, actor: signalbox, causeSeq: event.seq, lineage: event.lineage };
    for (const reaction of (reactions[event.type] ?? []) as Reaction<EventType>[]) reaction(reacting, event);
  }
  tellOutcomes(ctx);
  // The watch raises problems itself, and must not be woken by them. Reading changes nothing for it.
  if (ctx.events.some(({ type }) => !type.startsWith("problem.") && type !== "read.marked")) stirQueue(ctx);
}
