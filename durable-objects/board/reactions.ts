/** Who reacts to which event, in order and in the same transaction. It is the only way from a lower folder to a higher. */

import { signalbox } from "../../protocol/actors.ts";
import type { EventType } from "../../protocol/events.ts";
import { passOnDelivery } from "./alerting/command.ts";
import { forwardClearing, forwardHalt, forwardHandOver, forwardProblem, forwardResume } from "./alerting/forward.ts";
import { passOnDiagnosis } from "./alerting/triage.ts";
import { fireAutomations } from "./automations/fire.ts";
import { followRename, refuseIfNamed } from "./automations/save.ts";
import type { FreshEvent } from "./context.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { clearFailure } from "./ledger/ending.ts";
import { steerLiveRun } from "./ledger/lease.ts";
import { cancelMootJobs, followRenumbering, followTicket } from "./ledger/premise.ts";
import { stirQueue } from "./ledger/watch.ts";

type Reaction<Type extends EventType> = (ctx: LedgerContext, event: FreshEvent<Type>) => void;

const reactions: { [Type in EventType]?: Reaction<Type>[] } = {
  "ticket.created": [fireAutomations],
  "ticket.changed": [followTicket, cancelMootJobs, clearFailure, fireAutomations],
  "ticket.deleted": [cancelMootJobs, clearFailure],
  "comment.added": [steerLiveRun, fireAutomations],
  "job.proposed": [clearFailure],
  "job.ended": [cancelMootJobs, passOnDiagnosis, passOnDelivery, forwardHandOver],
  "problem.raised": [forwardProblem],
  "problem.cleared": [forwardClearing],
  "board.halted": [forwardHalt],
  "board.resumed": [forwardResume],
  "column.renamed": [followRename],
  "column.deleted": [refuseIfNamed],
  "column.renumbered": [followRenumbering],
  "member.removed": [refuseIfNamed],
};

export function react(ctx: LedgerContext): void {
  // Reactions append to the list that is being walked.
  for (const event of ctx.events) {
    const reacting = { ...ctx, actor: signalbox, causeSeq: event.seq };
    for (const reaction of (reactions[event.type] ?? []) as Reaction<EventType>[]) reaction(reacting, event);
  }
  // The watch raises problems itself, and must not be woken by them.
  if (ctx.events.some(({ type }) => !type.startsWith("problem."))) stirQueue(ctx);
}
