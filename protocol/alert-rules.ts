import * as z from "zod";
import { Author, admins, editors, people } from "./actors.ts";
import { Severity } from "./boards.ts";
import { id, idInUrl, line, nothing, page, shortPaging, slug, time, webUrl } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

export const AlertRoute = z.strictObject({
  board: slug.nullable().default(null).describe("null matches any"),
  severity: Severity.nullable().default(null).describe("null matches any"),
  action: z.enum(["notify", "triage", "record"]),
  channelIds: z.array(id).max(limits.channels).default([]).describe("Empty means every channel that is not on standby"),
});
export type AlertRoute = z.infer<typeof AlertRoute>;

const seconds = z.int().min(1).max(2_592_000);

const settingFields = z.object({
  routes: z.array(AlertRoute).max(limits.alertRoutes).describe("The first that matches decides"),
  repeatSeconds: seconds.describe("Between reminders of an alert that nobody has acknowledged"),
  groupSeconds: seconds.describe("The first pause in a burst of notifications; each later one doubles it"),
  flapSeconds: z.int().min(0).max(86_400).describe("An alert that is back within this time is flapping"),
  settleSeconds: z.int().min(0).max(86_400).describe("How long it must then stay before a person is told again"),
  triageSeconds: seconds.describe("How long a warning waits for a diagnosis"),
  triageBoard: slug.nullable().describe("Where warnings that name no board are triaged"),
  reportsPerMinute: z.int().min(1).nullable().describe("Per credential; null lifts the limit"),
});
export type AlertSettingFields = z.infer<typeof settingFields>;

export const defaultAlertSettings: AlertSettingFields = {
  routes: [],
  repeatSeconds: 14_400,
  groupSeconds: 5,
  flapSeconds: 600,
  settleSeconds: 120,
  triageSeconds: 900,
  triageBoard: null,
  reportsPerMinute: 600,
};

export const AlertSettings = settingFields.extend({
  deadMan: z
    .object({ host: z.string(), lastPingAt: time.nullable(), lastError: z.string().nullable() })
    .nullable()
    .describe("The outside service that is pinged after each sound sweep. Its address is a secret"),
});
export type AlertSettings = z.infer<typeof AlertSettings>;

export const Silence = z.object({
  id,
  board: z.string().nullable(),
  severity: Severity.nullable(),
  text: z.string().nullable().describe("Occurs in the alert's title or key, in any letter case"),
  reason: z.string(),
  startsAt: time,
  endsAt: time,
  createdBy: Author,
});
export type Silence = z.infer<typeof Silence>;

export const alertRuleOperations = {
  getAlertSettings: operation({
    summary: "Read the routes and timings of alerts",
    store: "alerts",
    route: { method: "GET", path: "/alert-settings" },
    roles: people,
    input: z.object({}),
    reply: AlertSettings,
  }),
  updateAlertSettings: operation({
    summary: "Change the routes and timings of alerts, or the dead-man URL",
    store: "alerts",
    route: { method: "PATCH", path: "/alert-settings" },
    roles: admins,
    input: z.strictObject({ ...settingFields.partial().shape, deadManUrl: webUrl.nullish() }),
    reply: AlertSettings,
    audited: true,
    secretFields: ["deadManUrl"],
  }),
  listSilences: operation({
    summary: "List the silences that have not ended",
    store: "alerts",
    route: { method: "GET", path: "/silences" },
    roles: people,
    forAnyBoard: true,
    input: z.object(shortPaging),
    reply: page(Silence),
  }),
  createSilence: operation({
    summary: "Keep matching alerts quiet for a time. A field that is left out matches anything",
    store: "alerts",
    route: { method: "POST", path: "/silences", status: 201 },
    roles: editors,
    forAnyBoard: true,
    input: z.strictObject({
      board: slug.nullish(),
      severity: Severity.nullish(),
      text: line(limits.titleChars).nullish(),
      reason: line(limits.reasonChars),
      startsAt: time.optional(),
      endsAt: time,
    }),
    reply: Silence,
    audited: true,
  }),
  deleteSilence: operation({
    summary: "End a silence now",
    store: "alerts",
    route: { method: "DELETE", path: "/silences/{id}" },
    roles: editors,
    forAnyBoard: true,
    input: z.object({ id: idInUrl }),
    reply: nothing,
    audited: true,
  }),
};
