import { limits } from "../../../protocol/limits.ts";
import type { CanaryFields } from "../../../protocol/monitors.ts";
import { plural, shorten } from "../../../protocol/words.ts";
import { readUpTo } from "../../runtime/body.ts";
import { showsCommit } from "../../runtime/revision.ts";
import { timeLimit } from "../../runtime/time-limit.ts";
import { type Finding, judgeAnswer } from "./judge.ts";

export type Probe = Finding & { status: number | null; durationMs: number | null; revision?: string };

const USER_AGENT = "Signalbox-Canary/1";

/** `awaited` is a commit to look out for. */
export async function probe(canary: CanaryFields, awaited?: string): Promise<Probe> {
  const startedAt = Date.now();
  using limit = timeLimit(canary.timeoutSeconds);
  const { signal } = limit;
  const redirect = canary.expectedStatuses.some((status) => status >= 300 && status < 400) ? "manual" : "follow";
  try {
    const response = await fetch(canary.url, {
      headers: { "User-Agent": USER_AGENT },
      cache: "no-store",
      redirect,
      signal,
    });
    const { status, headers } = response;
    const body = await readUpTo(response.body, limits.probeBodyBytes);
    const durationMs = Date.now() - startedAt;
    const answer = { status, headers, ...body, durationMs };
    const revision = awaited && showsCommit(answer, awaited) ? awaited : undefined;
    return { ...judgeAnswer(canary, answer), status, durationMs, revision };
  } catch (error) {
    const finding = signal.aborted
      ? noAnswer(`No whole answer came within ${plural(canary.timeoutSeconds, "second")}.`)
      : judgeError((error as Error).message);
    return { ...finding, status: null, durationMs: null };
  }
}

const noAnswer = (detail: string): Finding => ({ result: "down", detail, siteIsDown: true });

/** Only errors that are known to be the site's count against it. Any other may be Signalbox's own. */
function judgeError(message: string): Finding {
  if (/connection (lost|refused|reset)/i.test(message)) return noAnswer("The connection was refused or lost.");
  if (/too many redirects/i.test(message)) return { result: "down", detail: "It redirects in a circle." };
  return { result: "unknown", detail: `The probe itself failed, which may be DNS or TLS: ${shorten(message, 120)}` };
}
