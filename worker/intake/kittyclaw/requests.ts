/** What skills send. `author` and `createdBy` in a body are not read: who acts is known from the token. */
import * as z from "zod";
import type { Label } from "../../../protocol/boards.ts";
import { orAbsent } from "../../../protocol/fields.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { Priority } from "../../../protocol/tickets.ts";
import { validate } from "../../../protocol/validate.ts";
import { sameName } from "../../../protocol/words.ts";
import { idOf, priorityNames } from "./shapes.ts";

const priority = z
  .union([z.string(), z.number()])
  .transform((given) =>
    Priority.options.find((each, number) =>
      [priorityNames[each], `${number}`].some((name) => sameName(name, `${given}`)),
    ),
  )
  .pipe(z.enum(Priority.options, `Use one of ${Object.values(priorityNames).join(", ")}`));

/** For a field that the operation checks itself. */
const passedOn = orAbsent(z.unknown());

export const Filter = z.object({
  status: passedOn,
  priority: orAbsent(priority),
  assignedTo: passedOn,
  createdBy: passedOn,
  search: passedOn,
  parentId: passedOn,
});

export const Edit = z.object({
  title: passedOn,
  description: passedOn,
  priority: orAbsent(priority),
  // An empty name clears the assignee, and null leaves it.
  assignedTo: orAbsent(z.string())
    .transform((name) => (name?.trim() === "" ? null : name))
    .optional(),
  labelIds: orAbsent(z.array(z.coerce.number())),
});

export const NewTicket = Edit.extend({ status: passedOn, parentId: orAbsent(z.coerce.number()) });
export const Move = z.object({ status: z.string() });
export const NewComment = z.object({ content: passedOn });

/** KittyClaw reads a field's name in any letter case. */
export function readAs<Schema extends z.ZodObject>(schema: Schema, sent: unknown): z.output<Schema> {
  if (typeof sent !== "object" || sent === null || Array.isArray(sent)) {
    throw refuse("malformed-request", "The body must be a JSON object.");
  }
  const spelled = (key: string) => Object.keys(schema.shape).find((field) => sameName(field, key)) ?? key;
  return validate(schema, Object.fromEntries(Object.entries(sent).map(([key, value]) => [spelled(key), value])));
}

export function toFields({ assignedTo, labelIds, ...same }: z.output<typeof Edit>, labels: Label[]) {
  return { ...same, assignee: assignedTo, labels: labelIds?.map((id) => labelWithId(labels, id)) };
}

function labelWithId(labels: Label[], id: number): string {
  const label = labels.find(({ name }) => idOf(name) === id);
  if (!label) throw refuseField("labelIds", `No label has the id ${id}. Take the ids from GET …/labels`);
  return label.name;
}

/** The names that skills know the operations' fields by. */
export const theirFields: Record<string, string> = {
  assignee: "assignedTo",
  labels: "labelIds",
  body: "content",
  q: "search",
};
