/** Keeps a runner going for each of several repositories, so that the trouble of one is no other's. */
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { MINUTE, SECOND } from "../protocol/time.ts";
import { messageOf } from "../runner/failure.ts";
import type { RunnerHandle } from "../runner/runner.ts";
import { type Attachment, tryToRead } from "./attachment.ts";
import { createLog, type Log } from "./log.ts";

const LOOK_MS = SECOND;
const FIRST_RETRY_MS = 5 * SECOND;
/** No more often than a healthy runner polls, since a revoked token's requests count too. */
const LAST_RETRY_MS = 15 * MINUTE;

interface Supervision {
  /** The attachments to serve. It is asked again and again. */
  files(): string[];
  start(attachment: Attachment, log: Log): RunnerHandle;
  stopping: AbortSignal;
}

/** Resolves once `stopping` has aborted and every runner has handed its runs back. */
export async function supervise(supervision: Supervision): Promise<void> {
  const served = new Map<string, Promise<unknown>>();
  while (!supervision.stopping.aborted) {
    for (const file of supervision.files().filter((each) => !served.has(each))) {
      served.set(
        file,
        serve(file, supervision).finally(() => served.delete(file)),
      );
    }
    await delay(LOOK_MS);
  }
  await Promise.all(served.values());
}

/** Until the repository is detached. */
async function serve(file: string, { files, start, stopping }: Supervision): Promise<void> {
  const isWanted = () => !stopping.aborted && files().includes(file);
  async function waitWhile(condition: () => boolean): Promise<void> {
    while (isWanted() && condition()) await delay(LOOK_MS);
  }

  for (let retryMs = FIRST_RETRY_MS; isWanted(); ) {
    const attachment = tryToRead(file);
    if (attachment instanceof Error) {
      createLog().error(attachment.message);
      await waitWhile(() => tryToRead(file) instanceof Error);
      continue;
    }

    const log = createLog(attachment.board);
    log.info(`Starting a runner for ${attachment.repository} at ${attachment.url}`);
    const startedAt = performance.now();
    const runner = start(attachment, log);
    let failure: string | undefined;
    const ended = runner.done.catch((error: unknown) => {
      failure = messageOf(error);
    });
    await waitWhile(() => failure === undefined && !hasMoved(attachment, tryToRead(file)));
    await Promise.all([runner.stop(), ended]);
    if (failure === undefined) {
      log.info(`The runner for ${attachment.repository} has stopped.`);
      continue;
    }

    const failedAt = performance.now();
    if (failedAt - startedAt > LAST_RETRY_MS) retryMs = FIRST_RETRY_MS;
    log.error(`${failure}\nTrying ${attachment.repository} again in ${retryMs / SECOND} seconds.`);
    await waitWhile(() => performance.now() - failedAt < retryMs && isDeepStrictEqual(tryToRead(file), attachment));
    retryMs = Math.min(LAST_RETRY_MS, retryMs * 2);
  }
}

/** A runner picks up a new token by itself, and a damaged file is no reason to end its runs. */
const hasMoved = (was: Attachment, now: Attachment | Error) =>
  !(now instanceof Error) && (now.url !== was.url || now.board !== was.board);
