import { mistakesIn } from "../durable-objects/board/automations/check.ts";
import { noticesOn } from "../durable-objects/board/automations/notices.ts";
import { Automation } from "../protocol/automations.ts";
import type { Input, Reply } from "../protocol/operations.ts";

/** By the rules of saving, with no board, so that a dry run can give the account that an import would. */
export function checkImportedAutomations(input: Input<"checkImportedAutomations">): Reply<"checkImportedAutomations"> {
  const drafts = input.automations.map((each): Record<string, unknown> => ({ ...Object(each) }));
  const board = {
    now: Date.now(),
    columns: input.columns.map((name) => ({ name })),
    members: input.people.map((name) => ({ name, kind: "person" as const })),
    ids: drafts.map(({ id }) => id),
    boards: undefined,
  };
  const verdicts = drafts.map((draft) => {
    const mistakes = [...mistakesIn(draft, board)].map(({ field, message }) => `${field}: ${message}`);
    return { mistakes, notices: mistakes.length > 0 ? [] : [...noticesOn(Automation.parse(draft))] };
  });
  return { verdicts };
}
