import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "../../protocol/client.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { messageOf } from "../failure.ts";
import type { Logger } from "../logger.ts";

export const REQUEST_LIMIT_MS = 15_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;

/** A runner's way to its board. */
export interface Connection {
  url: string;
  /** A rotation changes it. */
  token(): string;
  client: Client;
  slug: string;
  runner: string;
  log: Logger;
  /** Aborts when the runner is shutting down. */
  stopping: AbortSignal;
}

/** A "no" that asking again will not change, as against an outage. */
export const isFinal = (error: unknown): error is Refusal =>
  error instanceof Refusal && error.problem.status < 500 && ![408, 429].includes(error.problem.status);

/** Node's fetch says only "fetch failed", and keeps the reason in `cause`. */
export const describeOutage = (error: unknown) => messageOf((error instanceof Error && error.cause) || error);

/** Waits, but no longer than until `signal` aborts. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  delay(ms, undefined, { signal }).catch((error) => {
    if (!signal.aborted) throw error;
  });

/** Asks until the control plane answers. Once the runner is stopping, the next failure is the last. */
export async function untilAnswered<Value>(
  { url, log, stopping }: Pick<Connection, "url" | "log" | "stopping">,
  request: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  for (let failures = 0; ; failures++) {
    try {
      const value = await request(AbortSignal.timeout(REQUEST_LIMIT_MS));
      if (failures > 0) log.info(`${url} answers again.`);
      return value;
    } catch (error) {
      if (isFinal(error) || stopping.aborted) throw error;
      if (failures === 0) log.warn(`${url} does not answer (${describeOutage(error)}). Waiting for it.`);
      await pause(Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures), stopping);
    }
  }
}
