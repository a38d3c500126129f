import type { Wait } from "../../../protocol/jobs.ts";
import type { Halt, Policy } from "../../../protocol/policy.ts";
import type { Runner } from "../../../protocol/runners.ts";
import { iso } from "../../../protocol/time.ts";
import { plural } from "../../../protocol/words.ts";
import { getPolicy } from "../settings/settings.ts";
import { openDependenciesOf } from "../tickets/read.ts";
import { nextReservationUsd, type Spending, spentToday, startOfNextDay } from "./budget.ts";
import type { LedgerContext } from "./context.ts";
import { listHalts } from "./halts.ts";
import { liveAgentRuns, openJobsOn } from "./queries.ts";
import type { JobRow } from "./schema.ts";

export interface BoardLoad {
  policy: Policy;
  halts: Halt[];
  today: Spending;
  liveRuns: number;
}

export interface TicketLoad {
  /** An older job on the same ticket that is still open. */
  jobAhead: number | undefined;
  openDependencies: number[];
}

export function loadBoard(ctx: LedgerContext): BoardLoad {
  return { policy: getPolicy(ctx), halts: listHalts(ctx), today: spentToday(ctx), liveRuns: liveAgentRuns(ctx).length };
}

export function loadTicket(ctx: LedgerContext, { id, ticketId }: JobRow): TicketLoad {
  return {
    jobAhead: openJobsOn(ctx, ticketId).find((other) => other.id < id)?.id,
    openDependencies: ticketId === null ? [] : openDependenciesOf(ctx, ticketId),
  };
}

/** Why this job cannot start now, or null when it can. The claim and the dashboard both go by it. */
export function whyWaiting(job: JobRow, ticket: TicketLoad, board: BoardLoad, now: number): Wait | null {
  if (job.urgent) return null;
  return whyHalted(board) ?? whyNotDue(job, ticket, board.policy, now) ?? whyNoRoom(board, now);
}

export function whyHalted({ halts: [halt] }: BoardLoad): Wait | null {
  if (!halt) return null;
  const message = `The ${halt.source === "workspace" ? "workspace" : "board"} is halted: ${halt.reason}`;
  return { kind: "halt", message, ...(halt.until && { until: halt.until }) };
}

function whyNotDue(job: JobRow, ticket: TicketLoad, policy: Policy, now: number): Wait | null {
  if (job.nextAttemptAt > now) {
    const until = iso(job.nextAttemptAt);
    if (job.delay === "deferred")
      return { kind: "deferred", message: "Put off until later, with no attempt spent", until };
    return {
      kind: "backoff",
      message: `Backing off before attempt ${job.attempts + 1} of ${policy.maxAttempts}`,
      until,
    };
  }
  if (ticket.jobAhead) return { kind: "ticket-busy", message: `The ticket is busy with job ${ticket.jobAhead}` };
  if (ticket.openDependencies.length > 0) {
    const numbers = ticket.openDependencies.map((id) => `#${id}`).join(", ");
    return { kind: "dependency", message: `Waiting for ${numbers} to be done` };
  }
  return null;
}

export function whyNoRoom({ policy, today, liveRuns }: BoardLoad, now: number): Wait | null {
  const until = iso(startOfNextDay(now));
  if (policy.dailyRuns !== null && today.runs >= policy.dailyRuns) {
    return { kind: "budget", message: `Today's limit of ${plural(policy.dailyRuns, "run")} is used up`, until };
  }
  if (nextReservationUsd(policy, today) <= 0) {
    const how = liveRuns > 0 ? "is spent or reserved by live runs" : "is used up";
    return { kind: "budget", message: `Today's budget of $${policy.dailyBudgetUsd} ${how}`, until };
  }
  if (liveRuns >= policy.maxConcurrentRuns) {
    return { kind: "concurrency", message: `The board allows ${plural(policy.maxConcurrentRuns, "run")} at a time` };
  }
  return null;
}

/** For a job that nothing forbids: why nobody may be asking for it. */
export function whyUnclaimed(runners: Runner[]): Wait | null {
  const online = runners.filter((runner) => runner.state === "online");
  if (online.length === 0) {
    const broken = runners.find((runner) => runner.state === "out-of-service");
    return { kind: "no-runner", message: broken ? `Runner ${broken.name} is out of service` : "No runner is online" };
  }
  const allBusy = online.every(({ details, liveRuns }) => details !== null && liveRuns >= details.slots);
  return allBusy ? { kind: "concurrency", message: "Every runner is busy" } : null;
}
