import type { Behaviour } from "../runtime/context.ts";
import { agentJobs } from "./agents/kind.ts";
import { expireApprovals } from "./approvals/approvals.ts";
import { reconsiderWaiters } from "./automations/levels.ts";
import { fireTimers } from "./automations/timers.ts";
import { checkJobs, mergeJobs } from "./changes/jobs.ts";
import { reviewDueChanges } from "./changes/pipeline.ts";
import { takeResult } from "./changes/results.ts";
import { commandJobs } from "./commands/kind.ts";
import type { BoardContext } from "./context.ts";
import { handlers } from "./handlers.ts";
import { confineImprover } from "./improver/confinement.ts";
import type { LedgerContext } from "./ledger/context.ts";
import { liftEndedHalts } from "./ledger/halts.ts";
import { admitAgent, expireLeases } from "./ledger/lease.ts";
import { watchQueue } from "./ledger/watch.ts";
import { expireProposals } from "./lessons/proposals.ts";
import { classifyJobs, refuseClassifier } from "./messages/classify.ts";
import { react } from "./reactions.ts";
import { settleRestored } from "./restored.ts";
import { readSettings } from "./settings/settings.ts";
import { wakeScheduledTickets } from "./tickets/schedule.ts";

/** Those who are connected to a board. */
export interface Audience {
  connectedRunners(): Set<string>;
  tell(news: Pick<BoardContext, "events" | "signals">): void;
}

const kinds = {
  agent: agentJobs,
  command: commandJobs,
  classify: classifyJobs,
  check: { ...checkJobs, succeed: takeResult },
  merge: { ...mergeJobs, succeed: takeResult },
};

export function boardBehaviour({ connectedRunners, tell }: Audience): Behaviour<"board", LedgerContext> {
  return {
    handlers,
    chores: [
      expireLeases,
      liftEndedHalts,
      wakeScheduledTickets,
      expireApprovals,
      expireProposals,
      reconsiderWaiters,
      fireTimers,
      reviewDueChanges,
      watchQueue,
    ],
    extend(ctx) {
      const lineage = { depth: ctx.actor.depth ?? 0, byPerson: ctx.actor.kind === "person" };
      return { ...ctx, events: [], signals: [], causeSeq: null, lineage, kinds, connectedRunners };
    },
    admit(ctx, name) {
      if (name !== "openBoard") readSettings(ctx);
      if (ctx.actor.run) admitAgent(ctx, ctx.actor.run);
      refuseClassifier(ctx);
      confineImprover(ctx, name);
    },
    settle: react,
    committed: tell,
    restored: settleRestored,
  };
}
