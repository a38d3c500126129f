import * as z from "zod";
import { Action, CreateTicket } from "./actions.ts";
import { admins, editors, nobody, people, readers } from "./actors.ts";
import { readAutomationFile } from "./automation-file.ts";
import { Severity } from "./boards.ts";
import { Condition } from "./conditions.ts";
import { id, idInUrl, line, name, nothing, onBoard, page, paging, shortPaging, time } from "./fields.ts";
import { Cause } from "./jobs.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { Trigger } from "./triggers.ts";

export const Automation = z.object({
  id: name,
  name: line(limits.titleChars).optional(),
  enabled: z.boolean().default(true),
  trigger: Trigger,
  conditions: z.array(Condition).max(limits.partsPerAutomation).default([]),
  actions: z.array(Action).max(limits.partsPerAutomation).default([]),
});
export type Automation = z.infer<typeof Automation>;

const minDescriptionLength = z.int().min(0).describe("No agent is run on a ticket with a shorter description");

const Automations = z.object({
  automations: z.array(Automation),
  minDescriptionLength: minDescriptionLength.nullable(),
  revision: z.int(),
});

const file = {
  automations: z
    .array(z.unknown())
    .max(limits.automationsPerBoard)
    .describe("As in the reply, or as KittyClaw writes them. Comments, trailing commas and any key case are accepted"),
  minDescriptionLength: minDescriptionLength.optional(),
  dailyBudgetUsd: z.number().max(1_000_000).optional().describe("Sets the policy; 0 or less lifts the limit"),
};

/** Something that a person should know about a set that is valid. */
export const Notice = z.object({ automationId: z.string().nullable(), field: z.string(), message: z.string() });
export type Notice = z.infer<typeof Notice>;

const Saved = Automations.extend({ notices: z.array(Notice), createdMembers: z.array(z.string()) });

export const Step = z.object({
  type: z.string(),
  state: z.enum(["succeeded", "failed", "skipped", "waiting"]),
  detail: z.string(),
  jobId: id.optional(),
  approvalId: id.optional(),
});
export type Step = z.infer<typeof Step>;

/** One time that an automation was set off, and how far its actions have got. */
export const Firing = z.object({
  id,
  automationId: z.string(),
  ticketId: id.nullable(),
  cause: Cause,
  state: z.enum(["waiting", "held", "succeeded", "failed", "cancelled"]).describe("held: by the brake on depth"),
  steps: z.array(Step),
  createdAt: time,
  endedAt: time.nullable(),
});
export type Firing = z.infer<typeof Firing>;

const Judgement = z.object({ holds: z.boolean(), why: z.string() });

export const Forecast = z.object({
  automationId: z.string(),
  fires: z.boolean().describe("If its trigger came now, with the ticket as it is"),
  trigger: Judgement,
  conditions: z.array(Judgement),
  stoppedBy: z.string().nullable().describe("`enabled`, `trigger`, or the first that fails, such as `conditions[1]`"),
});
export type Forecast = z.infer<typeof Forecast>;

const onAutomation = { ...onBoard, id: name };
const Webhook = z.object({ url: z.string(), secret: z.string() });

export const automationOperations = {
  getAutomations: operation({
    summary: "Read a board's automations. Only admins are shown the addresses, headers and variables in them",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/automations" },
    roles: readers,
    input: z.object(onBoard),
    reply: Automations,
    versioned: true,
  }),
  putAutomations: operation({
    summary: "Replace a board's automations. With any mistake, all are named and nothing changes",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/automations" },
    roles: admins,
    input: z.object({ ...onBoard, ...file, ifRevision: z.int().optional() }),
    readBody: readAutomationFile,
    reply: Saved,
    versioned: true,
    audited: true,
    secretFields: ["automations"],
  }),
  checkAutomations: operation({
    summary: "Answer as saving would, and change nothing",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/automation-check" },
    roles: [...editors, "runner"],
    reads: true,
    input: z.object({ ...onBoard, ...file }),
    readBody: readAutomationFile,
    reply: Saved,
  }),
  dryRunAutomations: operation({
    summary: "Say which automations would fire for a ticket, and what stops the others",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/tickets/{id}/dry-run" },
    roles: people,
    reads: true,
    input: z.object({
      ...onBoard,
      id: idInUrl,
      automations: file.automations.optional().describe("Unsaved ones to try"),
    }),
    readBody: readAutomationFile,
    reply: page(Forecast),
  }),
  listAutomationStates: operation({
    summary: "List each automation's next time and last firing",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/automation-states" },
    roles: readers,
    input: z.object({ ...onBoard, ...shortPaging }),
    reply: page(z.object({ id: z.string(), nextAt: time.nullable(), lastFiring: Firing.nullable() })),
  }),
  listFirings: operation({
    summary: "List the latest firings, newest first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/firings" },
    roles: readers,
    input: z.object({ ...onBoard, automationId: name.optional(), ticketId: idInUrl.optional(), ...paging }),
    reply: page(Firing),
  }),
  fireAutomation: operation({
    summary: "Carry out an automation's actions now, whatever its trigger and conditions say, and even when it is off",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/automations/{id}/fire", status: 201 },
    roles: admins,
    input: z.object({ ...onAutomation, ticketId: id.optional() }),
    reply: Firing,
    audited: true,
  }),
  getWebhook: operation({
    summary: "Read the address and the secret of an automation's webhook trigger",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/automations/{id}/webhook" },
    roles: admins,
    input: z.object(onAutomation),
    reply: Webhook,
  }),
  setWebhookSecret: operation({
    summary: "Replace a webhook's secret with a new one, or with the one that its sender gave you",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/automations/{id}/webhook" },
    roles: admins,
    input: z.object({ ...onAutomation, secret: line(200).min(16).optional() }),
    reply: Webhook,
    audited: true,
    secretFields: ["secret"],
  }),

  hearOfWebhook: operation({
    summary: "Fire an automation for a request whose signature has been checked",
    store: "board",
    roles: nobody,
    input: z.object({ ...onAutomation, payload: z.string() }),
    reply: z.object({ fired: z.boolean() }),
  }),
  hearOfAlert: operation({
    summary: "Learn that an alert about this board has begun or got worse",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, severity: Severity, title: z.string(), body: z.string() }),
    reply: nothing,
  }),
  fileTicket: operation({
    summary: "Create a ticket for another board's automation; null when its like is unfinished",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, order: CreateTicket }),
    reply: z.object({ ticketId: id.nullable() }),
  }),
};
