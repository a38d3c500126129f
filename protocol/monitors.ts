import * as z from "zod";
import { admins, editors, nobody, people, readers } from "./actors.ts";
import { Severity } from "./boards.ts";
import {
  id,
  idInUrl,
  line,
  name,
  nothing,
  onBoard,
  page,
  shortPaging,
  slugify,
  time,
  timeZone,
  webUrl,
} from "./fields.ts";
import { operation } from "./operation.ts";

export const MonitorState = z.enum(["new", "up", "late", "down", "paused", "unknown"]);
export type MonitorState = z.infer<typeof MonitorState>;

const seconds = z.int().min(1).max(31_536_000);
const pingSlug = z.string().regex(/^[a-z0-9_-]{1,100}$/, "Use lower-case letters, digits, dashes and underscores");
const headerName = z.string().regex(/^[\w-]{1,100}$/, "Use a header's name");

/** The slug that a heartbeat's name stands for, which is empty for a name with no Latin letter or digit. */
export const pingSlugOf = (name: string) =>
  /^[\w-]{1,100}$/.test(name) ? name.toLowerCase() : name.split("_").map(slugify).join("_").slice(0, 90);

export const HeartbeatFields = z.object({
  pingSlug: pingSlug.describe("Its name in `/ping/<ping key>/<slug>`; made from its name unless given"),
  periodSeconds: seconds.nullable().describe("Give this or `cron`"),
  cron: line(200).nullable(),
  timeZone: timeZone.describe("For `cron`; UTC unless given"),
  graceSeconds: seconds.describe("How late a ping may be, and how long a run may take after `/start`"),
});
export type HeartbeatFields = z.infer<typeof HeartbeatFields>;

export const CanaryFields = z.object({
  url: webUrl,
  intervalSeconds: seconds,
  timeoutSeconds: z.int().min(1).max(30),
  expectedStatuses: z.array(z.int().min(100).max(599)).max(20).describe("Empty means any 2xx"),
  maxLatencyMs: z.int().min(1).nullable(),
  markers: z.array(line(500)).max(20).describe("Texts that the body must contain"),
  jsonChecks: z
    .array(z.strictObject({ path: line(200).describe("Such as db.ok or items[0].id"), equals: z.json().optional() }))
    .max(20)
    .describe("Without `equals`, the path need only exist"),
  headerChecks: z.array(z.strictObject({ name: headerName, contains: line(500).optional() })).max(20),
  showsRevision: z
    .boolean()
    .describe("Its headers or body hold the deployed commit's hash, so a watch can tell when a merge is live"),
  failuresToDown: z.int().min(1).max(100),
  successesToUp: z.int().min(1).max(100),
});
export type CanaryFields = z.infer<typeof CanaryFields>;

/** One probe of a canary, or one ping of a heartbeat. */
export const Observation = z.object({
  at: time,
  result: z.enum(["up", "down", "unknown", "start", "log"]),
  durationMs: z.int().nullable().describe("A probe's latency, or a run's time since its `/start`"),
  status: z.int().nullable().describe("The HTTP status, or the exit status"),
  detail: z.string().nullable().describe("Why a probe failed, or a ping's body"),
});
export type Observation = z.infer<typeof Observation>;

const common = {
  id,
  name: z.string(),
  severity: Severity,
  state: MonitorState,
  reason: z.string().nullable().describe("Why it is late, down or unknown"),
  since: time.describe("When it entered this state"),
  lastSeenAt: time.nullable().describe("The last ping or probe"),
  nextTimes: z.array(time).describe("When the next few pings or probes are due"),
  recent: z.array(Observation.pick({ result: true, durationMs: true })).describe("The last 30 outcomes, oldest first"),
};

export const Heartbeat = HeartbeatFields.extend({
  ...common,
  kind: z.literal("heartbeat"),
  pingUrl: z.string().nullable().describe("null for viewers and agents, since whoever has it can ping"),
  runningSince: time.nullable(),
});
export type Heartbeat = z.infer<typeof Heartbeat>;

export const Canary = CanaryFields.extend({
  ...common,
  kind: z.literal("canary"),
  uptime: z.number().nullable().describe("From 0 to 1, over the probes in its history that could look"),
  monthUptime: z.number().nullable().describe("The same over the last 30 days"),
  medianLatencyMs: z.int().nullable(),
});
export type Canary = z.infer<typeof Canary>;

export const Monitor = z.discriminatedUnion("kind", [Heartbeat, Canary]);
export type Monitor = z.infer<typeof Monitor>;

const editable = {
  name: name.optional(),
  severity: Severity.optional().describe("Of its alert; critical unless given"),
  ...HeartbeatFields.partial().shape,
  ...CanaryFields.partial().shape,
};
const onMonitor = { ...onBoard, id: idInUrl };
const PingKey = z.object({ pingKey: z.string(), url: z.string().describe("Add `/<slug>` to ping a heartbeat") });

