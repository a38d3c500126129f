import * as z from "zod";
import { admins, readers } from "./actors.ts";
import { line, name, nothing, onBoard, page, shortPaging, slug, usd } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

const model = z.string().regex(/^[\w][\w.:@/[\]-]{0,199}$/, "Use a model name or alias, such as sonnet");
const namedThing = z.string().regex(/^\w[\w-]{0,63}$/, "Use letters, digits, dashes and underscores");

/** What an agent may use. It names things only: their definitions and values stay on the runner's machine. */
export const Profile = z.object({
  model: model.nullable().describe("null takes the CLI's default"),
  fallbackModel: model.nullable(),
  effort: z.enum(["low", "medium", "high", "xhigh", "max"]).nullable(),
  maxTurns: z.int().min(1).max(10_000),
  timeLimitSeconds: z.int().min(1).max(86_400),
  silenceLimitSeconds: z.int().min(1).max(86_400).describe("How long the agent may print nothing"),
  access: z
    .enum(["read-only", "scratch", "write"])
    .describe("scratch: it may run commands, and nothing that it writes is kept"),
  allowedTools: z
    .array(line(200).regex(/^[A-Za-z]\w*(\(.+\))?$/, "Use a tool such as WebSearch, or a rule such as Bash(npm test)"))
    .max(limits.toolsPerAgent)
    .describe("Claude Code tools or rules. Read-only access leaves out Bash, Edit and Write whatever this says"),
  mcpServers: z.array(namedThing).max(20).describe("By name, from `.agents/signalbox.json` or the user's Claude setup"),
  skills: z.array(namedThing).max(50).describe("By name, from the repository's or the user's Claude skills"),
  env: z
    .array(z.string().regex(/^(?!SIGNALBOX_)[A-Za-z_]\w{0,127}$/, "Use a variable's name, other than SIGNALBOX_*"))
    .max(50)
    .describe("Variables passed on from the runner's environment"),
  autonomy: z.enum(["ask", "report", "quiet"]).describe("Ask before each job, run and report, or run quietly"),
  dailyBudgetUsd: usd.nullable().describe("Its share of a UTC day; null leaves only the board's limit"),
  canClose: z.boolean().describe("It may move the ticket that it is working on to Done"),
  seesFailures: z.boolean().describe("It is given the board's latest failed runs"),
  boards: z.array(slug).max(50).describe("Other boards that it may read, and file tickets on"),
});
export type Profile = z.infer<typeof Profile>;

export const defaultProfile: Profile = {
  model: null,
  fallbackModel: null,
  effort: null,
  maxTurns: 200,
  timeLimitSeconds: 3600,
  silenceLimitSeconds: 900,
  access: "write",
  allowedTools: ["Read", "Grep", "Glob", "Bash", "Edit", "Write"],
  mcpServers: [],
  skills: [],
  env: [],
  autonomy: "report",
  dailyBudgetUsd: 20,
  canClose: false,
  seesFailures: false,
  boards: [],
};

export const Member = z.object({
  name: z.string().describe("As in an assignee or an @mention"),
  displayName: z.string(),
  kind: z.enum(["person", "agent"]),
  profile: Profile.nullable(),
});
export type Member = z.infer<typeof Member>;

const profileChanges = z.strictObject(Profile.partial().shape).optional();

export const memberOperations = {
  listMembers: operation({
    summary: "List the people and agents on a board",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/members" },
    roles: readers,
    input: z.object({ ...onBoard, ...shortPaging }),
    reply: page(Member),
  }),
  createMember: operation({
    summary: "Add a person or an agent to a board",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/members", status: 201 },
    roles: admins,
    input: z.object({
      ...onBoard,
      name: slug,
      displayName: name.optional(),
      kind: Member.shape.kind,
      profile: profileChanges,
    }),
    reply: Member,
    audited: true,
  }),
  updateMember: operation({
    summary: "Change a member's display name, or fields of an agent's profile",
    store: "board",
    route: { method: "PATCH", path: "/boards/{slug}/members/{name}" },
    roles: admins,
    input: z.object({ ...onBoard, name: slug, displayName: name.optional(), profile: profileChanges }),
    reply: Member,
    audited: true,
  }),
  deleteMember: operation({
    summary: "Remove a member; their tickets become unassigned",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/members/{name}" },
    roles: admins,
    input: z.object({ ...onBoard, name: slug }),
    reply: nothing,
    audited: true,
  }),
};
