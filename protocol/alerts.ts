import * as z from "zod";
import { Author, editors, nobody, readers } from "./actors.ts";
import { Severity } from "./boards.ts";
import { Delivery } from "./channels.ts";
import {
  flagInUrl,
  id,
  idInUrl,
  line,
  nothing,
  onBoard,
  orAbsent,
  page,
  paging,
  slug,
  text,
  time,
  webUrl,
} from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

export const AlertState = z.enum(["firing", "acknowledged", "snoozed", "resolved"]);
export type AlertState = z.infer<typeof AlertState>;

/** Why a person was or was not told. */
export const Decision = z.object({
  kind: z.enum([
    "notified",
    "recorded",
    "duplicate",
    "triage",
    "acknowledged",
    "snoozed",
    "silenced",
    "inhibited",
    "flapping",
    "no-channel",
    "resolved",
  ]),
  message: z.string(),
});
export type Decision = z.infer<typeof Decision>;

export const AlertSource = z.enum(["api", "alertmanager", "monitor", "board", "ticket", "automation", "signalbox"]);
export type AlertSource = z.infer<typeof AlertSource>;

export const Alert = z.object({
  id,
  key: z.string().describe("The key that it was given, or else its class"),
  board: z.string().nullable(),
  source: AlertSource,
  title: z.string().describe("As last reported"),
  body: z.string(),
  url: z.string().nullable().describe("What it is about: a path in the dashboard, or an address that the sender gave"),
  severity: Severity.describe("The worst that has been reported"),
  state: AlertState,
  count: z.int(),
  flapping: z.boolean(),
  decision: Decision.describe("The latest"),
  triage: z.object({ board: z.string(), ticketId: id.nullable(), diagnosis: z.string().nullable() }).nullable(),
  acknowledgedBy: Author.nullable(),
  snoozedUntil: time.nullable(),
  firstSeenAt: time,
  lastSeenAt: time,
  notifiedAt: time.nullable().describe("When a channel last accepted a notification of it"),
  resolvedAt: time.nullable(),
});
export type Alert = z.infer<typeof Alert>;

/** Consecutive reports that met the same decision share one entry. */
export const HistoryEntry = Decision.extend({
  reports: z.int().describe("0 when time or a person brought the decision about"),
  firstAt: time,
  lastAt: time,
});
export type HistoryEntry = z.infer<typeof HistoryEntry>;

const reportFields = {
  title: line(limits.titleChars),
  severity: Severity,
  key: orAbsent(line(limits.alertKeyChars)).describe("Without one, the title's class is the alert's identity"),
  body: orAbsent(text(limits.alertBodyChars)),
  board: slug.nullish(),
  url: orAbsent(webUrl),
  site: orAbsent(line(255).toLowerCase()).describe("The host that it is about, with its port if it has one"),
  outage: z.boolean().optional().describe("The whole `site` is down, which hides other alerts about it"),
  resolved: z.boolean().optional().describe("The problem has ended"),
};

/** A report from one of Signalbox's own parts. Each says when its problem ends. */
export const OwnReport = z.object({
  ...reportFields,
  source: AlertSource,
  url: z.string().optional(),
  skipTriage: z.boolean().optional().describe("No agent could look into it, or doing so could feed the alert"),
  endsAt: time.optional().describe("It resolves then, unless it has been reported again"),
});
export type OwnReport = z.infer<typeof OwnReport>;

const onAlert = { id: idInUrl };

export const alertOperations = {
  raiseAlert: operation({
    summary: "Report a problem, or its end. Repeats are counted on one alert",
    store: "alerts",
    route: { method: "POST", path: "/alerts" },
    roles: [...editors, "runner", "ingest"],
    forAnyBoard: true,
    input: z.object(reportFields),
    reply: Alert,
  }),
  listAlerts: operation({
    summary: "List alerts, newest first",
    store: "alerts",
    route: { method: "GET", path: "/alerts" },
    roles: readers,
    forAnyBoard: true,
    input: z.object({
      board: slug.optional(),
      state: AlertState.optional(),
      open: flagInUrl.optional().describe("Only those that are not resolved"),
      severity: Severity.optional(),
      key: reportFields.key,
      ...paging,
    }),
    reply: page(Alert),
    tool: "list_alerts",
  }),
  getAlert: operation({
    summary: "Read an alert, with why each report did or did not notify, and what became of each notification",
    store: "alerts",
    route: { method: "GET", path: "/alerts/{id}" },
    roles: readers,
    forAnyBoard: true,
    input: z.object(onAlert),
    reply: Alert.extend({ history: z.array(HistoryEntry).describe("Newest first"), deliveries: z.array(Delivery) }),
    tool: "get_alert",
  }),
  acknowledgeAlert: operation({
    summary: "Say that you know. It stays quiet until it gets worse or ends",
    store: "alerts",
    route: { method: "POST", path: "/alerts/{id}/acknowledge" },
    roles: editors,
    forAnyBoard: true,
    input: z.object(onAlert),
    reply: Alert,
    audited: true,
    tool: "acknowledge_alert",
  }),
  snoozeAlert: operation({
    summary: "Keep an alert quiet for a while; it notifies again if it is still firing then",
    store: "alerts",
    route: { method: "POST", path: "/alerts/{id}/snooze" },
    roles: editors,
    forAnyBoard: true,
    input: z.object({ ...onAlert, seconds: z.int().min(1).max(2_592_000).default(3600) }),
    reply: Alert,
    audited: true,
  }),
  resolveAlert: operation({
    summary: "Say that the problem has ended",
    store: "alerts",
    route: { method: "POST", path: "/alerts/{id}/resolve" },
    roles: editors,
    forAnyBoard: true,
    input: z.object(onAlert),
    reply: Alert,
    audited: true,
  }),

  reportAlerts: operation({
    summary: "Take reports from Signalbox's own parts, or translated ones. Past the rate limit some are refused",
    store: "alerts",
    roles: nobody,
    input: z.object({ reports: z.array(OwnReport) }),
    reply: z.object({ refused: z.int(), retryAfterSeconds: z.int() }),
  }),
  clearAlert: operation({
    summary: "End the alert with this key, if there is one",
    store: "alerts",
    roles: nobody,
    input: z.object({ board: slug.nullable(), key: z.string() }),
    reply: nothing,
  }),
  callOffAlert: operation({
    summary: "End an alert whose problem is no longer watched, with `why` in the place of the word Resolved",
    store: "alerts",
    roles: nobody,
    input: z.object({ board: slug, key: z.string(), why: z.string() }),
    reply: nothing,
  }),
  meetBoard: operation({
    summary: "Learn of a new board",
    store: "alerts",
    roles: nobody,
    input: z.object(onBoard),
    reply: nothing,
  }),
  forgetBoard: operation({
    summary: "End the alerts of a board that has been deleted",
    store: "alerts",
    roles: nobody,
    input: z.object(onBoard),
    reply: nothing,
  }),
};
