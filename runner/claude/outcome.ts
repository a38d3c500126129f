import type { ReasonName } from "../../protocol/reasons.ts";
import { Failure } from "../failure.ts";
import type { Result } from "./events.ts";

/** All that was seen of how the CLI ended. */
export interface Ending {
  result: Result | null;
  /** The CLI's name for the last failure of the API, such as rate_limit. */
  apiError: string | null;
  /** Set while a subscription's limit refuses requests. */
  limit: { resetsAtSeconds: number | null } | null;
  /** How the process ended, and the end of its stderr. */
  exit: string;
  /** Whether it got as far as starting a conversation. */
  started: boolean;
}

const byTerminalReason = new Map<unknown, ReasonName>([
  ["max_turns", "turn-limit"],
  ["budget_exhausted", "run-budget"],
  ["prompt_too_long", "prompt-too-long"],
  ["aborted_tools", "interrupted"],
  ["aborted_streaming", "interrupted"],
]);

const limitWords = /^You(['’]ve (hit|reached) your|['’]re out of)|reached your specified .*usage limits/;

/** Null only for a turn that ran to its end. Neither the exit code nor `subtype` tells that. */
export function whyFailed(ending: Ending): Failure | null {
  const { result, exit } = ending;
  if (!result) return new Failure(ending.started ? "crashed" : "claude-unavailable", exit);
  if (!result.is_error && result.terminal_reason === "completed") return null;

  const said = result.result || result.errors?.join("\n") || exit;
  const status = result.api_error_status;
  const text = status && !said.includes(String(status)) ? `The Claude API answered ${status}: ${said}` : said;
  const limited = result.terminal_reason === "five_hour_line_reached" || (ending.limit && status === 429);
  if (limited || limitWords.test(said)) return usageLimit(text, ending.limit?.resetsAtSeconds);
  return new Failure(reasonFor(result, ending), text);
}

export function usageLimit(text: string, resetsAtSeconds: number | null | undefined): Failure {
  const [, day, time] = /regain access on (\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/.exec(text) ?? [];
  const resetsAt = resetsAtSeconds ? resetsAtSeconds * 1000 : Date.parse(`${day}T${time}Z`);
  return new Failure("usage-limit", text, Number.isNaN(resetsAt) ? undefined : new Date(resetsAt));
}

function reasonFor(result: Result, { apiError, started }: Ending): ReasonName {
  const named = byTerminalReason.get(result.terminal_reason);
  if (named) return named;
  if (result.startup_failure_reason?.startsWith("sandbox")) return "sandbox-unavailable";
  if (result.subtype === "error_max_structured_output_retries") return "no-report";
  if (result.stop_reason === "refusal") return "refused";
  if (result.terminal_reason !== "api_error" && !apiError) return started ? "crashed" : "claude-unavailable";

  const status = result.api_error_status;
  if (apiError === "authentication_failed" || status === 401) return "bad-login";
  if (apiError === "billing_error" || status === 402) return "no-credit";
  if (apiError === "model_not_found") return "bad-model";
  if (!status) return apiError === "server_error" ? "connection-lost" : "api-error";
  if (status === 429) return "rate-limited";
  if (status === 529) return "overloaded";
  return status >= 500 || status === 408 || status === 409 ? "api-error" : "bad-request";
}
