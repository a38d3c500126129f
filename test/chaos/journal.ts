/** What the control plane has said yes to, noted at the proxy. Nothing that is killed holds any of it. */
import { appendFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { gunzipSync } from "node:zlib";

export type Journal = ReturnType<typeof openJournal>["entries"];

export function openJournal(path: string) {
  const entries = {
    tickets: [] as { id: number; title: string }[],
    edits: [] as { id: number; description: string }[],
    comments: [] as { id: number; body: string }[],
    claims: [] as { id: string; jobId: number; fence: number }[],
    results: [] as { id: string; outcome: string; change?: { branch: string; commit: string } }[],
  };

  function note<Kind extends keyof typeof entries>(kind: Kind, entry: (typeof entries)[Kind][number]) {
    (entries[kind] as unknown[]).push(entry);
    appendFileSync(path, `${JSON.stringify({ at: new Date(), kind, ...entry })}\n`);
  }

  function hear(request: { path: string; body: string }, { statusCode, headers }: IncomingMessage, body: Buffer) {
    if (!request.body || (statusCode !== 200 && statusCode !== 201)) return;
    const text = String(headers["content-encoding"] === "gzip" ? gunzipSync(body) : body);
    const [sent, reply] = [JSON.parse(request.body), JSON.parse(text)];
    const [id, last] = request.path.split("/").slice(-2);
    if (last === "tickets") note("tickets", { id: reply.id, title: sent.title });
    else if (id === "tickets") note("edits", { id: reply.id, description: sent.description });
    else if (last === "comments") note("comments", { id: reply.id, body: sent.body });
    else if (last === "claim") note("claims", { id: reply.id, jobId: reply.job.id, fence: reply.fence });
    else if (last === "complete") note("results", { id, outcome: sent.outcome, change: sent.change });
  }

  return { entries, hear };
}
