/** A ticket from Todo to merged. Its requests are those seen from the real runner and `claude`, rounded up. */
import { randomBytes } from "node:crypto";
import type { Lease } from "../../../protocol/leases.ts";
import type { Request } from "../../../protocol/operations.ts";
import { iso, MINUTE } from "../../../protocol/time.ts";
import { renewalMs } from "../../../runner/lease/keeper.ts";
import { createProse } from "../prose.ts";
import type { Part, Stage } from "./stage.ts";
import type { Board } from "./workspace.ts";

interface Job {
  /** Its agent, or else its kind. */
  name: string;
  lastsMs: number;
  /** Each is a socket message too. */
  logEntriesPerMinute: number;
  /** Beside the regular ones: at the start, for the session's id, for each checkpoint, and before a push. */
  extraRenewals: number;
  /** By the ticket's id. */
  toolCalls?(id: number): [tool: string, input: object][];
}

const prose = createProse(1);
const newCommit = () => randomBytes(20).toString("hex");

const programmer: Job = {
  ...{ name: "programmer", lastsMs: 10 * MINUTE, logEntriesPerMinute: 18, extraRenewals: 6 },
  toolCalls: (id) => [
    ["get_ticket", { id }],
    ["list_comments", { id }],
    ["list_tickets", {}],
    ["get_notebook", { name: "programmer" }],
    ["add_comment", { id, body: prose.text(60) }],
  ],
};
const check: Job = { name: "check", lastsMs: 2 * MINUTE, logEntriesPerMinute: 60, extraRenewals: 1 };
const reviewer: Job = {
  ...{ name: "reviewer", lastsMs: 3 * MINUTE, logEntriesPerMinute: 18, extraRenewals: 2 },
  toolCalls: (id) => [["get_ticket", { id }]],
};
const merge: Job = { name: "merge", lastsMs: 0, logEntriesPerMinute: 0, extraRenewals: 2 };

export async function* workTicket(stage: Stage, board: Board, session: string): Part {
  const { slug } = board;
  const person = stage.apiFor("tickets, claims and results", session);
  const runner = stage.apiFor("tickets, claims and results", board.token);
  const lookAgain = () => stage.apiFor("the status after a person's act", session).getStatus({});
  const [commit, merged, base] = [newCommit(), newCommit(), newCommit()];
  const summary = prose.text(100);

  const words = { title: prose.sentence(7), description: prose.text(100) };
  const ticket = await person.createTicket({ slug, ...words, status: "Todo", assignee: "programmer" });
  await lookAgain();

  const branch = `signalbox/${ticket.id}`;
  const change = { branch, commit, commits: 3, files: 5, additions: 120, deletions: 30 };
  yield* runJob(stage, board, programmer, { summary, change, costUsd: 1 });
  await runner.getBase({ slug });

  const checks = [{ command: "npm test", exitCode: 0, output: prose.text(100) }];
  const evidence = { commit, base, forkPoint: base, conflicts: [], protectedPaths: [], sandboxed: true, checks };
  const diff = { text: prose.text(1000), omitted: [] };
  yield* runJob(stage, board, check, { result: { kind: "checked", evidence, diff } });
  yield* runJob(stage, board, reviewer, { report: { verdict: "approve", summary }, costUsd: 0.3 });
  await runner.getBase({ slug });

  yield MINUTE;
  const [{ id }] = (await person.listChanges({ slug, ticketId: ticket.id })).items;
  await person.mergeChange({ slug, id, commit });
  await lookAgain();
  yield* runJob(stage, board, merge, { result: { kind: "merged", commit: merged } });

  const { head: previous } = await runner.getBase({ slug });
  const commits = [{ commit: merged, authorEmail: "runner@example.com", subject: words.title }];
  await runner.reportBase({ slug, previous, head: merged, commits });
  await runner.getBase({ slug });
}

async function* runJob(stage: Stage, board: Board, job: Job, result: Partial<Request<"completeRun">>): Part {
  const claim = () => board.claim("tickets, claims and results");
  const lease = await claim();
  if ((lease?.job.agent ?? lease?.job.kind) !== job.name) throw new Error(`No ${job.name} came on ${board.slug}.`);
  const run = { slug: board.slug, id: lease.id, fence: lease.fence };
  const { renewRun } = stage.apiFor("renewals, with transcripts", board.token);
  // The runner asks until there is nothing, and the doorbell may have rung meanwhile.
  await claim();
  await claim();

  for (let done = 0; done < job.extraRenewals; done++) await renewRun(run);
  const calls = job.toolCalls?.(lease.job.ticketId) ?? [];
  if (job.toolCalls) for (const method of ["server/discover", "tools/list"]) await askMcp(stage, lease, method);

  const everyMs = renewalMs(lease.leaseSeconds, true);
  const length = Math.ceil((job.logEntriesPerMinute * everyMs) / MINUTE);
  for (let beat = 0; beat < Math.ceil(job.lastsMs / everyMs); beat++) {
    yield everyMs;
    const [name, input] = calls[beat] ?? [];
    if (name) await askMcp(stage, lease, "tools/call", { name, arguments: input });

    const log = Array.from({ length }, (_, index) => ({
      ...{ seq: beat * length + index, at: iso(stage.now()) },
      ...{ kind: "text" as const, text: prose.text(150) },
    }));
    await board.send(log.map((entry) => ({ type: "log", runId: run.id, fence: run.fence, entries: [entry] })));
    await renewRun({ ...run, log });
  }
  const { completeRun } = stage.apiFor("tickets, claims and results", board.token);
  await completeRun({ ...run, outcome: "succeeded", ...result });
}

const MCP_VERSION = "2026-07-28";

async function askMcp(stage: Stage, { token }: Lease, method: string, params?: { name: string; arguments: object }) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": MCP_VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const answer = await stage.request("agents' MCP calls", "/mcp", {
    method: "POST",
    headers: {
      ...{ Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      ...{ Accept: "application/json, text/event-stream", "Mcp-Protocol-Version": MCP_VERSION, "Mcp-Method": method },
      ...(params && { "Mcp-Name": params.name }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }),
  });
  const { result } = JSON.parse(answer);
  if (!result || result.isError) throw new Error(`${params?.name ?? method} failed: ${answer}`);
}
