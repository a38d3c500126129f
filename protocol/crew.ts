/** The agents that every board starts with, each with the least access that does its job. */
import { IMPROVER, PLANNER, SPEC_WRITER } from "./agent-names.ts";
import { defaultProfile, type Profile } from "./members.ts";

const reading: Profile = {
  ...defaultProfile,
  access: "read-only",
  allowedTools: ["Read", "Grep", "Glob"],
  maxTurns: 60,
};
const testing: Profile = { ...defaultProfile, access: "scratch", allowedTools: ["Read", "Grep", "Glob", "Bash"] };

export const crew: Record<string, { displayName: string; profile: Profile }> = {
  // It does most of the work, so the board's own daily budget is its limit.
  programmer: { displayName: "Programmer", profile: { ...defaultProfile, dailyBudgetUsd: null } },
  reviewer: { displayName: "Reviewer", profile: { ...reading, maxTurns: 200 } },
  triage: { displayName: "Triage", profile: { ...reading, maxTurns: 40, timeLimitSeconds: 600 } },
  groomer: { displayName: "Groomer", profile: reading },
  [SPEC_WRITER]: { displayName: "Spec writer", profile: { ...reading, maxTurns: 100 } },
  [PLANNER]: { displayName: "Planner", profile: { ...reading, maxTurns: 100 } },
  producer: { displayName: "Producer", profile: reading },
  "qa-tester": { displayName: "QA tester", profile: { ...testing, canClose: true } },
  "code-janitor": { displayName: "Code janitor", profile: defaultProfile },
  evaluator: { displayName: "Evaluator", profile: { ...reading, autonomy: "quiet" } },
  auditor: { displayName: "Auditor", profile: { ...reading, maxTurns: 150, seesFailures: true } },
  orchestrator: { displayName: "Orchestrator", profile: { ...reading, canClose: true } },
  [IMPROVER]: {
    displayName: "Improver",
    profile: {
      ...reading,
      access: "write",
      // The CLI judges Write by the rule for Edit. Its own rule only makes the tool exist.
      allowedTools: [...reading.allowedTools, "Edit(./.agents/**/*.md)", "Write(./.agents/**/*.md)"],
    },
  },
};
