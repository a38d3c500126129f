import type { Automation } from "../../protocol/automations.ts";
import { crew } from "../../protocol/crew.ts";

/** The author that KittyClaw's trigger ignores unless it is told otherwise. */
const CLAUDE = "noreply@anthropic.com";

const mayCommit = (agent: string) => !Object.hasOwn(crew, agent) || crew[agent]?.profile.access === "write";

/** Why an automation makes sense only where all agents share one checkout, or null. */
export function whyNeedsOneCheckout({ trigger, actions }: Automation): string | null {
  const runs = actions.filter((action) => action.type === "runAgent");
  if (
    runs.some(
      ({ agent, concurrencyGroup }) =>
        /\b(commit+er|merger)\b/.test(agent) || concurrencyGroup?.toLowerCase() === "git",
    )
  ) {
    return "it commits what other agents left in the checkout. Here each ticket has a branch, which the runner commits and the gate merges";
  }
  const scripts = actions.filter((action) => action.type === "executePowerShell");
  const usesGit = scripts.some(({ script, scriptFile }) => /\bgit\b|worktree/i.test(`${script} ${scriptFile}`));
  if (usesGit || (scripts.length > 0 && scripts.length === actions.length)) {
    return "it runs PowerShell in the checkout. Here runners make the worktrees, and run only commands that the repository names";
  }
  const ignored = trigger.type === "gitCommit" ? trigger.ignoreAuthors.map((address) => address.toLowerCase()) : [];
  const ignoresItself = (agent: string) =>
    ignored.some((address) => address.startsWith(`${agent}@`) || (address === CLAUDE && mayCommit(agent)));
  if (runs.some(({ agent }) => ignoresItself(agent))) {
    return "its agent commits straight to the checkout, under an address that the trigger ignores. Here its work is merged, which would set it off again";
  }
  return null;
}
