/** The instructions that stand in for files that a repository lacks, and that are written to give it a start. */
import { crewSkills } from "./crew.ts";

const preamble = `# Working in this repository

Every agent is given this file. Add what a new colleague would need on their first day.

- Follow the conventions of the code around you.
- Keep to the ticket. Put anything else that needs doing in your report's \`followUps\`.
- Say only what you saw. If you could not run something, say so.
`;

const anyAgent = (name: string) => `# ${name}

Do what the ticket or job asks, in the role that your name suggests.

1. Read all that you were given, and the files that it concerns, before you act.
2. Do the least that meets the request in full. If you change files, run the repository's checks and commit.
3. Report what you did or found, and how you checked it. Put doubts in \`concerns\`.

If you cannot tell what is wanted, report \`blocked\` with a question that can be answered in one line.
`;

export const PREAMBLE_PATH = ".agents/preamble.md";

export const skillPath = (agent: string) => `.agents/${agent}/SKILL.md`;

/** A crew member's own instructions, or general ones for any other name. */
export const builtInSkill = (agent: string) => crewSkills.get(agent) ?? anyAgent(agent);

/** What `signalbox init` writes. The rest of the crew needs no file until someone wants to edit it. */
export const builtInFiles: Record<string, string> = {
  [PREAMBLE_PATH]: preamble,
  ...Object.fromEntries(["programmer", "reviewer", "triage"].map((agent) => [skillPath(agent), builtInSkill(agent)])),
};
