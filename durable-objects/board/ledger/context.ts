import type { Actor } from "../../../protocol/actors.ts";
import type { JobResult } from "../../../protocol/evidence.ts";
import type { Wait } from "../../../protocol/jobs.ts";
import type { Lease } from "../../../protocol/leases.ts";
import type { BoardContext, Lineage } from "../context.ts";
import type { TicketRow } from "../tickets/schema.ts";
import type { JobRow, RunRow } from "./schema.ts";

/** All that the ledger knows of a kind of job. */
export interface JobKind {
  /** Why the job no longer makes sense, beyond its ticket having been moved, reassigned or deleted. */
  whyMoot(ctx: LedgerContext, job: JobRow): string | null;
  /** What the job waits for, beyond what the ledger knows of. */
  whyHeld?(ctx: LedgerContext, job: JobRow): Wait | null;
  /** Called in the claim, before the new run is recorded. */
  start(ctx: LedgerContext, job: JobRow, runner: string): Lease["brief"];
  /** What the run's record keeps of its brief, and of the ticket as it was before the start. */
  keep?(ctx: LedgerContext, brief: Lease["brief"], ticket: TicketRow | undefined): Partial<RunRow>;
  succeed?(ctx: LedgerContext, job: JobRow, run: RunRow, result?: JobResult): void;
}

export interface LedgerContext extends BoardContext {
  kinds: Record<string, JobKind>;
  /** The runners whose socket is up. */
  connectedRunners(): Set<string>;
}

export function kindOf(ctx: LedgerContext, job: JobRow): JobKind {
  const kind = ctx.kinds[job.kind];
  if (!kind) throw new Error(`Job ${job.id} has the unknown kind ${job.kind}`);
  return kind;
}

/** A context that acts under the name that a runner gives itself, which its token may not share. */
export const asRunner = (ctx: LedgerContext, name: string): LedgerContext => ({
  ...ctx,
  actor: { ...ctx.actor, kind: "runner", name },
});

/** A job carries its cause's depth on, and nothing that it does is a person's own request. */
export const lineageOf = ({ cause }: JobRow): Lineage => ({ depth: cause.depth, byPerson: false });

/** A context whose acts count as the job's own. */
export function onBehalfOf(ctx: LedgerContext, job: JobRow, actor: Actor): LedgerContext {
  const { id, ticketId, agent } = job;
  return { ...ctx, actor: { ...actor, job: { id, ticketId, agent } }, lineage: lineageOf(job) };
}
