/** A canary's checks as a form shows them: one to a line. */
import type { Canary } from "../../protocol/monitors.ts";
import { refuseField } from "../../protocol/refusal.ts";

type JsonCheck = Canary["jsonChecks"][number];
type HeaderCheck = Canary["headerChecks"][number];

function splitAt(line: string, separator: string): [string, string | undefined] {
  const [left = "", ...right] = line.split(separator);
  return [left.trim(), right.length > 0 ? right.join(separator).trim() : undefined];
}

export const writeJsonCheck = ({ path, equals }: JsonCheck) =>
  equals === undefined ? path : `${path} = ${JSON.stringify(equals)}`;

export function readJsonCheck(line: string): JsonCheck {
  const [path, value] = splitAt(line, "=");
  try {
    return value === undefined ? { path } : { path, equals: JSON.parse(value) };
  } catch {
    throw refuseField("jsonChecks", `In “${line}”, write the value as JSON, such as true, 3 or "ok" with its quotes`);
  }
}

export const writeHeaderCheck = ({ name, contains }: HeaderCheck) => (contains ? `${name}: ${contains}` : name);

export function readHeaderCheck(line: string): HeaderCheck {
  const [name, contains] = splitAt(line, ":");
  return contains ? { name, contains } : { name };
}

export function readStatus(word: string): number {
  if (!/^\d{3}$/.test(word))
    throw refuseField("expectedStatuses", `“${word}” is not a status. Use numbers such as 200, 301`);
  return Number(word);
}
