import type { AgentBrief, Lease } from "../../protocol/leases.ts";
import { asFailure, Failure } from "../failure.ts";
import type { Clone } from "../git/clone.ts";
import { createSecrets, type Secrets } from "../secrets.ts";
import { describeWork, type Work } from "./completion.ts";
import type { Connection } from "./connection.ts";
import type { Doorbell } from "./doorbell.ts";
import { type Keeper, keepLease, sleptThrough } from "./keeper.ts";
import { deliverResult, type SavedResult, saveResult } from "./results.ts";
import { createTranscript, type Transcript } from "./transcript.ts";

type LeaseWith<Brief> = Omit<Lease, "brief"> & { brief: Brief };

/** What a job of any kind works with. */
export interface Run<Brief = Lease["brief"]> {
  lease: LeaseWith<Brief>;
  /** By this machine's clock. */
  claimedAt: number;
  keeper: Keeper;
  transcript: Transcript;
  secrets: Secrets;
  /** Aborts, with a `Failure`, when the lease is lost or the runner is stopping. */
  signal: AbortSignal;
}

export type AgentLease = LeaseWith<AgentBrief>;
export type AgentRun = Run<AgentBrief>;

/** A run from its claim until the board has its result. */
export interface LiveRun {
  id: string;
  /** Null for a result from before a restart. */
  job: Lease["job"] | null;
  keeper: Keeper;
  done: Promise<void>;
}

export function startRun(
  connection: Connection,
  clone: Clone,
  doorbell: Doorbell,
  lease: Lease,
  job: (run: Run) => Promise<Work>,
): LiveRun {
  const { id, fence, leaseSeconds } = lease;
  const claimedAt = Date.now();
  const secrets = createSecrets(clone.checkout.env);
  secrets.add([connection.token(), lease.token]);
  const transcript = createTranscript(secrets, {
    onLive: (entries) => doorbell.send({ type: "log", runId: id, fence, entries }),
    onFilling: () => keeper.renewSoon(),
  });
  const keeper = keepLease(connection, lease, transcript, doorbell);
  const signal = AbortSignal.any([keeper.lost, connection.stopping]);

  async function work(): Promise<Work> {
    try {
      // The claim's reply may be a repeat of an old one, so the lease is known to be live only after a renewal.
      await keeper.confirm();
      signal.throwIfAborted();
      return await job({ lease, claimedAt, keeper, transcript, secrets, signal });
    } catch (error) {
      return { end: asFailure(error), costUsd: 0, denials: [] };
    }
  }

  async function carryOut(): Promise<void> {
    const done = await work();
    // Whatever else broke on waking, such as a connection, the cause was the sleep.
    if (done.end instanceof Failure && sleptThrough(keeper)) done.end = keeper.lost.reason;
    const fields = { ...keeper.progress, ...describeWork(done, secrets), log: transcript.unsent() };
    const saved = { completion: { slug: connection.slug, id, fence, ...fields }, leaseSeconds, move: done.move };
    await saveResult(clone, saved);
    await deliverResult(connection, clone, keeper, saved);
  }

  return { id, job: lease.job, keeper, done: carryOut().finally(keeper.release) };
}

/** For a result that was on disk when the runner started. */
export function resumeDelivery(connection: Connection, clone: Clone, saved: SavedResult): LiveRun {
  const { id, fence } = saved.completion;
  const keeper = keepLease(connection, { id, fence, leaseSeconds: saved.leaseSeconds });
  return { id, job: null, keeper, done: deliverResult(connection, clone, keeper, saved).finally(keeper.release) };
}
