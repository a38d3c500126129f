/**
 * A board's WebSocket. It only ever hints: everything that it says can also be read by polling, so a lost message
 * costs time and nothing else. Browsers sign in with their cookie; runners send `Authorization: Bearer`.
 */
import type { BoardEvent } from "./events.ts";
import type { LogEntry } from "./logs.ts";

export function socketPath(slug: string, runner?: string): string {
  return `/api/v1/boards/${slug}/socket${runner === undefined ? "" : `?${new URLSearchParams({ runner })}`}`;
}

/** Sent as bare text, and answered without waking the board. A socket that stops pinging counts as gone. */
export const PING = "ping";
export const PONG = "pong";
export const PING_SECONDS = 30;

/**
 * Steering and stops ring a runner's socket, so with it up a renewal, which costs a written row, need not ask for them.
 * Three fit inside the default lease, so the board's alarm for it falls due after every third and not every second.
 * A renewal is also what stores the transcript, so the dashboard reads that no more often.
 */
export const RENEW_WITH_DOORBELL_MS = 19_500;

/** The close code for a revoked credential, a deleted board or a person whose access has changed. */
export const CLOSE_REVOKED = 4401;

export type ToRunner =
  /** A claim may succeed now. */
  | { type: "work" }
  /** Renew this run now: it has been steered or stopped. */
  | { type: "renew"; runId: string };

/** Relayed to the people watching, and not stored: the same entries must also go with a renewal. */
export type FromRunner = { type: "log"; runId: string; fence: number; entries: LogEntry[] };

export type ToWatcher =
  { type: "events"; events: BoardEvent[] } | { type: "log"; runId: string; entries: LogEntry[] } | { type: "tiles" };
