import { eq } from "drizzle-orm";
import type { BoardContext } from "../context.ts";
import { clearProblem } from "../events/problems.ts";
import { automationJobsKey } from "../ledger/ending.ts";
import { triggerStates } from "./schema.ts";

type State = Omit<typeof triggerStates.$inferSelect, "automationId">;

export const stepFailedKey = (automationId: string) => `automation-failed:${automationId}`;

export function readState({ db }: BoardContext, automationId: string): State {
  const stored = db.select().from(triggerStates).where(eq(triggerStates.automationId, automationId)).get();
  return stored ?? { dueAt: null, isIdle: false, secret: null };
}

export function writeState({ db }: BoardContext, automationId: string, state: Partial<State>): void {
  db.insert(triggerStates)
    .values({ automationId, ...state })
    .onConflictDoUpdate({ target: triggerStates.automationId, set: state })
    .run();
}

/** For an automation that is gone, whose problems nothing could clear any more. */
export function forgetTrigger(ctx: BoardContext, automationId: string): void {
  ctx.db.delete(triggerStates).where(eq(triggerStates.automationId, automationId)).run();
  clearProblem(ctx, stepFailedKey(automationId));
  clearProblem(ctx, automationJobsKey(automationId));
}
