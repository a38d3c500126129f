/** Automations are generated from their own schemas, so a new type or field is tried without a word here. */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { withNeeds } from "../../durable-objects/board/automations/needs.ts";
import { Action } from "../../protocol/actions.ts";
import { readAutomationFile } from "../../protocol/automation-file.ts";
import { Automation } from "../../protocol/automations.ts";
import { Condition } from "../../protocol/conditions.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { Trigger } from "../../protocol/triggers.ts";
import { holds } from "./seed.ts";

/** Among them are words that would be respelled in another place, and what would be a comment outside a string. */
const words = fc.constantFrom(
  "qa",
  "todo",
  "Idea",
  "MIN",
  "Type",
  " padded ",
  " ",
  "UTC",
  "{assignee}",
  "a // b /* c */,]",
);

function valuesOf(schema): fc.Arbitrary<unknown> {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map(valuesOf));
  if (schema.enum || schema.const) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.type === "array") return fc.array(valuesOf(schema.items), { minLength: schema.minItems, maxLength: 3 });
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "string") return words;
  if (schema.type !== "object") return fc.integer({ min: 0, max: 20 });
  if (!schema.properties) return fc.dictionary(fc.constantFrom("Type", "ID", "SIGNALBOX_a"), words, { maxKeys: 2 });
  const fields = Object.entries(schema.properties).map(([key, field]) => [key, valuesOf(field)]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required });
}

const valid = ({ options }) =>
  fc.oneof(
    ...options.map((schema) =>
      valuesOf(z.toJSONSchema(schema, { io: "input" })).filter((each) => schema.safeParse(each).success),
    ),
  );

const automations = fc.array(
  fc.record({
    id: fc.constantFrom("one", "Two"),
    enabled: fc.boolean(),
    trigger: valid(Trigger),
    conditions: fc.array(valid(Condition), { maxLength: 3 }),
    actions: fc.array(valid(Action), { maxLength: 4 }),
  }),
  { minLength: 1, maxLength: 2 },
);

const normalise = (written: unknown[]) => written.map((each) => withNeeds(Automation.parse(each)));
const save = (file: string) => normalise(readAutomationFile(file).automations as unknown[]);
const asFile = (automations: unknown) => JSON.stringify({ automations });

const style = fc.record({
  letters: fc.constantFrom(
    (word: string) => word.toUpperCase(),
    (word: string) => word.toLowerCase(),
    (word: string) => word[0].toUpperCase() + word.slice(1),
  ),
  gap: fc.constantFrom("", "\r\n\t", ' // "a": 1,\n', "/* } */"),
  lastComma: fc.constantFrom("", ","),
  extra: fc.constantFrom([], [["position", [1, 2]]], [["name", null]], [["name", ""]]),
});
const choices = ["type", "field", "mode", "method", "severity", "severities", "states", "authorKinds", "brief"];
const theirPriorities = { low: "Idea", normal: "NiceToHave", high: "Required", critical: "Critical" };

/** As KittyClaw, or a person by hand, might write the same thing. */
function write(value, how, key = ""): string {
  const list = (items: string[]) =>
    items.map((item) => how.gap + item).join(",") + (items.length > 0 ? how.lastComma : "");
  if (Array.isArray(value)) return `[${list(value.map((item) => write(item, how, key)))}]`;
  if (key.startsWith("priorit")) return `"${how.letters(theirPriorities[value])}"`;
  if (choices.includes(key)) return `"${how.letters(value)}"`;
  if (typeof value !== "object" || key === "env" || key === "headers") return JSON.stringify(value);
  const fields = [...Object.entries(value), ...how.extra].reverse();
  const spell = ([name, field]) => `"${how.letters(name)}":${field === null ? "null" : write(field, how, name)}`;
  return `{${list(fields.map(spell))}}`;
}

test("a file is saved as what it says, in whatever style it is written", async () => {
  await holds(
    fc.property(automations, style, (meant, how) => {
      expect(save(write({ automations: meant }, how))).toEqual(normalise(meant));
    }),
  );
});

test("saving what was saved changes nothing", async () => {
  await holds(
    fc.property(automations, (written) => {
      const saved = save(asFile(written));
      expect(save(asFile(saved))).toEqual(saved);
    }),
  );
});

test("a file that was cut short is refused, and never read as fewer automations", async () => {
  await holds(
    fc.property(automations.map(asFile), fc.nat(), (file, at) => {
      expect(() => readAutomationFile(file.slice(0, at % file.length))).toThrow(Refusal);
    }),
  );
});
