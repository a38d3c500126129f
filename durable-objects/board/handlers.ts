import { shortPage } from "../../protocol/paging.ts";
import type { Handlers } from "../runtime/context.ts";
import { deliverByCommand } from "./alerting/command.ts";
import { noteOnTriage, openTriage } from "./alerting/triage.ts";
import { decide, requireApproval } from "./approvals/approvals.ts";
import { listApprovals, showApproval } from "./approvals/views.ts";
import { fileTicket } from "./automations/actions/tickets.ts";
import { dryRunAutomations } from "./automations/dry-run.ts";
import { foreseeComment } from "./automations/foresee.ts";
import { fireAutomation, getWebhook, hearOfAlert, hearOfWebhook, setWebhookSecret } from "./automations/outside.ts";
import { checkAutomations, getAutomations, putAutomations } from "./automations/save.ts";
import { listAutomationStates, listFirings } from "./automations/views.ts";
import { getBase, reportBase } from "./changes/base.ts";
import { closeChange, mergeChange, recheckChange, revertChange } from "./changes/controls.ts";
import {
  connectGitHub,
  disconnectGitHub,
  getGitHub,
  getGitHubWebhook,
  hearFromGitHub,
  testGitHub,
} from "./changes/forges/github/connection.ts";
import { requireChange } from "./changes/queries.ts";
import { getDiff, listChanges, showChange } from "./changes/views.ts";
import { hearOfWatch } from "./changes/watch.ts";
import { exportCycles } from "./cycles/markdown.ts";
import { listRecurringCorrections } from "./cycles/recurring.ts";
import { listCycles } from "./cycles/views.ts";
import {
  createAttachment,
  createLooseAttachment,
  deleteAttachment,
  getAttachmentContent,
  listAttachments,
} from "./documents/attachments.ts";
import {
  deleteDocument,
  getDocument,
  listDocumentRevisions,
  listDocuments,
  putDocument,
} from "./documents/documents.ts";
import { getNotebook, putNotebook } from "./documents/notebooks.ts";
import { pageOfEvents } from "./events/events.ts";
import { beginImport, failImport, finishImport } from "./imports/course.ts";
import { importFile } from "./imports/files.ts";
import { importRecords } from "./imports/records.ts";
import { importAutomations, importSetup } from "./imports/setup.ts";
import { getImport, listImportedTickets } from "./imports/state.ts";
import { nextTurn } from "./improver/turns.ts";
import { getBoardInsight, readFigures } from "./insight/views.ts";
import { acceptHeldComment, dismissHeldComment, getTicketIssue } from "./issues/held.ts";
import { checkGitHubIssues, getGitHubIssues, hearOfIssue, updateGitHubIssues } from "./issues/settings.ts";
import { releaseBrake } from "./ledger/brakes.ts";
import { claim } from "./ledger/claim.ts";
import { completeRun } from "./ledger/complete.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { retryTicket, stopJob } from "./ledger/controls.ts";
import { copyWorkspaceHalt, haltBoard, resumeBoard } from "./ledger/halts.ts";
import { checkLease, renewRun } from "./ledger/lease.ts";
import { getRunLog } from "./ledger/logs.ts";
import { requireJob, requireRun } from "./ledger/queries.ts";
import { checkIn, forgetRunner, listRunners, resumeRunner } from "./ledger/runners.ts";
import { listJobs, listRuns, showRun, showWithWait } from "./ledger/views.ts";
import { createLesson, deleteLesson, updateLesson } from "./lessons/edits.ts";
import { exportLessons, importLessons, matchLessons } from "./lessons/memory.ts";
import { promoteLesson } from "./lessons/promotion.ts";
import { decideLesson, proposeLesson } from "./lessons/proposals.ts";
import { requireLesson } from "./lessons/queries.ts";
import { copyWorkspaceLessons } from "./lessons/sharing.ts";
import { listLessons, showLesson } from "./lessons/views.ts";
import { classifyMessage } from "./messages/classify.ts";
import { checkFiling, fileMessage } from "./messages/file.ts";
import { getBoard, openBoard, updateBoard } from "./overview.ts";
import { recallRelease, releaseByCommand } from "./publishing/command.ts";
import { hearOfPublication } from "./publishing/news.ts";
import { getStorage } from "./retention/storage.ts";
import { getPolicy, updatePolicy } from "./settings/settings.ts";
import { inspectBoard } from "./status.ts";
import { dismissSuggestion, grantSuggestion, listSuggestions } from "./suggestions/suggestions.ts";
import { surveyBoard } from "./survey.ts";
import { updateTickets } from "./tickets/bulk.ts";
import { createColumn, deleteColumn, updateColumn } from "./tickets/columns.ts";
import { addComment, getTimeline, listComments, listMentions } from "./tickets/comments.ts";
import { getKanban } from "./tickets/kanban.ts";
import { putLabel, updateLabel } from "./tickets/labels.ts";
import { listTickets } from "./tickets/list.ts";
import { allMembers, createMember, forgetOtherBoard, updateMember } from "./tickets/members.ts";
import { requireTicket, showTicket } from "./tickets/read.ts";
import { deleteLabel, deleteMember, deleteTicket } from "./tickets/removal.ts";
import { scheduleTicket } from "./tickets/schedule.ts";
import { searchBoard } from "./tickets/search.ts";
import { markAllRead, markRead } from "./tickets/unread.ts";
import { createTicket, moveTicket, updateTicket } from "./tickets/write.ts";
import { deleteTile, listTiles, putTile } from "./tiles/tiles.ts";
import { undoEdits } from "./undo.ts";
import { getWorkflow, putWorkflow } from "./workflow/switch.ts";

