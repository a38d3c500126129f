import { eq, sql } from "drizzle-orm";
import { limits } from "../../../protocol/limits.ts";
import { refuseField } from "../../../protocol/refusal.ts";
import type { BoardContext } from "../context.ts";
import { findTicket } from "./read.ts";
import { dependencies } from "./schema.ts";

export function checkParent(ctx: BoardContext, id: number, parentId: number): void {
  const fault = faultInParent(ctx, id, parentId);
  if (fault) throw refuseField("parentId", fault);
}

export function faultInParent(ctx: BoardContext, id: number, parentId: number): string | null {
  let ancestor = findTicket(ctx, parentId);
  if (!ancestor) return `There is no ticket #${parentId}`;
  for (let depth = levelsBelow(ctx, id) + 1; ancestor; depth++) {
    if (ancestor.id === id) return `That would make #${id} a sub-ticket of itself`;
    if (depth > limits.subTicketDepth) return `Sub-tickets go at most ${limits.subTicketDepth} levels deep`;
    ancestor = findTicket(ctx, ancestor.parentId);
  }
  return null;
}

function levelsBelow({ db }: BoardContext, id: number): number {
  return db.get<{ levels: number }>(sql`
    with recursive below(id, level) as (
      select ${id}, 0
      union all select tickets.id, level + 1 from tickets join below on tickets.parent_id = below.id
    )
    select max(level) as levels from below`).levels;
}

export function setDependencies(ctx: BoardContext, id: number, dependsOn: number[]): void {
  for (const otherId of dependsOn) {
    if (!findTicket(ctx, otherId)) throw refuseField("dependsOn", `There is no ticket #${otherId}`);
  }
  if (reaches(ctx, dependsOn, id)) throw refuseField("dependsOn", `That would make #${id} wait for itself`);

  ctx.db.delete(dependencies).where(eq(dependencies.ticketId, id)).run();
  for (const dependsOnId of dependsOn) ctx.db.insert(dependencies).values({ ticketId: id, dependsOnId }).run();
}

function reaches({ db }: BoardContext, fromIds: number[], targetId: number): boolean {
  const found = db.all(sql`
    with recursive awaited(id) as (
      select value from json_each(${JSON.stringify(fromIds)})
      union select depends_on_id from dependencies join awaited on dependencies.ticket_id = awaited.id
    )
    select 1 from awaited where id = ${targetId} limit 1`);
  return found.length > 0;
}
