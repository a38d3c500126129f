import { IMPROVER } from "../../../protocol/agent-names.ts";
import { type OperationName, operations } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { BoardContext } from "../context.ts";

/** Or it could have another agent make the edit, by a ticket or a comment, and that change might merge by itself. */
export function confineImprover({ actor }: BoardContext, name: OperationName): void {
  const { reads, route } = operations[name];
  if (!actor.run || actor.job?.agent !== IMPROVER || reads || route?.method === "GET") return;
  throw refuse("forbidden", `The ${IMPROVER} only reads the board. Put what a person should do in \`followUps\`.`);
}
