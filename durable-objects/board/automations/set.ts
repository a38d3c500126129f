import { eq, isNotNull } from "drizzle-orm";
import type { Automation } from "../../../protocol/automations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { sameName } from "../../../protocol/words.ts";
import { prepared } from "../../runtime/prepared.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { defaultAutomations } from "./defaults.ts";
import { type Reference, referencesIn, referencesOf } from "./references.ts";
import { automationSet, firings } from "./schema.ts";

export type AutomationSet = Omit<typeof automationSet.$inferSelect, "id" | "isDormant">;

export function createDefaultAutomations({ db }: BoardContext): void {
  db.insert(automationSet).values({ revision: 1, automations: defaultAutomations() }).run();
}

const stored = prepared((db) => db.select().from(automationSet));

export function readSet(ctx: BoardContext): AutomationSet {
  const { automations = [], revision = 0, minDescriptionLength = null } = stored(ctx).get() ?? {};
  return { automations, revision, minDescriptionLength };
}

export const isDormant = ({ db }: BoardContext) =>
  db.select({ isDormant: automationSet.isDormant }).from(automationSet).get()?.isDormant ?? false;

export const setDormant = ({ db }: BoardContext, isDormant: boolean) =>
  db.update(automationSet).set({ isDormant }).run();

export function enabledAutomations(ctx: BoardContext): Automation[] {
  const set = stored(ctx).get();
  return set && !set.isDormant ? set.automations.filter(({ enabled }) => enabled) : [];
}

export function requireAutomation(ctx: BoardContext, id: string): Automation {
  const automation = readSet(ctx).automations.find((each) => each.id === id);
  if (!automation) throw refuse("not-found", `This board has no automation "${id}".`);
  return automation;
}

export function writeSet(ctx: BoardContext, set: AutomationSet): AutomationSet {
  const saved = { ...set, revision: set.revision + 1 };
  ctx.db.update(automationSet).set(saved).run();
  appendEvent(ctx, "board.changed", null, { what: "automations" });
  return saved;
}

const refersTo = (reference: Reference, kind: "column" | "label" | "member", name: string) =>
  (reference.to === "agent" ? "member" : reference.to) === kind && sameName(reference.name, name);

export function followRename(ctx: BoardContext, { type, data }: FreshEvent<"column.renamed" | "label.renamed">): void {
  const kind = type === "column.renamed" ? "column" : "label";
  const set = readSet(ctx);
  function rename(references: Reference[]): boolean {
    const outdated = references.filter((reference) => refersTo(reference, kind, data.from));
    for (const reference of outdated) reference.rename(data.to);
    return outdated.length > 0;
  }
  if (rename(set.automations.flatMap((automation) => [...referencesOf(automation)]))) writeSet(ctx, set);

  // A firing has its own copy of the actions, and may wait for weeks.
  for (const { id, actions } of ctx.db.select().from(firings).where(isNotNull(firings.waitKey)).all()) {
    if (rename(actions.flatMap((action) => [...referencesIn(action)])))
      ctx.db.update(firings).set({ actions }).where(eq(firings.id, id)).run();
  }
}

/** An automation must never silently stop working, so what it names cannot be deleted under it. */
export function refuseIfNamed(ctx: BoardContext, event: FreshEvent<"column.deleted" | "member.removed">): void {
  const kind = event.type === "column.deleted" ? "column" : "member";
  const { name } = event.data;
  const user = readSet(ctx).automations.find((automation) =>
    referencesOf(automation).some((reference) => refersTo(reference, kind, name)),
  );
  if (user) throw refuse("conflict", `The automation "${user.id}" names ${name}. Change it first.`);
}
