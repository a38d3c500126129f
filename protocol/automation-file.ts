/** Reads `automations.json` as people and KittyClaw write it. Only spelling is mended here; the board judges the rest. */
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as z from "zod";
import { Action } from "./actions.ts";
import { Condition } from "./conditions.ts";
import { refuse, refuseField } from "./refusal.ts";
import { Trigger } from "./triggers.ts";

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const parts = new Set(["automations", "trigger", "conditions", "actions"]);
const outerKeys = [
  ...parts,
  "id",
  "name",
  "enabled",
  "dailyBudgetUsd",
  "minDescriptionLength",
  "revision",
  "ifRevision",
];
const priorities = { idea: "low", nicetohave: "normal", required: "high" };

/** Types that KittyClaw once had, as the ones that replaced them. */
const retired: Record<string, (part: Fields) => Fields> = {
  nopendingtickets: (part) => ({ ...part, type: "ticketCountInColumn", operator: "==", value: 0 }),
  mindescriptionlength: (part) => ({ ...part, type: "fieldLength", field: "description", mode: "min" }),
  runclaudeskill: ({ agentName, skillFile, ...part }) => ({
    ...part,
    type: "runAgent",
    agent: agentName ?? /([^/\\]+?)(?:[/\\]SKILL)?\.md$/i.exec(String(skillFile))?.[1],
  }),
};

function choicesOf(schema: z.core.$ZodType): unknown[] {
  if (schema instanceof z.ZodEnum) return schema.options;
  if (schema instanceof z.ZodLiteral) return [...schema.values];
  const isWrapper = schema instanceof z.ZodDefault || schema instanceof z.ZodOptional || schema instanceof z.ZodArray;
  return isWrapper ? choicesOf(schema.unwrap()) : [];
}

const declared = [Trigger, Condition, Action].flatMap(({ options }) =>
  options.flatMap(({ shape }) => Object.entries(shape)),
);
const keys = new Map(
  [...outerKeys, "agentName", "skillFile", ...declared.map(([key]) => key)].map((key) => [key.toLowerCase(), key]),
);
const words = new Map([
  ...declared.flatMap(([key, schema]) =>
    choicesOf(schema).map((word) => [`${key}:${String(word).toLowerCase()}`, word] as const),
  ),
  ...Object.entries(priorities).flatMap(([theirs, ours]) =>
    ["priority", "priorities"].map((key) => [`${key}:${theirs}`, ours] as const),
  ),
]);

function respell(value: unknown, key: string, place: string): unknown {
  if (Array.isArray(value)) return value.map((item, index) => respell(item, key, `${place}[${index}]`));
  if (typeof value === "string") return words.get(`${key}:${value.trim().toLowerCase()}`) ?? value;
  return isFields(value) && parts.has(key) ? respellFields(value, `${place}.`) : value;
}

/** Unknown keys are dropped, and so are nulls and blanks, which is how KittyClaw's editor leaves a field unset. */
function respellFields(written: Fields, place: string): Fields {
  const fields: Fields = {};
  for (const [spelling, value] of Object.entries(written)) {
    const key = keys.get(spelling.toLowerCase());
    if (!key || value === null || value === "") continue;
    if (key in fields) throw refuseField(place + key, "Is given twice, in different letter case. Keep one");
    fields[key] = respell(value, key, place + key);
  }
  const type = String(fields.type).toLowerCase();
  return (Object.hasOwn(retired, type) && retired[type]?.(fields)) || fields;
}

export function readAutomationFile(text: string): Fields {
  const errors: ParseError[] = [];
  const file: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const lines = text.slice(0, error.offset).split(/\r\n?|\n/);
    const where = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    throw refuse("malformed-request", `The automations are not JSON: ${printParseErrorCode(error.error)} at ${where}.`);
  }
  if (!isFields(file)) throw refuse("malformed-request", 'Give an object, such as { "automations": [] }.');
  return respellFields(file, "");
}
