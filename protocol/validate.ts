import type * as z from "zod";
import { refuseFields } from "./refusal.ts";

const MAX_ERRORS = 50;

export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: (issue) => (issue.input === undefined ? "Is required" : undefined) });
  if (result.success) return result.data;

  const errors = result.error.issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => ({ field: nameOf([...issue.path, key]), message: "There is no such field" }))
      : [{ field: nameOf(issue.path), message: issue.message }],
  );
  throw refuseFields(errors.slice(0, MAX_ERRORS));
}

const nameOf = (path: PropertyKey[]) =>
  path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`))
    .join("")
    .replace(/^\./, "");
