/** What `Alerts` and a board say to each other about a warning that an agent looks into first. */
import * as z from "zod";
import { nobody } from "./actors.ts";
import { id, nothing, onBoard } from "./fields.ts";
import { operation } from "./operation.ts";

export const TRIAGE_AGENT = "triage";

/** An alert that comes back after it has ended is a new episode, with a ticket of its own. */
const episode = { alertId: id, episode: z.int() };

export const TriageNews = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("opened"), ticketId: id, hasRunner: z.boolean() }),
  z.object({ kind: z.literal("diagnosed"), diagnosis: z.string() }),
  z.object({ kind: z.literal("impossible"), why: z.string() }),
]);
export type TriageNews = z.infer<typeof TriageNews>;

export const triageOperations = {
  openTriage: operation({
    summary: "Open the triage ticket for an alert",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, ...episode, title: z.string(), description: z.string() }),
    reply: nothing,
  }),
  noteOnTriage: operation({
    summary: "Add a note to an alert's triage ticket, and close it when the alert has ended",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, ...episode, note: z.string(), ended: z.boolean() }),
    reply: nothing,
  }),
  hearOfTriage: operation({
    summary: "Learn how an alert's triage is going",
    store: "alerts",
    roles: nobody,
    input: z.object({ ...episode, news: TriageNews }),
    reply: nothing,
  }),
};
