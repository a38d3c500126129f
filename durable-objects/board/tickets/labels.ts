import { eq, sql } from "drizzle-orm";
import type { Label } from "../../../protocol/boards.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { sameName } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { labels, tickets } from "./schema.ts";

const palette = ["#6e6ade", "#2aa7b8", "#d6409f", "#e09a1a", "#2fa86b", "#e5484d", "#3d84f5", "#a18072"] as const;

export function allLabels({ db }: BoardContext): Label[] {
  return db.select({ name: labels.name, color: labels.color }).from(labels).orderBy(labels.name).all();
}

export const findLabel = (ctx: BoardContext, name: string) =>
  allLabels(ctx).find((label) => sameName(label.name, name));

export const hasLabel = (name: string) =>
  sql`exists (select 1 from json_each(${tickets.labels}) where value = ${name})`;

function requireLabel(ctx: BoardContext, name: string): Label {
  const label = findLabel(ctx, name);
  if (!label) throw refuse("not-found", `This board has no label "${name}".`);
  return label;
}

/** The board's own spelling of each name, without repeats. A name that it lacks becomes a label. */
export function ensureLabels(ctx: BoardContext, names: string[]): string[] {
  return [...new Set(names.map((name) => (findLabel(ctx, name) ?? addLabel(ctx, "labels", name)).name))];
}

export function putLabel(ctx: BoardContext, { name, color }: Input<"putLabel">): Label {
  return findLabel(ctx, name) ? updateLabel(ctx, { name, color }) : addLabel(ctx, "name", name, color);
}

export function updateLabel(ctx: BoardContext, input: Omit<Input<"updateLabel">, "slug">): Label {
  const before = requireLabel(ctx, input.name);
  const after = { name: input.newName ?? before.name, color: input.color ?? before.color };
  if (!sameName(after.name, before.name) && findLabel(ctx, after.name)) {
    throw refuseField("newName", `A label is already called ${after.name}`);
  }
  ctx.db.update(labels).set(after).where(eq(labels.name, before.name)).run();
  appendEvent(ctx, "board.changed", null, { what: "labels" });
  if (after.name === before.name) return after;

  // As with a column's new name, this is no edit of the tickets, which would count as news for their agents.
  const renamed = sql`(select json_group_array(iif(value = ${before.name}, ${after.name}, value)) from json_each(${tickets.labels}))`;
  ctx.db.update(tickets).set({ labels: renamed }).where(hasLabel(before.name)).run();
  appendEvent(ctx, "label.renamed", null, { from: before.name, to: after.name });
  return after;
}

/** Returns the board's spelling of the name. */
export function dropLabel(ctx: BoardContext, name: string): string {
  const label = requireLabel(ctx, name);
  ctx.db.delete(labels).where(eq(labels.name, label.name)).run();
  appendEvent(ctx, "board.changed", null, { what: "labels" });
  return label.name;
}

function addLabel(ctx: BoardContext, field: string, name: string, color?: string): Label {
  const count = allLabels(ctx).length;
  if (count >= limits.labelsPerBoard) {
    throw refuseField(field, `A board has at most ${limits.labelsPerBoard} labels. Delete one first`);
  }
  const label = { name, color: color ?? palette[count % palette.length] ?? palette[0] };
  ctx.db.insert(labels).values(label).run();
  appendEvent(ctx, "board.changed", null, { what: "labels" });
  return label;
}
