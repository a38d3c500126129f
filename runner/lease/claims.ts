import { randomUUID } from "node:crypto";
import type { Lease } from "../../protocol/leases.ts";
import { messageOf } from "../failure.ts";
import type { Clone } from "../git/clone.ts";
import type { OutageWatch } from "../outage.ts";
import type { Work } from "./completion.ts";
import { type Connection, pause, untilAnswered } from "./connection.ts";
import { openDoorbell } from "./doorbell.ts";
import { loadResults } from "./results.ts";
import { type LiveRun, type Run, resumeDelivery, startRun } from "./run.ts";

export const POLL_WITH_DOORBELL_MS = 15 * 60_000;
const POLL_WITHOUT_DOORBELL_MS = 5000;
/** Each kind has its own, apart from the agents', so that neither an alert nor a revert waits for slower work. */
const OTHER_SLOTS = { command: 4, check: 2, merge: 1, classify: 1 };
/** Beyond the commands', so that an alert never waits for an automation's command either. */
const ALERT_SLOTS = 1;

interface Claiming {
  /** For agents. */
  slots: number;
  outages: OutageWatch;
  job(run: Run): Promise<Work>;
  /** Called once the board has the result of a run that may have pushed. */
  onMayHavePushed(): void;
  /** Must abort `connection.stopping`. */
  onFatal(error: unknown): void;
}

/** Claims and carries out jobs until the runner is stopping and its last run has ended. */
export async function workBoard(
  connection: Connection,
  clone: Clone,
  { slots, outages, job, onMayHavePushed, onFatal }: Claiming,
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
        if (!run.job || run.job.kind === "agent" || run.job.kind === "merge") onMayHavePushed();
      });
    live.set(run.id, { ...run, done });
  }

  function kindsWithRoom(room: Record<string, number>): string[] {
    const taken = (kind: string) => [...live.values()].filter((run) => run.job?.kind === kind).length;
    return Object.entries(room).flatMap(([kind, most]) => (taken(kind) < most ? [kind] : []));
  }

  async function claim(): Promise<boolean> {
    const kinds = kindsWithRoom({ agent: slots, ...OTHER_SLOTS });
    const urgentKinds = kindsWithRoom({ command: OTHER_SLOTS.command + ALERT_SLOTS });
    if (kinds.length === 0 && urgentKinds.length === 0) return false;
    const idempotencyKey = randomUUID();
    const lease = await outages.during(
      untilAnswered(connection, (signal) =>
        client.claim({ slug, runner, kinds, urgentKinds }, { idempotencyKey, signal }),
      ),
    );
    if (!lease) return false;
    const { id, ticketId } = lease.job;
    log.info(`Run ${lease.id} started: ${describeJob(lease)}.`);
    // A run that has lost its lease may still be clearing the worktree.
    const sharing = [...live.values()].filter((run) =>
      ticketId === null ? run.job?.id === id : run.job?.ticketId === ticketId,
    );
    const earlier = Promise.all(sharing.map(({ done }) => done));
    track(startRun(connection, clone, doorbell, lease, (run) => earlier.then(() => job(run))));
    return true;
  }

  for (const saved of undelivered) track(resumeDelivery(connection, clone, saved));
  // These go first, so that a late result is there as a note for the job's next run.
  await Promise.all([...live.values()].map(({ done }) => done));
  try {
    while (!stopping.aborted) {
      bell = new AbortController();
      if (await claim()) continue;
      await pause(doorbell.isUp() ? POLL_WITH_DOORBELL_MS : POLL_WITHOUT_DOORBELL_MS, bell.signal);
    }
  } catch (error) {
    onFatal(error);
  }
  await Promise.all([...live.values()].map(({ done }) => done));
  doorbell.close();
}

function describeJob({ job, brief }: Lease): string {
  const task = brief.kind === "merge" ? brief.action : brief.kind;
  const who = brief.kind === "command" ? `the command "${brief.command}"` : (job.agent ?? `the ${task}`);
  return job.ticketId === null ? `${who}` : `${who} on ticket #${job.ticketId}, attempt ${job.attempt}`;
}
