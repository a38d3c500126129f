import { wholePage } from "../../protocol/paging.ts";
import type { Handlers } from "../runtime/context.ts";
import { deliverByCommand } from "./alerting/command.ts";
import { noteOnTriage, openTriage } from "./alerting/triage.ts";
import { getAutomations, putAutomations } from "./automations/save.ts";
import { pageOfEvents } from "./events/events.ts";
import { claim } from "./ledger/claim.ts";
import { completeRun } from "./ledger/complete.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { retryTicket, stopJob } from "./ledger/controls.ts";
import { copyWorkspaceHalt, haltBoard, resumeBoard } from "./ledger/halts.ts";
import { renewRun } from "./ledger/lease.ts";
import { getRunLog } from "./ledger/logs.ts";
import { requireRun } from "./ledger/queries.ts";
import { checkIn, forgetRunner, listRunners, resumeRunner } from "./ledger/runners.ts";
import { listJobs, listRuns, showRun } from "./ledger/views.ts";
import { getBoard, openBoard, updateBoard } from "./overview.ts";
import { getPolicy, updatePolicy } from "./settings/settings.ts";
import { inspectBoard } from "./status.ts";
import { createColumn, deleteColumn, updateColumn } from "./tickets/columns.ts";
import { createComment, getTimeline, listComments, listMentions } from "./tickets/comments.ts";
import { putLabel } from "./tickets/labels.ts";
import { listTickets } from "./tickets/list.ts";
import { allMembers, createMember, updateMember } from "./tickets/members.ts";
import { requireTicket, showTicket } from "./tickets/read.ts";
import { deleteLabel, deleteMember, deleteTicket } from "./tickets/removal.ts";
import { createTicket, moveTicket, updateTicket } from "./tickets/write.ts";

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
  deleteLabel,
  listMembers: (ctx) => wholePage(allMembers(ctx)),
  createMember,
  updateMember,
  deleteMember,

  listTickets,
  createTicket,
  getTicket: (ctx, { id }) => showTicket(ctx, requireTicket(ctx, id)),
  updateTicket,
  moveTicket,
  deleteTicket,
  listComments,
  createComment,
  listMentions,
  getTimeline,

  getAutomations,
  putAutomations,

  listJobs,
  retryTicket,
  stopJob,
  claim,
  renewRun,
  completeRun,
  listRuns,
  getRun: (ctx, { id }) => showRun(requireRun(ctx, id)),
  getRunLog,
  haltBoard,
  resumeBoard,
  copyWorkspaceHalt,
  checkLease: () => null,

  openTriage,
  noteOnTriage,
  deliverByCommand,
  inspectBoard,

  listRunners: (ctx) => wholePage(listRunners(ctx)),
  checkIn,
  resumeRunner,
  forgetRunner,
  closeSockets(ctx, { credentialIds }) {
    ctx.signals.push({ type: "revoked", credentialIds });
    return null;
  },
};
