import * as z from "zod";
import { admins, people } from "./actors.ts";
import { line, nothing, onBoard, page, shortPaging, slug, time } from "./fields.ts";
import { Member } from "./members.ts";
import { operation } from "./operation.ts";
import { runId } from "./runs.ts";

/** A rule that an agent's profile lacks, and whose lack has turned it away in several runs. */
export const Suggestion = z.object({
  agent: z.string(),
  rule: z.string().describe("As it would be added to the profile's `allowedTools`"),
  denials: z.int(),
  runs: z.int().describe("How many runs those were in"),
  examples: z.array(z.string()).describe("The latest calls, as the agent wrote them"),
  runIds: z.array(runId).describe("The latest of the runs, newest first"),
  lastDeniedAt: time,
});
export type Suggestion = z.infer<typeof Suggestion>;

const onSuggestion = z.object({ ...onBoard, name: slug, rule: line(200).describe("Exactly as it was suggested") });

export const suggestionOperations = {
  listSuggestions: operation({
    summary: "List the rules that agents keep being denied, the most denied first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/permission-suggestions" },
    roles: people,
    input: z.object({ ...onBoard, agent: slug.optional(), ...shortPaging }),
    reply: page(Suggestion),
  }),
  grantSuggestion: operation({
    summary: "Add a suggested rule to an agent's allowed tools",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/members/{name}/permission-suggestions/grant" },
    roles: admins,
    input: onSuggestion,
    reply: Member,
    audited: true,
  }),
  dismissSuggestion: operation({
    summary: "Turn a suggested rule down, so that it is not suggested for this agent again",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/members/{name}/permission-suggestions/dismiss" },
    roles: admins,
    input: onSuggestion,
    reply: nothing,
    audited: true,
  }),
};
