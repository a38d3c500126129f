import type { Wait } from "../../../protocol/jobs.ts";
import type { Halt, Policy } from "../../../protocol/policy.ts";
import type { Runner } from "../../../protocol/runners.ts";
import { iso } from "../../../protocol/time.ts";
import { plural } from "../../../protocol/words.ts";
import { getPolicy } from "../settings/settings.ts";
import { findTicket, openDependenciesOf, roleOf } from "../tickets/read.ts";
import { type Allowance, countBlocked, loadAllowance, whyBraked } from "./brakes.ts";
import { nextReservationUsd, type Spending, spentToday, startOfNextDay } from "./budget.ts";
import { kindOf, type LedgerContext } from "./context.ts";
import { listHalts, type Passage, stops } from "./halts.ts";
import { isFree, openJobsOn, runningAgentJobs } from "./queries.ts";
import type { JobRow } from "./schema.ts";

export interface BoardLoad {
  policy: Policy;
  halts: Halt[];
  today: Spending;
  running: JobRow[];
  /** The Blocked tickets that count towards the breaker. */
  blocked: number;
}

export interface JobLoad extends Allowance {
  /** An older job on the same ticket that is still open. */
  jobAhead: number | undefined;
  openDependencies: number[];
  scheduledAt: number | null;
  held: Wait | null;
}

export function loadBoard(ctx: LedgerContext): BoardLoad {
  const [policy, halts, today] = [getPolicy(ctx), listHalts(ctx), spentToday(ctx)];
  return { policy, halts, today, running: runningAgentJobs(ctx), blocked: countBlocked(ctx) };
}

export function loadJob(ctx: LedgerContext, job: JobRow, board: BoardLoad): JobLoad {
  const ticket = findTicket(ctx, job.ticketId);
  return {
    ...loadAllowance(ctx, job, ticket, board),
    jobAhead: openJobsOn(ctx, job.ticketId).find((other) => other.id < job.id)?.id,
    openDependencies: ticket && !isFree(job) ? openDependenciesOf(ctx, ticket.id) : [],
    scheduledAt: ticket && roleOf(ctx, ticket) === "todo" ? ticket.scheduledAt : null,
    held: kindOf(ctx, job).whyHeld?.(ctx, job) ?? null,
  };
}

/** Why this job cannot start now, or null when it can. The claim and the dashboard both go by it. */
export function whyWaiting(job: JobRow, load: JobLoad, board: BoardLoad, now: number): Wait | null {
  if (job.urgent) return null;
  const wait = whyHalted(board, job) ?? whyNotDue(job, load, board.policy, now) ?? load.held;
  if (wait || isFree(job)) return wait;
  return whyBraked(job, load, board, now) ?? whyExcluded(job, board.running) ?? whyNoRoom(board, now);
}

/** The least that any of the job's budgets has left. */
export function reservationUsd(job: JobRow, load: JobLoad, { policy, today }: BoardLoad): number {
  return isFree(job) ? 0 : Math.min(nextReservationUsd(policy, today), load.ticketLeftUsd, load.agentLeftUsd);
}

export function whyExcluded(job: JobRow, running: JobRow[]): Wait | null {
  const excludes = ({ exclusion }: JobRow, other: JobRow) =>
    exclusion !== null &&
    (exclusion.group === other.exclusion?.group ||
      exclusion.excludes.some((name) => name === other.exclusion?.group || name === other.agent));
  const rival = running.find((other) => excludes(job, other) || excludes(other, job));
  if (!rival) return null;
  return {
    kind: "group",
    message: `It may not run beside job ${rival.id} of "${rival.exclusion?.group ?? rival.agent}"`,
  };
}

export function whyHalted({ halts }: BoardLoad, job: Passage): Wait | null {
  const halt = halts.find((each) => stops(each, job));
  if (!halt) return null;
  const message = `The ${halt.source === "workspace" ? "workspace" : "board"} is halted: ${halt.reason}`;
  return { kind: "halt", message, ...(halt.until && { until: halt.until }) };
}

function whyNotDue(job: JobRow, ticket: JobLoad, policy: Policy, now: number): Wait | null {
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
  if (ticket.scheduledAt !== null && ticket.scheduledAt > now) {
    return { kind: "scheduled", message: "The ticket's date has not come", until: iso(ticket.scheduledAt) };
  }
  if (ticket.jobAhead) return { kind: "ticket-busy", message: `The ticket is busy with job ${ticket.jobAhead}` };
  if (ticket.openDependencies.length > 0) {
    const numbers = ticket.openDependencies.map((id) => `#${id}`).join(", ");
    return { kind: "dependency", message: `Waiting for ${numbers} to be done` };
  }
  return null;
}

export function whyNoRoom({ policy, today, running }: BoardLoad, now: number): Wait | null {
  const until = iso(startOfNextDay(now));
  if (policy.dailyRuns !== null && today.runs >= policy.dailyRuns) {
    return { kind: "budget", message: `Today's limit of ${plural(policy.dailyRuns, "run")} is used up`, until };
  }
  if (nextReservationUsd(policy, today) <= 0) {
    const how = running.length > 0 ? "is spent or reserved by live runs" : "is used up";
    return { kind: "budget", message: `Today's budget of $${policy.dailyBudgetUsd} ${how}`, until };
  }
  if (running.length >= policy.maxConcurrentRuns) {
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
