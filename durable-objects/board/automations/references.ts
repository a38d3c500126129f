import { ASSIGNEE, type Automation } from "../../../protocol/automations.ts";

/** A place in an automation that names something on the board. */
export interface Reference {
  to: "column" | "agent" | "member";
  name: string;
  field: string;
  rename(name: string): void;
}

export function* referencesIn({ trigger, conditions, actions }: Automation): Generator<Reference> {
  if (trigger.type === "ticketInColumn") {
    yield* columnsIn(trigger.columns, "trigger.columns");
    if (trigger.assigneeSlug) {
      const rename = (name: string) => Object.assign(trigger, { assigneeSlug: name });
      yield { to: "member", name: trigger.assigneeSlug, field: "trigger.assigneeSlug", rename };
    }
  }
  for (const [index, condition] of conditions.entries()) {
    if (condition.type === "ticketInColumn") yield* columnsIn(condition.columns, `conditions[${index}].columns`);
  }
  for (const [index, action] of actions.entries()) {
    if (action.agent === ASSIGNEE) continue;
    const rename = (name: string) => Object.assign(action, { agent: name });
    yield { to: "agent", name: action.agent, field: `actions[${index}].agent`, rename };
  }
}

function* columnsIn(names: string[], field: string): Generator<Reference> {
  for (const [index, name] of names.entries()) {
    yield { to: "column", name, field: `${field}[${index}]`, rename: (to) => names.splice(index, 1, to) };
  }
}
