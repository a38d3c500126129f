/** A change that the improver has had a hand in is a proposal: it is for a person to merge, and holds only instructions. */
import { IMPROVER } from "../../../protocol/agent-names.ts";
import type { Evidence } from "../../../protocol/evidence.ts";
import { limits } from "../../../protocol/limits.ts";
import type { ChangeRow } from "./schema.ts";

export const isProposal = ({ authors }: ChangeRow) => authors.includes(IMPROVER);

/** Protected in a proposal whatever the policy says, so that its evidence lists each file that it touches. */
export const EVERY_PATH = "**";

/** Not `signalbox.json` or `automations.json`, which say what runs and what it may reach. */
const isInstruction = (path: string) => /^\.agents\/.+\.md$/.test(path);

export function whyOutOfScope(change: ChangeRow, evidence: Evidence | null): string | null {
  if (!isProposal(change) || !evidence) return null;
  const strays = evidence.protectedPaths.filter((path) => !isInstruction(path));
  if (strays.length > 0)
    return `The ${IMPROVER} may edit only Markdown in .agents/, and this changes ${strays.join(", ")}`;
  const mayBeCut = evidence.protectedPaths.length >= limits.pathsListed;
  return mayBeCut ? `It changes ${limits.pathsListed} files or more, too many to tell that all are instructions` : null;
}
