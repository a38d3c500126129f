import type { Lease } from "../../../protocol/leases.ts";
import { defaultPolicy, type Policy } from "../../../protocol/policy.ts";
import type { Result } from "../../../protocol/refusal.ts";
import { DAY } from "../../../protocol/time.ts";
import type { Fate } from "../platform/fate.ts";
import type { Sqlite } from "../platform/sqlite.ts";
import type { Call } from "./witness.ts";

export interface Grant extends Omit<Lease, "token" | "expiresAt"> {
  expiresAt: number;
  day: number;
  /** It was completed, stopped or replaced, or its holder has been told that it is lost. */
  isOver: boolean;
  /** The first that its runner reported, in time or not. */
  report?: { outcome: string; reason?: string; wasAccepted: boolean };
}

const DUST_USD = 1e-5;

/** Every lease that one board has given out, as its runners were told. */
export class LeaseRecord {
  readonly #fate: Fate;
  readonly #sqlite: Sqlite;
  readonly #grants = new Map<string, Grant>();
  readonly #grantsOfJob = new Map<number, Grant[]>();
  /** What was reported, and the whole budget of each run that has not reported. */
  readonly spentUsdOnDay = new Map<number, number>();
  policy = defaultPolicy;
  #isHalted = false;

  constructor(fate: Fate, sqlite: Sqlite) {
    this.#fate = fate;
    this.#sqlite = sqlite;
  }

  find(id: string): Grant | undefined {
    return this.#grants.get(id);
  }

  isStale(call: Call): boolean {
    const { id, fence } = leaseIn(call);
    const grant = this.find(id);
    return grant !== undefined && (grant.fence !== fence || !this.#isLive(grant));
  }

  hear(call: Call, result: Result<unknown>, wasStale: boolean): void {
    const grant = this.find(leaseIn(call).id);
    if (grant) this.#hearOfWrite(grant, call, result, wasStale);
    if (!result.ok) return;

    const { name, input } = call;
    if (name === "claim" && result.value) this.#grant(result.value as Lease);
    if (name === "updatePolicy") this.policy = result.value as Policy;
    if (name === "haltBoard" || name === "resumeBoard") this.#isHalted = name === "haltBoard";
    if (name === "haltBoard") this.#fate.count("halt by a person");
    if (name === "stopJob") for (const stopped of this.#grantsOfJob.get(input.id) ?? []) stopped.isOver = true;
  }

  #hearOfWrite(grant: Grant, call: Call, result: Result<unknown>, wasStale: boolean): void {
    const { name, input } = call;
    // Confirming a result that it already has is no new write.
    const isConfirmation = name === "completeRun" && grant.report?.wasAccepted;
    if (wasStale && !isConfirmation) {
      this.#fate.require(!result.ok, "no stale write is accepted", { name, run: grant.id });
      this.#fate.count(call.actor.run ? "stale write by an agent refused" : "stale write by a runner refused");
    }
    if (leaseIn(call).fence !== grant.fence) return;

    if (!result.ok && result.problem.type.endsWith("lease-lost")) grant.isOver = true;
    if (name === "renewRun" && result.ok) grant.expiresAt = Date.parse((result.value as Lease).expiresAt);
    if (name === "completeRun" && !grant.report) {
      grant.report = { outcome: input.outcome, reason: input.reason, wasAccepted: result.ok };
      grant.isOver = true;
      this.#charge(grant.day, (input.costUsd ?? grant.budgetUsd) - grant.budgetUsd);
    }
  }

  #grant(lease: Lease): void {
    const fate = this.#fate;
    const { job, fence, budgetUsd } = lease;
    const { maxAttempts, runBudgetUsd, dailyBudgetUsd } = this.policy;
    const earlier = this.#grantsOfJob.get(job.id) ?? [];
    const unstopped = earlier.filter((grant) => !this.#wasStopped(grant));

    fate.require(!this.#isHalted, "nothing starts under a person's halt", job);
    fate.require(!unstopped.some((grant) => this.#isLive(grant)), "a job has one live lease", job);
    fate.require(fence > (earlier.at(-1)?.fence ?? 0), "each lease has a higher fence than the last", job);
    fate.require(!earlier.some(hasSucceeded), "a job that has succeeded never runs again", job);
    fate.require(
      unstopped.filter(hasSpentAttempt).length < maxAttempts,
      "a job gets no more attempts than the cap",
      job,
    );

    const day = Math.floor(fate.clock.now / DAY);
    const spentUsd = this.#charge(day, budgetUsd);
    const fitsTheDay = budgetUsd === 0 || dailyBudgetUsd === null || spentUsd <= dailyBudgetUsd + DUST_USD;
    fate.require(budgetUsd <= runBudgetUsd && fitsTheDay, "spend stays within its bound", { job, budgetUsd, spentUsd });
    if (budgetUsd > 0 && budgetUsd < runBudgetUsd) fate.count("run on the last of a budget");
    if (earlier.length > 0) fate.count("job run again");

    for (const grant of earlier) grant.isOver = true;
    const grant = { ...lease, expiresAt: Date.parse(lease.expiresAt), day, isOver: false };
    this.#grants.set(lease.id, grant);
    this.#grantsOfJob.set(job.id, [...earlier, grant]);
  }

  #charge(day: number, usd: number): number {
    const spentUsd = (this.spentUsdOnDay.get(day) ?? 0) + usd;
    this.spentUsdOnDay.set(day, spentUsd);
    return spentUsd;
  }

  #isLive({ isOver, expiresAt }: Grant): boolean {
    return !isOver && this.#fate.clock.now < expiresAt;
  }

  /** Only the board knows this before the holder next asks. It is held to its word: the lease is over from then on. */
  #wasStopped({ id }: Grant): boolean {
    return this.#sqlite.query("select 1 from runs where id = ? and state = 'cancelled'", id).length > 0;
  }
}

const leaseIn = ({ name, input, actor }: Call): { id: string; fence?: number } =>
  actor.run ?? (name === "renewRun" || name === "completeRun" ? input : { id: "" });

const hasSucceeded = ({ report }: Grant) => report?.wasAccepted && report.outcome === "succeeded";

/** By failing or by falling silent. Sleep, a deferral and the end of a larger budget are not the job's fault. */
const hasSpentAttempt = ({ report }: Grant) =>
  report?.reason !== "slept" && (!report?.wasAccepted || report.outcome === "retryable");
