import { randomUUID } from "node:crypto";
import { messageOf } from "../failure.ts";
import type { Clone } from "../git/clone.ts";
import type { Work } from "./completion.ts";
import { type Connection, pause, untilAnswered } from "./connection.ts";
import { openDoorbell } from "./doorbell.ts";
import { loadResults } from "./results.ts";
import { type LiveRun, type Run, resumeDelivery, startRun } from "./run.ts";

const POLL_WITH_DOORBELL_MS = 15 * 60_000;
const POLL_WITHOUT_DOORBELL_MS = 5000;

interface Claiming {
  slots: number;
  job(run: Run): Promise<Work>;
  /** Must abort `connection.stopping`. */
  onFatal(error: unknown): void;
}

/** Claims and carries out jobs until the runner is stopping and its last run has ended. */
export async function workBoard(
  connection: Connection,
  clone: Clone,
  { slots, job, onFatal }: Claiming,
): Promise<void> {
  const { client, slug, runner, log, stopping } = connection;
  const undelivered = await loadResults(connection, clone);
  const live = new Map<string, LiveRun>();
  let bell = new AbortController();
  const ring = () => bell.abort();
  stopping.addEventListener("abort", ring);

  const doorbell = openDoorbell(connection, (hint) => {
    if (hint.type === "work") ring();
    else live.get(hint.runId)?.keeper.renewSoon();
  });

  function track(run: LiveRun) {
    const done = run.done
      .catch((error) => log.error(`The result of run ${run.id} is not delivered yet: ${messageOf(error)}`))
      .finally(() => {
        live.delete(run.id);
        ring();
      });
    live.set(run.id, { ...run, done });
  }

  async function claim(): Promise<boolean> {
    const idempotencyKey = randomUUID();
    const lease = await untilAnswered(connection, (signal) =>
      client.claim({ slug, runner }, { idempotencyKey, signal }),
    );
    if (!lease) return false;
    const { agent, ticketId, attempt } = lease.job;
    log.info(`Run ${lease.id} started: ${agent} on ticket #${ticketId}, attempt ${attempt}.`);
    // A run that has lost its lease may still be clearing the ticket's worktree.
    const earlier = Promise.all([...live.values()].filter((run) => run.ticketId === ticketId).map(({ done }) => done));
    track(startRun(connection, clone, doorbell, lease, (run) => earlier.then(() => job(run))));
    return true;
  }

  for (const saved of undelivered) track(resumeDelivery(connection, clone, saved));
  // These go first, so that a late result is there as a note for the job's next run.
  await Promise.all([...live.values()].map(({ done }) => done));
  try {
    while (!stopping.aborted) {
      bell = new AbortController();
      if (live.size < slots && (await claim())) continue;
      await pause(doorbell.isUp() ? POLL_WITH_DOORBELL_MS : POLL_WITHOUT_DOORBELL_MS, bell.signal);
    }
  } catch (error) {
    onFatal(error);
  }
  await Promise.all([...live.values()].map(({ done }) => done));
  doorbell.close();
}
