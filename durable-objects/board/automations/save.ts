import type { Automation } from "../../../protocol/automations.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { type FieldError, refuse, refuseFields } from "../../../protocol/refusal.ts";
import { sameName } from "../../../protocol/words.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { allColumns, noSuchColumn } from "../tickets/columns.ts";
import { allMembers, noSuchMember } from "../tickets/members.ts";
import { defaultAutomations } from "./defaults.ts";
import { type Reference, referencesIn } from "./references.ts";
import { automationSet } from "./schema.ts";

export function createDefaultAutomations({ db }: BoardContext): void {
  db.insert(automationSet).values({ revision: 1, automations: defaultAutomations }).run();
}

export function getAutomations({ db }: BoardContext): Reply<"getAutomations"> {
  const { automations = [], revision = 0 } = db.select().from(automationSet).get() ?? {};
  return { automations, revision };
}

export function putAutomations(ctx: BoardContext, { automations, ifRevision }: Input<"putAutomations">) {
  const { revision } = getAutomations(ctx);
  if (ifRevision !== undefined && ifRevision !== revision) {
    throw refuse("stale-revision", `The automations are now at revision ${revision}. Read them again first.`);
  }
  const mistakes = [...findMistakes(ctx, automations)];
  if (mistakes.length > 0) throw refuseFields(mistakes);
  return save(ctx, automations);
}

function save(ctx: BoardContext, automations: Automation[]): Reply<"putAutomations"> {
  const saved = { automations, revision: getAutomations(ctx).revision + 1 };
  ctx.db.update(automationSet).set(saved).run();
  appendEvent(ctx, "board.changed", null, { what: "automations" });
  return saved;
}

function* findMistakes(ctx: BoardContext, automations: Automation[]): Generator<FieldError> {
  const columns = allColumns(ctx);
  const members = allMembers(ctx);
  const known = { column: columns, member: members, agent: members.filter(({ kind }) => kind === "agent") };
  const ids = new Set<string>();

  for (const [index, automation] of automations.entries()) {
    const place = `automations[${index}]`;
    if (ids.has(automation.id)) yield { field: `${place}.id`, message: `"${automation.id}" is used twice` };
    ids.add(automation.id);

    for (const { to, name, field } of referencesIn(automation)) {
      if (known[to].some((thing) => sameName(thing.name, name))) continue;
      const message = to === "column" ? noSuchColumn(columns, name) : noSuchMember(known[to], name);
      yield { field: `${place}.${field}`, message };
    }
  }
}

const refersTo = (reference: Reference, kind: "column" | "member", name: string) =>
  (reference.to === "column") === (kind === "column") && sameName(reference.name, name);

export function followRename(ctx: BoardContext, { data }: FreshEvent<"column.renamed">): void {
  const { automations } = getAutomations(ctx);
  const references = automations.flatMap((automation) => [...referencesIn(automation)]);
  const outdated = references.filter((reference) => refersTo(reference, "column", data.from));
  for (const reference of outdated) reference.rename(data.to);
  if (outdated.length > 0) save(ctx, automations);
}

/** An automation must never silently stop working, so what it names cannot be deleted under it. */
export function refuseIfNamed(
  ctx: BoardContext,
  { type, data }: FreshEvent<"column.deleted" | "member.removed">,
): void {
  const kind = type === "column.deleted" ? "column" : "member";
  const user = getAutomations(ctx).automations.find((automation) =>
    referencesIn(automation).some((reference) => refersTo(reference, kind, data.name)),
  );
  if (user) throw refuse("conflict", `The automation "${user.id}" names ${data.name}. Change it first.`);
}
