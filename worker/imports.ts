import { missingMembers, mistakesIn } from "../durable-objects/board/automations/check.ts";
import { noticesOn } from "../durable-objects/board/automations/notices.ts";
import { Automation } from "../protocol/automations.ts";
import type { Input, Reply } from "../protocol/operations.ts";

/** By the rules of saving, with no board, so that a dry run can give the account that an import would. */
export function checkImportedAutomations(input: Input<"checkImportedAutomations">): Reply<"checkImportedAutomations"> {
  const drafts = input.automations.map((each): Record<string, unknown> => ({ ...Object(each) }));
  const board = {
    now: Date.now(),
    columns: input.columns.map((name) => ({ name })),
    members: input.members,
    ids: drafts.map(({ id }) => id),
    boards: undefined,
  };
  const verdicts = drafts.map((draft) => {
    const mistakes = [...mistakesIn(draft, board)].map(({ field, message }) => `${field}: ${message}`);
    if (mistakes.length > 0) return { mistakes, notices: [], createdMembers: [] };
    const automation = Automation.parse(draft);
    return {
      mistakes,
      notices: [...noticesOn(automation)],
      createdMembers: missingMembers([automation], input.members),
    };
  });
  return { verdicts };
}
