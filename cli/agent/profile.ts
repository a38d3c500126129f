import { crew } from "../../protocol/crew.ts";
import { defaultProfile, type Profile } from "../../protocol/members.ts";

export interface ProfileFlags
  extends Partial<Pick<Profile, "access" | "autonomy" | "model" | "canClose" | "seesFailures">> {
  dailyBudget?: number;
  otherBoard?: string[];
  owns?: string;
}

const reading = ["Read", "Grep", "Glob"];
const toolsFor = { "read-only": reading, scratch: [...reading, "Bash"], write: defaultProfile.allowedTools };

export const crewMember = (name: string) => (Object.hasOwn(crew, name) ? crew[name] : undefined);

export const startingProfile = (name: string): Profile =>
  crewMember(name)?.profile ?? { ...defaultProfile, access: "read-only", allowedTools: reading };

/** Changes only what the flags name, so that running the command again undoes nobody's settings. */
export function withFlags(profile: Profile, flags: ProfileFlags): Profile {
  const { access = profile.access } = flags;
  return {
    ...profile,
    access,
    allowedTools: access === profile.access ? profile.allowedTools : toolsFor[access],
    autonomy: flags.autonomy ?? profile.autonomy,
    model: flags.model ?? profile.model,
    dailyBudgetUsd: flags.dailyBudget ?? profile.dailyBudgetUsd,
    canClose: flags.canClose ?? (flags.owns !== undefined || profile.canClose),
    seesFailures: flags.seesFailures ?? profile.seesFailures,
    boards: flags.otherBoard ? [...new Set([...profile.boards, ...flags.otherBoard])] : profile.boards,
  };
}

const autonomies = { ask: "asks before each job", report: "runs and reports", quiet: "runs quietly" };

export function describeProfile(profile: Profile): string {
  const { access, autonomy, model, dailyBudgetUsd, canClose, seesFailures, boards } = profile;
  const parts = [
    `${access} access`,
    autonomies[autonomy],
    model && `on ${model}`,
    dailyBudgetUsd !== null && `at most $${dailyBudgetUsd} a day`,
    canClose && "may close its own tickets",
    seesFailures && "is given the failed runs",
    boards.length > 0 && `may read and file tickets on ${boards.join(" and ")}`,
  ];
  return parts.filter(Boolean).join(", ");
}