export const monitorOperations = {
  listMonitors: operation({
    summary: "List a board's heartbeats and canaries",
    store: "monitors",
    route: { method: "GET", path: "/boards/{slug}/monitors" },
    roles: readers,
    input: z.object({ ...onBoard, ...shortPaging }),
    reply: page(Monitor),
    tool: "list_monitors",
  }),
  createMonitor: operation({
    summary: "Add a heartbeat or a canary. Only an admin may set a URL",
    store: "monitors",
    route: { method: "POST", path: "/boards/{slug}/monitors", status: 201 },
    roles: editors,
    input: z.strictObject({
      ...onBoard,
      kind: z.enum(["heartbeat", "canary"]),
      ...editable,
      name,
      uuid: z.guid().optional().describe("heartbeat: keep the id that its scripts already ping"),
    }),
    reply: Monitor,
    audited: true,
    secretFields: ["uuid"],
  }),
  getMonitor: operation({
    summary: "Read a monitor",
    store: "monitors",
    route: { method: "GET", path: "/boards/{slug}/monitors/{id}" },
    roles: readers,
    input: z.object(onMonitor),
    reply: Monitor,
  }),
  updateMonitor: operation({
    summary: "Change, pause or resume a monitor. Only an admin may set a URL",
    store: "monitors",
    route: { method: "PATCH", path: "/boards/{slug}/monitors/{id}" },
    roles: editors,
    input: z.strictObject({ ...onMonitor, ...editable, paused: z.boolean().optional() }),
    reply: Monitor,
    audited: true,
  }),
  deleteMonitor: operation({
    summary: "Delete a monitor, which ends its alert",
    store: "monitors",
    route: { method: "DELETE", path: "/boards/{slug}/monitors/{id}" },
    roles: editors,
    input: z.object(onMonitor),
    reply: nothing,
    audited: true,
  }),
  getMonitorHistory: operation({
    summary: "Read a monitor's latest probes or pings, newest first",
    store: "monitors",
    route: { method: "GET", path: "/boards/{slug}/monitors/{id}/history" },
    roles: readers,
    input: z.object({ ...onMonitor, ...shortPaging }),
    reply: page(Observation),
    tool: "get_monitor_history",
  }),
  previewSchedule: operation({
    summary: "Check a cron text and a time zone, and list their next times",
    store: "monitors",
    route: { method: "GET", path: "/boards/{slug}/schedule-preview" },
    roles: people,
    input: z.object({ ...onBoard, cron: line(200), timeZone: timeZone.default("UTC") }),
    reply: z.object({ nextTimes: z.array(time) }),
  }),
  preparePingKey: operation({
    summary: "Get the board's ping key, making it the first time",
    store: "monitors",
    route: { method: "POST", path: "/boards/{slug}/ping-key" },
    roles: [...editors, "runner", "ingest"],
    input: z.object(onBoard),
    reply: PingKey,
  }),
  setPingKey: operation({
    summary: "Replace the board's ping key with a new one, or with the one that your scripts already use",
    store: "monitors",
    route: { method: "PUT", path: "/boards/{slug}/ping-key" },
    roles: admins,
    input: z.object({
      ...onBoard,
      pingKey: z
        .string()
        .regex(/^[\w-]{22}$/, "Use 22 letters, digits, - or _")
        .optional(),
    }),
    reply: PingKey,
    audited: true,
    secretFields: ["pingKey"],
  }),
  startSelfTest: operation({
    summary: "Prove the alert path: a heartbeat that nobody pings goes down in seconds, notifies, and removes itself",
    store: "monitors",
    route: { method: "POST", path: "/boards/{slug}/self-test", status: 201 },
    roles: editors,
    input: z.object(onBoard),
    reply: z.object({ monitor: Monitor, alertKey: z.string().describe("Find its alert with `GET /alerts?key=`") }),
    audited: true,
  }),

  openMonitors: operation({
    summary: "Make a new board's store of monitors",
    store: "monitors",
    roles: nobody,
    input: z.object(onBoard),
    reply: nothing,
  }),
  ping: operation({
    summary: "Take a ping for the heartbeat with this uuid, or with this ping key and slug",
    store: "monitors",
    roles: nobody,
    input: z.object({
      ...onBoard,
      address: z.string(),
      pingSlug: pingSlug.optional(),
      create: z.boolean(),
      result: Observation.shape.result.exclude(["unknown"]),
      status: z.int().nullable(),
      rid: z.string().nullable(),
      body: z.string(),
    }),
    reply: z.object({ created: z.boolean() }),
  }),
  recordPingAddress: operation({
    summary: "Note which board a uuid or a ping key belongs to, or that it no longer does",
    store: "directory",
    roles: nobody,
    input: z.object({ ...onBoard, hash: z.string(), isListed: z.boolean() }),
    reply: nothing,
  }),
};
