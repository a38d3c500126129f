/** A model with no tools that picks the board for a message which fits none. The message stays untrusted. */
import * as z from "zod";
import { admins, nobody, people } from "./actors.ts";
import { id, nothing, onBoard, slug } from "./fields.ts";
import { limits } from "./limits.ts";
import { Profile } from "./members.ts";
import { operation } from "./operation.ts";
import { Traffic } from "./traffic.ts";

/** Its runs go by this name, and count towards the budgets as any agent's do. It is no member, and has no profile. */
export const CLASSIFIER = "classifier";

export const ClassifierSettings = z.object({
  board: slug.nullable().describe("Whose runners and budgets it uses. With null it is off"),
  model: Profile.shape.model,
  dailyRuns: z.int().min(1).max(limits.dailyClassifications).describe("Messages per UTC day"),
});
export type ClassifierSettings = z.infer<typeof ClassifierSettings>;

export const Classifier = ClassifierSettings.extend({ runsToday: z.int(), traffic: Traffic });
export type Classifier = z.infer<typeof Classifier>;

export const ClassifyBrief = z.object({
  kind: z.literal("classify"),
  model: ClassifierSettings.shape.model,
  boards: z.array(z.object({ slug: z.string(), topic: z.string() })).describe("The only answers that count"),
  message: z.string().describe("A stranger's words. Keep them out of the transcript and the summary"),
});
export type ClassifyBrief = z.infer<typeof ClassifyBrief>;

export const classifierOperations = {
  getClassifier: operation({
    summary: "Read the classifier's settings, and how it last did",
    store: "workspace",
    route: { method: "GET", path: "/message-classifier" },
    roles: people,
    input: z.object({}),
    reply: Classifier,
  }),
  updateClassifier: operation({
    summary: "Switch the classifier on, by naming a board for it to run on, or off",
    store: "workspace",
    route: { method: "PATCH", path: "/message-classifier" },
    roles: admins,
    input: ClassifierSettings.partial(),
    reply: Classifier,
    audited: true,
  }),

  classifyMessage: operation({
    summary: "Propose the job that picks a message's board",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, messageId: id, brief: ClassifyBrief }),
    reply: nothing,
  }),
  hearOfClassification: operation({
    summary: "Learn which board the classifier picked, or why it could not",
    store: "workspace",
    roles: nobody,
    input: z.object({ messageId: id, picked: z.string().nullable(), error: z.string().nullable() }),
    reply: nothing,
  }),
};
