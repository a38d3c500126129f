import type { Action } from "../../../protocol/actions.ts";
import type { Automation } from "../../../protocol/automations.ts";
import type { Condition } from "../../../protocol/conditions.ts";
import type { Trigger } from "../../../protocol/triggers.ts";

export type Part = Trigger | Condition | Action;

/** A place in an automation that names something on the board. */
export interface Reference {
  to: "column" | "label" | "agent" | "member";
  name: string;
  field: string;
  rename(name: string): void;
}

/** A field means the same in every type that has it. */
const fieldsNaming = {
  column: ["columns", "from", "to", "parentColumn", "idleColumns", "statuses", "status"],
  member: ["assigneeSlug", "slugs", "members", "slug", "assignedTo"],
  agent: ["agent"],
  label: ["labels", "add", "remove"],
} as const;

/** With its place, such as `conditions[1].conditions[0]`. */
export function* withNested(field: string, part: Part): Generator<[field: string, part: Part]> {
  yield [field, part];
  if (part.type !== "anyOf") return;
  for (const [index, inner] of part.conditions.entries()) yield [`${field}.conditions[${index}]`, inner];
}

export function* partsOf({ trigger, conditions, actions }: Automation): Generator<[field: string, part: Part]> {
  yield ["trigger", trigger];
  for (const [index, condition] of conditions.entries()) yield* withNested(`conditions[${index}]`, condition);
  for (const [index, action] of actions.entries()) yield [`actions[${index}]`, action];
}

export function* referencesIn(part: Part): Generator<Reference> {
  if (part.type === "createTicket" && part.board) return;
  const fields = part as Record<string, unknown>;
  for (const to of ["column", "member", "agent", "label"] as const) {
    for (const field of fieldsNaming[to]) {
      const value = fields[field] as string | string[] | undefined;
      if (typeof value === "string" && (to === "column" || !value.startsWith("{"))) {
        yield { to, name: value, field, rename: (name) => Object.assign(part, { [field]: name }) };
      }
      for (const [index, name] of Array.isArray(value) ? value.entries() : []) {
        yield { to, name, field: `${field}[${index}]`, rename: (name) => (value as string[]).splice(index, 1, name) };
      }
    }
  }
}

export const referencesOf = (automation: Automation) => partsOf(automation).flatMap(([, part]) => referencesIn(part));
