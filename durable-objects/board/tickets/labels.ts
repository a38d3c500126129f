import { eq } from "drizzle-orm";
import type { Label } from "../../../protocol/boards.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { sameName } from "../../../protocol/words.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { labels } from "./schema.ts";

const palette = ["#6e6ade", "#2aa7b8", "#d6409f", "#e09a1a", "#2fa86b", "#e5484d", "#3d84f5", "#a18072"] as const;

export function allLabels({ db }: BoardContext): Label[] {
  return db.select({ name: labels.name, color: labels.color }).from(labels).orderBy(labels.name).all();
}

export const findLabel = (ctx: BoardContext, name: string) =>
  allLabels(ctx).find((label) => sameName(label.name, name));

/** The board's own spelling of each name, without repeats. A name that it lacks becomes a label. */
export function ensureLabels(ctx: BoardContext, names: string[]): string[] {
  return [...new Set(names.map((name) => (findLabel(ctx, name) ?? addLabel(ctx, "labels", name)).name))];
}

export function putLabel(ctx: BoardContext, { name, color }: Input<"putLabel">): Label {
  const label = findLabel(ctx, name);
  if (!label) return addLabel(ctx, "name", name, color);
  ctx.db.update(labels).set({ color }).where(eq(labels.name, label.name)).run();
  appendEvent(ctx, "board.changed", null, { what: "labels" });
  return { name: label.name, color };
}

/** Returns the board's spelling of the name. */
export function dropLabel(ctx: BoardContext, name: string): string {
  const label = findLabel(ctx, name);
  if (!label) throw refuse("not-found", `This board has no label "${name}".`);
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
