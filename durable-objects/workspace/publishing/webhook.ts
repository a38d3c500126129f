import type { ReleaseOutcome } from "../../../protocol/publishing.ts";
import { isoOrNull } from "../../../protocol/time.ts";
import { readUpTo } from "../../runtime/body.ts";
import { secondsIn, withoutSecrets } from "../../runtime/replies.ts";
import { timeLimit } from "../../runtime/time-limit.ts";
import { webhookHeaders } from "../../runtime/webhooks.ts";
import type { PublicationRow, Webhook } from "./schema.ts";

const TIMEOUT_SECONDS = 30;

function bodyOf({ id, queue, board, ticketId, title, content, decidedBy, releasedAt }: PublicationRow): string {
  const data = { id, queue, board, ticketId, title, content, approvedBy: decidedBy?.name };
  return JSON.stringify({ type: "publication.released", timestamp: isoOrNull(releasedAt), data });
}

/** One attempt. Only a 4xx says that nothing happened: a redirect or a 5xx can follow the deed, and so can silence. */
export async function sendWebhook(to: Webhook, item: PublicationRow): Promise<ReleaseOutcome> {
  using limit = timeLimit(TIMEOUT_SECONDS);
  const { signal } = limit;
  const { host } = new URL(to.url);
  const body = bodyOf(item);
  const headers = {
    "content-type": "application/json",
    "user-agent": "Signalbox",
    ...webhookHeaders(item.key, body, to.secret),
  };
  try {
    const response = await fetch(to.url, { method: "POST", headers, body, redirect: "manual", signal });
    const { ok, status } = response;
    if (ok) {
      await response.body?.cancel();
      return { kind: "sent" };
    }
    const why = withoutSecrets(to, (await readUpTo(response.body, 4000)).text);
    const error = [`${host} answered ${status}`, why].filter(Boolean).join(": ");
    if (status < 400 || status >= 500) return { kind: "unknown", error };
    const afterSeconds = secondsIn(response.headers.get("Retry-After") ?? undefined);
    return { kind: "unsent", error, retry: status === 408 || status === 429, afterSeconds };
  } catch (error) {
    const why = signal.aborted ? ` in ${TIMEOUT_SECONDS} seconds` : `: ${withoutSecrets(to, (error as Error).message)}`;
    return { kind: "unknown", error: `No answer came from ${host}${why}` };
  }
}
