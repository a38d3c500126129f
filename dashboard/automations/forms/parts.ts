import { forms } from "virtual:automation-forms";
import type { Forms } from "./derive.ts";

export type Role = keyof Forms;

/** A trigger, condition or action as far as it has been filled in. Only the server says whether it is valid. */
export type Part = { type: string } & Record<string, unknown>;

export const formOf = (role: Role, type: string) => forms[role].find((form) => form.type === type);

export function newPart(role: Role, type: string): Part {
  const initial = formOf(role, type)?.fields.map(({ key, initial }) => [key, initial]) ?? [];
  return { type, ...Object.fromEntries(initial), ...(role === "action" && { needsSuccess: true }) };
}
