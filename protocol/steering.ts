/** What a comment sets off, what a run is asked to respond to, and how it does. */
import * as z from "zod";
import { editors } from "./actors.ts";
import { Cycle } from "./cycles.ts";
import { id, idInUrl, line, onBoard, text } from "./fields.ts";
import { Wait } from "./jobs.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

/** Text with `<!-- signalbox -->` in it is a program's, under whoever's name it comes. Markdown does not show it. */
export const hasBotMarker = (body: string) => /<!--\s*signalbox\s*-->/i.test(body);

export const Steering = z.object({
  commentIds: z.array(id).describe("People's comments that this agent has yet to respond to"),
  onlyComments: z.boolean().describe("The run has no other task, so if they are all questions it changes nothing"),
  cycles: z
    .array(Cycle.pick({ id: true, kind: true, by: true, text: true, directives: true }))
    .describe("Kickbacks that wait for this agent, or have a directive left open"),
});
export type Steering = z.infer<typeof Steering>;

export const AgentResponse = z.object({
  commentId: id.optional().describe("The comment that asked it"),
  cycleId: id.optional().describe("Or the kickback that did"),
  takenAs: z.enum(["question", "directive"]).describe("question: it asks for no change"),
  asked: line(limits.titleChars).describe("In one short sentence that makes sense without the ticket"),
  response: text(limits.responseChars).describe("Markdown: the answer, or what you did, or why you did not"),
  open: z.boolean().optional().describe("A directive that you have not carried out in full"),
});
export type AgentResponse = z.infer<typeof AgentResponse>;

/** The runner and the board both go by this. A comment that the report leaves out may have been a directive. */
export function onlyAnswers(
  { onlyComments, commentIds }: Omit<Steering, "cycles">,
  responses: AgentResponse[] = [],
): boolean {
  return (
    onlyComments &&
    responses.length > 0 &&
    responses.every(({ takenAs }) => takenAs === "question") &&
    commentIds.every((id) => responses.some(({ commentId }) => commentId === id))
  );
}

export const CommentEffect = z.object({
  steers: z.string().nullable().describe("The agent whose live run hears it"),
  starts: z.array(
    z.object({
      agent: z.string(),
      jobId: id.nullable().describe("Set when a job that already waits takes it on"),
      waitingFor: Wait.nullable(),
    }),
  ),
  automationIds: z.array(z.string()).describe("Those that it sets off"),
  freshBranch: z.boolean().describe("The ticket's work is merged, so a directive starts a new change"),
  message: z.string().describe("All of this in words"),
});
export type CommentEffect = z.infer<typeof CommentEffect>;

export const steeringOperations = {
  foreseeComment: operation({
    summary: "Say who would hear or run if you made this comment now. Nothing is stored",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/tickets/{id}/comment-forecast" },
    roles: editors,
    reads: true,
    input: z.object({ ...onBoard, id: idInUrl, body: text(limits.commentChars).default("") }),
    reply: CommentEffect,
  }),
};
