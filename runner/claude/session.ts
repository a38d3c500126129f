/** One conversation with the CLI, from the prompt to a named outcome. */

import type { Denial } from "../../protocol/runs.ts";
import { asFailure, Failure } from "../failure.ts";
import type { Line } from "../lease/transcript.ts";
import { BOARD_SERVER } from "./arguments.ts";
import { denialsOf } from "./denials.ts";
import { isUsable, linesOf } from "./entries.ts";
import { type Event, parseEvent, type Result } from "./events.ts";
import { type Ending, usageLimit, whyFailed } from "./outcome.ts";
import { type Launch, spawnClaude } from "./process.ts";

export interface Message {
  text: string;
  /** Called once the model has answered a request that held this message. */
  onHeard?: () => void;
}

export interface SessionOptions extends Launch {
  prompt: Message;
  sandboxed: boolean;
  timeLimitSeconds: number;
  silenceLimitSeconds: number;
  /** Aborts with a `Failure`, which becomes the outcome. */
  signal?: AbortSignal;
  onStart?: (sessionId: string) => void;
  onLine?: (line: Line) => void;
}

export interface SessionEnd {
  failure: Failure | null;
  result: Result | null;
  /** Null when it is unknown. */
  costUsd: number | null;
  denials: Denial[];
}

export interface Session {
  /** False when it is too late for this session. */
  steer(message: Message): boolean;
  ended: Promise<SessionEnd>;
}

export function startSession(options: SessionOptions): Session {
  options.signal?.throwIfAborted();
  const claude = spawnClaude(options);
  const ending: Ending = { result: null, apiError: null, limit: null, exit: "", started: false };
  const results: Result[] = [];
  const queued = new Map<string, Message>();
  let taken: Message[] = [];
  let stoppedFor: Failure | null = null;
  let open = true;
  let usesApiKey = false;

  function steer(message: Message): boolean {
    if (open) queued.set(claude.say(message.text), message);
    return open;
  }

  function stop(failure: Failure) {
    if (!open) return;
    open = false;
    stoppedFor = failure;
    claude.interrupt();
  }

  function endTurn(result: Result) {
    ending.result = result;
    results.push(result);
    // Steering that came too late for this turn starts another, whose report then counts.
    if (queued.size > 0 && !result.is_error) return;
    open = false;
    if (queued.size > 0) claude.interrupt();
    else claude.close();
  }

  function follow(event: Event) {
    if (event.type === "result") endTurn(event);
    else if (event.type === "assistant") {
      ending.apiError = event.error ?? null;
      if (event.error) return;
      for (const message of taken) message.onHeard?.();
      taken = [];
    } else if (event.type === "user") {
      const message = queued.get(event.uuid ?? "");
      if (message && queued.delete(event.uuid ?? "")) taken.push(message);
    } else if (event.type === "rate_limit_event") {
      const { status, resetsAt = null } = event.rate_limit_info;
      ending.limit = status === "rejected" ? { resetsAtSeconds: resetsAt } : null;
    } else {
      if (event.subtype === "init") {
        Object.assign(ending, { started: true, result: null });
        usesApiKey = event.apiKeySource !== "none";
        options.onStart?.(event.session_id);
      }
      const failure = whyGiveUp(event, options.sandboxed, usesApiKey);
      if (failure) stop(failure);
    }
  }

  async function run(): Promise<SessionEnd> {
    const { timeLimitSeconds, silenceLimitSeconds, signal } = options;
    const after = (seconds: number, failure: Failure) => setTimeout(stop, seconds * 1000, failure);
    const overall = after(timeLimitSeconds, new Failure("time-limit", `Stopped after ${timeLimitSeconds} s.`));
    const silence = after(
      silenceLimitSeconds,
      new Failure("silent", `Stopped after ${silenceLimitSeconds} s of silence.`),
    );
    const onAbort = () => stop(asFailure(signal?.reason));
    signal?.addEventListener("abort", onAbort);
    try {
      steer(options.prompt);
      for await (const lines of claude.lines) {
        for (const event of lines.map(parseEvent)) {
          if (!event) continue;
          // Only what a person would see counts: the CLI's own progress events go on while a command hangs.
          silence.refresh();
          for (const line of linesOf(event)) options.onLine?.(line);
          follow(event);
        }
      }
    } catch (error) {
      stop(asFailure(error));
    }
    open = false;
    claude.close();
    clearTimeout(overall);
    clearTimeout(silence);
    signal?.removeEventListener("abort", onAbort);
    ending.exit = await claude.exited;
    return {
      failure: stoppedFor ?? whyFailed(ending),
      result: ending.result,
      costUsd: ending.started ? ending.result && costOf(results) : 0,
      denials: results.flatMap(denialsOf),
    };
  }

  return { steer, ended: run() };
}

/** What the CLI would carry on through, at a cost and to no purpose. */
function whyGiveUp(event: Event & { type: "system" }, sandboxed: boolean, usesApiKey: boolean): Failure | null {
  if (event.subtype === "init") {
    if (sandboxed && event.sandbox_enabled === false) {
      return new Failure("sandbox-unavailable", "claude started without the sandbox that it was asked for.");
    }
    const board = event.mcp_servers.find(({ name }) => name === BOARD_SERVER);
    if (board && !isUsable(board.status)) return new Failure("board-unreachable", `MCP status: ${board.status}.`);
  }
  if (event.subtype === "api_retry") {
    if (event.usage_limit) return usageLimit("The usage limit is reached.", event.usage_limit.resets_at);
    // A subscription's token may only need refreshing, so it gets a second try.
    if (event.error_status === 401 && (usesApiKey || event.attempt > 1)) {
      return new Failure("bad-login", "The Claude API answered 401: the key or login is not valid.");
    }
  }
  return null;
}

/** `total_cost_usd` includes a resumed conversation's earlier runs, so it is only the fallback. */
function costOf(results: Result[]): number | null {
  if (!results.every((result) => result.model_usage_since_last_result)) return results.at(-1)?.total_cost_usd ?? null;
  const usages = results.flatMap((result) => Object.values(result.model_usage_since_last_result ?? {}));
  return usages.reduce((sum, { costUSD }) => sum + costUSD, 0);
}
