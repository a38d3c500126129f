/** Runs at build time only: the browser gets these descriptions as `virtual:automation-forms`, and none of zod. */
import * as z from "zod";
import { Action } from "../../../protocol/actions.ts";
import { Condition } from "../../../protocol/conditions.ts";
import { Trigger } from "../../../protocol/triggers.ts";

type Schema = z.core.JSONSchema.JSONSchema;

export interface FieldForm {
  key: string;
  kind: "line" | "text" | "number" | "flag" | "list" | "map" | "conditions";
  required: boolean;
  /** All that the value, or an item of the list, may be. */
  choices?: string[];
  initial?: unknown;
  hint?: string;
}

interface PartForm {
  type: string;
  summary?: string;
  fields: FieldForm[];
}

export type Forms = Record<"trigger" | "condition" | "action", PartForm[]>;

const itemOf = (schema: Schema) => (schema.items ?? schema) as Schema;

function kindOf(schema: Schema): FieldForm["kind"] {
  switch (schema.type) {
    case "boolean":
      return "flag";
    case "integer":
    case "number":
      return "number";
    case "object":
      return "map";
    case "array":
      return itemOf(schema).oneOf ? "conditions" : "list";
    default:
      // What must be one line says so with a pattern, or is too short to be prose.
      return !schema.pattern && (schema.maxLength ?? 0) > 1000 ? "text" : "line";
  }
}

function formOf(part: z.ZodObject): PartForm {
  const { properties, required = [], description } = z.toJSONSchema(part, { io: "input" });
  const { type, ...fields } = properties as Record<string, Schema>;
  return {
    type: String(type?.const),
    summary: description,
    fields: Object.entries(fields).map(([key, schema]) => ({
      key,
      kind: kindOf(schema),
      required: required.includes(key),
      choices: itemOf(schema).enum?.map(String),
      initial: schema.default,
      hint: schema.description,
    })),
  };
}

export const forms: Forms = {
  trigger: Trigger.options.map(formOf),
  condition: Condition.options.map(formOf),
  action: Action.options.map(formOf),
};
