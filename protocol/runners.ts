import * as z from "zod";
import { editors, readers, runners } from "./actors.ts";
import { line, name, nothing, onBoard, page, shortPaging, text, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

/** What a runner says of itself when it starts. */
export const RunnerDetails = z.object({
  version: name,
  platform: name,
  claudeVersion: name.nullable(),
  slots: z.int().min(1).describe("How many jobs it takes at once"),
  sandbox: z.object({ on: z.boolean(), detail: text(limits.reasonChars).describe("When off: why, and the remedy") }),
});
export type RunnerDetails = z.infer<typeof RunnerDetails>;

export const Runner = z.object({
  name: z.string(),
  state: z.enum(["online", "offline", "out-of-service"]),
  outOfService: z.string().nullable().describe("Why, and what to do"),
  details: RunnerDetails.nullable(),
  update: z
    .enum(["available", "required"])
    .nullable()
    .describe("Set when it is older than the control plane. With `required`, it gets no job"),
  liveRuns: z.int(),
  lastSeenAt: time,
});
export type Runner = z.infer<typeof Runner>;

const onRunner = { ...onBoard, name };

export const runnerOperations = {
  listRunners: operation({
    summary: "List a board's runners",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/runners" },
    roles: readers,
    input: z.object({ ...onBoard, ...shortPaging }),
    reply: page(Runner),
  }),
  checkIn: operation({
    summary:
      "Announce a runner that has just started, which puts it in service; 409 beside the wrong repository, or if too old",
    store: "board",
    route: { method: "PUT", path: "/boards/{slug}/runners/{name}" },
    roles: runners,
    input: z.object({ ...onRunner, repository: line(500), details: RunnerDetails }),
    reply: Runner,
  }),
  resumeRunner: operation({
    summary: "Put a runner back in service",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/runners/{name}/resume" },
    roles: editors,
    input: z.object(onRunner),
    reply: Runner,
    audited: true,
  }),
  forgetRunner: operation({
    summary: "Take a runner off the list; it is back if it polls again",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/runners/{name}" },
    roles: editors,
    input: z.object(onRunner),
    reply: nothing,
  }),
};
