import * as z from "zod";
import { admins, nobody, people } from "./actors.ts";
import { Alert } from "./alerts.ts";
import { Board, BoardEntry } from "./boards.ts";
import { id, nothing, onBoard, time } from "./fields.ts";
import { BoardInbox, Inbox, InboxItem } from "./inbox.ts";
import { Monitor } from "./monitors.ts";
import { operation } from "./operation.ts";
import { Halt, Policy } from "./policy.ts";
import { Runner } from "./runners.ts";

/** What one store has not been able to pass on. */
export const Backlog = z.object({
  pending: z.int(),
  oldestAt: time.nullable(),
  deadLetters: z.int(),
  lastError: z.string().nullable().describe("Of the newest dead letter, with what it was"),
});
export type Backlog = z.infer<typeof Backlog>;

const WorkStatus = Board.pick({ halts: true, today: true, jobs: true }).extend({
  ...Policy.pick({ dailyBudgetUsd: true, billing: true }).shape,
  runners: z.array(Runner),
  approvals: z.int().describe("How many wait"),
  tickets: z.int().describe("In all columns"),
  todo: z.int(),
  inProgress: z.int(),
  blocked: z.int(),
  inReview: z.int(),
  done: z.int(),
});
export type WorkStatus = z.infer<typeof WorkStatus>;

const AlertingStatus = z.object({
  alerts: z.array(Alert).describe("The worst 50 that are open"),
  openAlerts: z.int(),
  unansweredAlerts: z.int().describe("Warnings and critical alerts that nobody has acknowledged or snoozed"),
  channels: z.int(),
  hasDelivered: z.boolean().describe("One of the channels has accepted a notification or a test"),
  workingChannels: z.int().describe("Those that a critical alert would go to, and that are not known to fail"),
  pendingNotifications: z.int(),
  undeliveredNotifications: z.int().describe("In the last day"),
  lastSweepAt: time.nullable(),
  sweepOverdue: z.boolean(),
});
export type AlertingStatus = z.infer<typeof AlertingStatus>;

/** From best to worst. "unknown" means that Signalbox could not look, which is never "ok". */
export const Health = z.enum(["ok", "attention", "unknown", "down"]);
export type Health = z.infer<typeof Health>;

export const Finding = z.object({
  health: Health,
  message: z.string(),
  path: z.string().describe("Where in the dashboard to deal with it"),
  alertId: id.optional().describe("Set when it is one of `alerting.alerts`"),
});
export type Finding = z.infer<typeof Finding>;

export const BoardStatus = BoardEntry.extend({
  work: WorkStatus.nullable().describe("null when the board did not answer"),
  monitors: z.array(Monitor).nullable(),
});
export type BoardStatus = z.infer<typeof BoardStatus>;

export const Status = z.object({
  at: time,
  health: Health,
  headline: z.string(),
  findings: z.array(Finding).describe("Why it is not ok, worst first"),
  inbox: Inbox,
  halt: Halt.nullable().describe("The workspace's"),
  alerting: AlertingStatus.nullable(),
  boards: z.array(BoardStatus),
  backlogs: z.array(Backlog.extend({ store: z.string() })).describe("Of the stores that have one"),
});
export type Status = z.infer<typeof Status>;

const withBacklog = <Part extends z.ZodType>(status: Part) => z.object({ status, backlog: Backlog });

export const statusOperations = {
  getStatus: operation({
    summary: "Say whether everything is all right, and what needs a person, across all boards",
    store: "everywhere",
    route: { method: "GET", path: "/status" },
    roles: [...people, "runner"],
    forAnyBoard: true,
    input: z.object({}),
    reply: Status,
    tool: "get_status",
  }),
  settleDeadLetters: operation({
    summary: "Send every dead letter again, or discard them all",
    store: "everywhere",
    route: { method: "POST", path: "/dead-letters" },
    roles: admins,
    input: z.object({ action: z.enum(["retry", "discard"]) }),
    reply: nothing,
  }),

  inspectBoard: operation({
    summary: "Read a board's part of the status",
    store: "board",
    roles: nobody,
    reads: true,
    input: z.object(onBoard),
    reply: withBacklog(z.object({ work: WorkStatus, inbox: BoardInbox })),
  }),
  inspectMonitors: operation({
    summary: "Read the monitors' part of the status",
    store: "monitors",
    roles: nobody,
    reads: true,
    input: z.object(onBoard),
    reply: withBacklog(z.array(Monitor)),
  }),
  inspectAlerts: operation({
    summary: "Read the alerts' part of the status",
    store: "alerts",
    roles: nobody,
    reads: true,
    input: z.object({}),
    reply: withBacklog(AlertingStatus),
  }),
  inspectWorkspace: operation({
    summary: "Read the workspace's part of the status",
    store: "workspace",
    roles: nobody,
    reads: true,
    input: z.object({}),
    reply: withBacklog(z.object({ halt: Halt.nullable(), inbox: z.array(InboxItem) })),
  }),
  hearOfSweep: operation({
    summary: "Learn that the cron sweep has run, and which objects it found wanting",
    store: "alerts",
    roles: nobody,
    input: z.object({ overdue: z.array(z.string()), unreachable: z.array(z.string()), deadLetters: z.int() }),
    reply: nothing,
  }),
};
