/** What a runner is asked to do with a change, with no model involved, and what it answers. */
import * as z from "zod";
import { commit, line, slug, text } from "./fields.ts";
import { limits } from "./limits.ts";

const paths = z.array(text(1000)).max(limits.pathsListed);

export const CheckResult = z.object({
  command: text(limits.reasonChars),
  exitCode: z.int().nullable().describe("Null when it was stopped"),
  output: text(limits.checkOutputChars).describe("Its end, masked"),
});
export type CheckResult = z.infer<typeof CheckResult>;

/** What the runner saw the checks do on a commit, merged into the default branch as that then was. */
export const Evidence = z.object({
  commit,
  base: commit,
  forkPoint: commit.describe("The newest commit that the two have in common"),
  conflicts: paths.describe("With any, no check was run"),
  checks: z.array(CheckResult).max(limits.checksPerChange).describe("Setup is among them only if it failed"),
  protectedPaths: paths.describe("The files that it changes and that the policy protects"),
  sandboxed: z.boolean(),
});
export type Evidence = z.infer<typeof Evidence>;

export const Diff = z.object({
  text: text(limits.diffChars),
  omitted: paths.describe("Files left out for their size, or as binary"),
});
export type Diff = z.infer<typeof Diff>;

const onBranch = { branch: line(200), commit };

export const CheckBrief = z.object({
  kind: z.literal("check"),
  ...onBranch,
  protectedPaths: z.array(z.string()).describe("Git's glob pathspecs; a folder stands for all that is in it"),
});
export type CheckBrief = z.infer<typeof CheckBrief>;

export const MergeBrief = z.object({
  kind: z.literal("merge"),
  action: z.enum(["merge", "revert"]),
  ...onBranch,
  base: commit
    .nullable()
    .describe("For a merge: push only if the default branch is still here. Null takes it as it is"),
  forkPoint: commit.nullable().describe("For a revert: the change is all that lies between this and `commit`"),
  mergeCommit: commit.nullable().describe("For a revert: a commit of the default branch that contains the change"),
  message: z.string(),
});
export type MergeBrief = z.infer<typeof MergeBrief>;

const headMoved = z.object({ kind: z.literal("head-moved"), head: commit });

export const MergeResult = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("merged"), commit }).describe("Also when an earlier attempt did it"),
  headMoved,
  z.object({ kind: z.literal("base-moved") }),
  z
    .object({ kind: z.literal("refused"), why: text(limits.reasonChars) })
    .describe("It takes a person: says what to do"),
]);
export type MergeResult = z.infer<typeof MergeResult>;

/** How a check, merge or classify job that succeeded came out. Failing checks are a result, and no failure of the job. */
export const JobResult = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("checked"), evidence: Evidence, diff: Diff }),
  ...MergeResult.options,
  z.object({ kind: z.literal("classified"), board: slug.nullable() }),
]);
export type JobResult = z.infer<typeof JobResult>;
