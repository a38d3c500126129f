/** What the dashboard and the command call the figures of an insight. */
import type { Cost, Insight, StepIn } from "./insight.ts";
import { findReason } from "./reasons.ts";
import { SECOND } from "./time.ts";
import { duration, plural } from "./words.ts";

export const chargedUsd = ({ costUsd, reservedUsd }: Cost) => costUsd + reservedUsd;

/** How work falls short though its run succeeded, and a run that failed without saying why. */
const setbacks = {
  "checks-failed": "the repository's checks failed",
  "changes-requested": "the reviewer asked for changes",
  "agent-blocked": "the agent needed a person",
  unnamed: "the runner gave no reason",
};
export type Setback = keyof typeof setbacks;

export const isSetback = (reason: string): reason is Setback => Object.hasOwn(setbacks, reason);

export function nameFailure(reason: string): string {
  const words = (isSetback(reason) ? setbacks[reason] : findReason(reason)?.cause) ?? reason;
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}`;
}

const stepIns: Record<StepIn, string> = {
  commented: "Steered by comment",
  retried: "Retried",
  stopped: "Stopped a job",
  unblocked: "Moved out of Blocked",
  "sent-back": "Sent work back",
  answered: "Answered an approval",
  released: "Released a brake",
  overrode: "Merged past the gate",
  reverted: "Reverted a change",
};

export const nameStepIn = (kind: StepIn) => stepIns[kind] ?? kind;

export const nameAgent = (agent: string | null) => agent ?? "Commands";

export const nameTicket = ({ board, ticketId, title }: Insight["byTicket"][number], withBoard: boolean) =>
  `${withBoard ? `${board} ` : ""}#${ticketId} ${title ?? "(deleted)"}`;

/** One bar of the cycle times, which begins where the one before it ends. */
export function nameSpan(fromSeconds: number | null | undefined, underSeconds: number | null): string {
  const [from, under] = [fromSeconds, underSeconds].map((seconds) => seconds && duration(seconds * SECOND));
  return from && under ? `${from} to ${under}` : from ? `${from} or more` : `Under ${under}`;
}

export const nameUnknown = ({ unknownRuns }: Cost) => `${plural(unknownRuns, "run")} of unknown cost`;
