import type * as z from "zod";
import { type FieldError, refuseFields } from "./refusal.ts";

const MAX_ERRORS = 50;

const options = { error: ({ input }: { input?: unknown }) => (input === undefined ? "Is required" : undefined) };

export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, options);
  if (result.success) return result.data;
  throw refuseFields(describe(result.error).slice(0, MAX_ERRORS));
}

export function findErrors(schema: z.ZodType, input: unknown): FieldError[] {
  const { error } = schema.safeParse(input, options);
  return error ? describe(error) : [];
}

function describe({ issues }: z.ZodError): FieldError[] {
  return issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => ({ field: nameOf([...issue.path, key]), message: "There is no such field" }))
      : [{ field: nameOf(issue.path), message: issue.message }],
  );
}

const nameOf = (path: PropertyKey[]) =>
  path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`))
    .join("")
    .replace(/^\./, "");
