/** Plays an agent that hands a ticket in, is corrected by a comment, and responds. */
import type { Client } from "../../protocol/client.ts";
import type { Report } from "../../protocol/runs.ts";
import type { AgentResponse } from "../../protocol/steering.ts";

interface Correction {
  title: string;
  body: string;
  directives: Pick<AgentResponse, "asked" | "response" | "open">[];
  lesson?: Report["lesson"];
}

export async function playRun(api: Client, slug: string, report: Report): Promise<void> {
  const lease = await api.claim({ slug, runner: "attic" });
  if (!lease) throw new Error("No job waits");
  const { id, fence } = lease;
  await api.completeRun({ slug, id, fence, outcome: "succeeded", report: { outcome: "done", ...report } });
}

export async function correct(api: Client, slug: string, { title, body, directives, lesson }: Correction) {
  const { id } = await api.createTicket({ slug, title, status: "Todo", assignee: "programmer" });
  await playRun(api, slug, { summary: "Done, and the checks pass." });
  const { id: commentId } = await api.createComment({ slug, id, body });
  const responses = directives.map((directive) => ({ ...directive, commentId, takenAs: "directive" as const }));
  await playRun(api, slug, { summary: "Changed as asked.", responses, lesson });
  return id;
}
