/** Spec, plan, implement: columns and automations that a board can switch on together. */
import * as z from "zod";
import { admins, readers } from "./actors.ts";
import { Notice } from "./automations.ts";
import { id, onBoard } from "./fields.ts";
import { operation } from "./operation.ts";

export const OpenQuestion = z.object({
  number: z.int().describe('A comment that says "Q1: …" answers number 1'),
  text: z.string(),
  choices: z.array(z.string()).describe("Answers that the writer offers"),
});
export type OpenQuestion = z.infer<typeof OpenQuestion>;

/** A column in which an agent writes a document, and a person approves it. */
export const Stage = z.object({
  automationId: z.string(),
  enabled: z.boolean(),
  column: z.string(),
  writer: z.string(),
  document: z.string(),
});
export type Stage = z.infer<typeof Stage>;

export const DocumentText = z.object({ name: z.string(), revision: z.int(), body: z.string() });
export type DocumentText = z.infer<typeof DocumentText>;

/** What a stage's writer is given. */
export const Draft = z.object({
  document: z.string(),
  current: DocumentText.nullable().describe("Null until it is first written"),
  answered: z
    .array(OpenQuestion.extend({ commentId: id }))
    .describe("The open questions that are answered by the comments which the run is to respond to"),
  relatedWork: z.string().nullable(),
});
export type Draft = z.infer<typeof Draft>;

const Workflow = z.object({
  enabled: z.boolean().describe("Any of its automations is on"),
  stages: z.array(Stage).describe("As the board's automations now have them, in their order"),
});
export type Workflow = z.infer<typeof Workflow>;

export const workflowOperations = {
  getWorkflow: operation({
    summary: "Read whether the board works by spec, plan and implement",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/workflow" },
    roles: readers,
    input: z.object(onBoard),
    reply: Workflow,
  }),
  putWorkflow: operation({
    summary: "Switch the workflow on, which first adds its columns and automations, or off, which removes nothing",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/workflow" },
    roles: admins,
    input: z.object({ ...onBoard, enabled: z.boolean() }),
    reply: Workflow.extend({ notices: z.array(Notice) }),
    audited: true,
  }),
};
