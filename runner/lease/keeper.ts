/**
 * Keeps one lease alive, whatever the run is doing, and gives it up before the board could hand the job to another
 * runner. Time counts from when the last successful renewal was sent, so the two clocks need not agree.
 */
import type { Lease } from "../../protocol/leases.ts";
import type { Request } from "../../protocol/operations.ts";
import { RENEW_WITH_DOORBELL_MS } from "../../protocol/socket.ts";
import type { Comment } from "../../protocol/tickets.ts";
import { Failure } from "../failure.ts";
import { startStopwatch } from "./clock.ts";
import { type Connection, describeOutage, isFinal } from "./connection.ts";
import type { Doorbell } from "./doorbell.ts";
import type { Transcript } from "./transcript.ts";

const TICK_MS = 100;
const RENEW_EVERY_MS = 10_000;
const RETRY_MS = 1000;
/** Left at the end of the lease, for the agent to be stopped in. */
const MARGIN_MS = 10_000;

export type Terms = Pick<Lease, "id" | "fence" | "leaseSeconds">;
export type Progress = Pick<Request<"renewRun">, "sessionId" | "sandboxed" | "checkpoint"> & {
  /** Without it the board sends each comment once, and one that came before the agent started would be lost. */
  heardCommentId: number;
};

export const renewalMs = (leaseSeconds: number, hasDoorbell = false) =>
  Math.min(hasDoorbell ? RENEW_WITH_DOORBELL_MS : RENEW_EVERY_MS, (leaseSeconds * 1000) / 3);

export interface Keeper {
  /** Aborts, with a `Failure`, when the run may no longer act. */
  lost: AbortSignal;
  /** Goes with every renewal. */
  progress: Progress;
  renewSoon(): void;
  /** Whether the board confirms the lease to a renewal sent from now on. */
  confirm(): Promise<boolean>;
  /** `listener` is given the comments that the model has not heard, after each renewal. */
  onMessages(listener: (messages: Comment[]) => void): void;
  release(): void;
}

export const sleptThrough = ({ lost }: Keeper) => lost.reason instanceof Failure && lost.reason.reason === "slept";

export function keepLease(
  { client, slug }: Connection,
  terms: Terms,
  transcript?: Transcript,
  doorbell?: Doorbell,
): Keeper {
  const lost = new AbortController();
  const progress: Progress = { heardCommentId: 0 };
  const waiting = new Set<(held: boolean) => void>();
  let listener: (messages: Comment[]) => void = () => {};
  let leaseMs = terms.leaseSeconds * 1000;
  let sinceRenewal = startStopwatch();
  let sinceAttempt = startStopwatch();
  let sinceTick = startStopwatch();
  let wanted = false;
  let renewing = false;
  let slept = false;
  let outage: string | null = null;

  function lose(why: string) {
    clearInterval(ticking);
    lost.abort(
      slept ? new Failure("slept", "The machine slept through the lease.") : new Failure("lease-expired", why),
    );
    for (const answer of waiting) answer(false);
  }

  async function renew() {
    const asked = [...waiting];
    const log = transcript?.unsent() ?? [];
    const sinceSent = startStopwatch();
    [renewing, wanted, sinceAttempt] = [true, false, sinceSent];
    try {
      const signal = AbortSignal.timeout(Math.min(RENEW_EVERY_MS, leaseMs / 2));
      const reply = await client.renewRun({ slug, id: terms.id, fence: terms.fence, ...progress, log }, { signal });
      transcript?.markStored(log);
      [leaseMs, sinceRenewal, outage] = [reply.leaseSeconds * 1000, sinceSent, null];
      // The reply may have waited through a sleep, and then confirms nothing.
      if (!isStillHeld()) return;
      slept = false;
      for (const answer of asked) if (waiting.delete(answer)) answer(true);
      listener(reply.messages);
    } catch (error) {
      if (!isFinal(error)) outage = describeOutage(error);
      else if (isStillHeld()) lose(error.message);
    } finally {
      renewing = false;
    }
  }

  function isStillHeld(): boolean {
    slept ||= sinceTick() > leaseMs / 3;
    sinceTick = startStopwatch();
    if (sinceRenewal() > leaseMs - Math.min(MARGIN_MS, leaseMs / 4)) {
      lose(`The runner could not renew the lease (${outage ?? "no answer"}), so it stopped the agent.`);
    }
    return !lost.signal.aborted;
  }

  function tick() {
    if (!isStillHeld() || renewing) return;
    const everyMs = renewalMs(leaseMs / 1000, doorbell?.isUp());
    const due = outage
      ? sinceAttempt() >= Math.min(RETRY_MS, everyMs / 3)
      : wanted || waiting.size > 0 || sinceAttempt() >= everyMs;
    if (due) void renew();
  }
  const ticking = setInterval(tick, TICK_MS);

  return {
    lost: lost.signal,
    progress,
    renewSoon() {
      wanted = true;
    },
    confirm: () =>
      new Promise((answer) => {
        if (lost.signal.aborted) return answer(false);
        waiting.add(answer);
        tick();
      }),
    onMessages(next) {
      listener = next;
    },
    release: () => lose("The run is over."),
  };
}