export const handlers: Handlers<"board", LedgerContext> = {
  openBoard,
  getBoard,
  updateBoard,
  getPolicy,
  updatePolicy,
  listEvents: pageOfEvents,

  createColumn,
  updateColumn,
  deleteColumn,
  putLabel,
  updateLabel,
  deleteLabel,
  listMembers: (ctx, input) => shortPage(allMembers(ctx), input),
  createMember,
  updateMember,
  deleteMember,
  listSuggestions,
  grantSuggestion,
  dismissSuggestion,

  listTickets,
  getKanban,
  createTicket,
  getTicket: (ctx, { id }) => showTicket(ctx, requireTicket(ctx, id)),
  updateTicket,
  updateTickets,
  undoEdits,
  markRead: (ctx, { id, seq }) => markRead(ctx, { id: requireTicket(ctx, id).id, seq }),
  markAllRead,
  moveTicket,
  scheduleTicket,
  deleteTicket,
  listComments,
  createComment(ctx, { id, body, note }) {
    const effect = foreseeComment(ctx, requireTicket(ctx, id), body, note);
    return { ...addComment(ctx, id, body, note), effect };
  },
  foreseeComment: (ctx, { id, body }) => foreseeComment(ctx, requireTicket(ctx, id), body),
  listMentions,
  getTimeline,

  listDocuments,
  getDocument,
  putDocument,
  listDocumentRevisions,
  deleteDocument,
  listAttachments,
  createAttachment,
  createLooseAttachment,
  getAttachmentContent,
  deleteAttachment,
  getNotebook,
  putNotebook,

  getAutomations,
  putAutomations,
  checkAutomations,
  dryRunAutomations,
  listAutomationStates,
  listFirings,
  fireAutomation,
  getWebhook,
  setWebhookSecret,
  hearOfWebhook,
  hearOfAlert,
  fileTicket,

  getWorkflow,
  putWorkflow,

  listApprovals,
  getApproval: (ctx, { id }) => showApproval(ctx, requireApproval(ctx, id)),
  decideApproval: (ctx, input) => showApproval(ctx, decide(ctx, input)),

  listCycles,
  listRecurringCorrections,
  exportCycles,

  listLessons,
  getLesson: (ctx, { id }) => showLesson(ctx, requireLesson(ctx, id)),
  proposeLesson,
  decideLesson: (ctx, input) => showLesson(ctx, decideLesson(ctx, input)),
  createLesson: (ctx, input) => showLesson(ctx, createLesson(ctx, input)),
  updateLesson: (ctx, input) => showLesson(ctx, updateLesson(ctx, input)),
  promoteLesson: (ctx, input) => showLesson(ctx, promoteLesson(ctx, input)),
  deleteLesson,
  importLessons,
  exportLessons,
  matchLessons,
  copyWorkspaceLessons,

  getImproverTurn: nextTurn,

  listJobs,
  getJob: (ctx, { id }) => showWithWait(ctx, requireJob(ctx, id)),
  retryTicket,
  stopJob,
  claim,
  renewRun,
  completeRun,
  listRuns,
  getRun: (ctx, { id }) => showRun(ctx, requireRun(ctx, id)),
  getRunLog,
  getStorage,
  haltBoard,
  resumeBoard,
  copyWorkspaceHalt,
  checkLease,
  releaseBrake,
  getBase,
  reportBase,

  getBoardInsight,
  readFigures,
  surveyBoard,
  listTiles,
  putTile,
  deleteTile,

  listChanges,
  getChange: (ctx, { id }) => showChange(ctx, requireChange(ctx, id)),
  getDiff,
  mergeChange,
  recheckChange,
  closeChange,
  revertChange,
  hearOfWatch,

  getGitHub,
  connectGitHub,
  testGitHub,
  disconnectGitHub,
  getGitHubWebhook,
  hearFromGitHub(ctx, hint) {
    if (hint.issue) hearOfIssue(ctx, hint.issue);
    return hearFromGitHub(ctx, hint);
  },
  getGitHubIssues,
  updateGitHubIssues,
  checkGitHubIssues,
  getTicketIssue,
  acceptHeldComment,
  dismissHeldComment,

  getImport,
  listImportedTickets,
  beginImport,
  importSetup,
  importAutomations,
  importFile,
  importRecords,
  finishImport,
  failImport,

  fileMessage,
  checkFiling,
  classifyMessage,
  openTriage,
  noteOnTriage,
  deliverByCommand,
  releaseByCommand,
  recallRelease,
  hearOfPublication,
  inspectBoard,
  searchBoard,

  listRunners: (ctx, input) => shortPage(listRunners(ctx), input),
  checkIn,
  resumeRunner,
  forgetRunner,
  forgetOtherBoard,
  closeSockets(ctx, { credentialIds }) {
    ctx.signals.push({ type: "revoked", credentialIds });
    return null;
  },
};
