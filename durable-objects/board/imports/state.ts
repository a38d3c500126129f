import { and, eq, gt } from "drizzle-orm";
import { type BoardImport, importKey, type KnownTicket } from "../../../protocol/imports.ts";
import { numberHere } from "../../../protocol/numbering.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { isoOrNull } from "../../../protocol/time.ts";
import { lastIdUsed, startsWith } from "../../runtime/sql.ts";
import { readSet } from "../automations/set.ts";
import type { BoardContext, FreshEvent } from "../context.ts";
import { findTicket } from "../tickets/read.ts";
import { type TicketRow, tickets } from "../tickets/schema.ts";
import { type ImportedTicketRow, type ImportRow, importedNames, importedTickets, imports } from "./schema.ts";

export const findImport = ({ db }: BoardContext) => db.select().from(imports).get();

export function requireImport(ctx: BoardContext): ImportRow {
  const row = findImport(ctx);
  if (!row) throw refuse("conflict", "No import made this board, so none may write to it. Choose another slug.");
  return row;
}

export const markAsImported = ({ db }: BoardContext, origin: string) => db.insert(imports).values({ origin }).run();

export const updateImport = ({ db }: BoardContext, changes: Partial<ImportRow>) =>
  db.update(imports).set(changes).run();

export function showImport(ctx: BoardContext, row: ImportRow): BoardImport {
  const { origin, account, awaitsResume, hasRun, numbering, lastDelivery, lastError } = row;
  return {
    ...{ origin, account, awaitsResume, hasRun, numbering },
    traffic: { lastDelivery, lastError },
    unfinishedSince: isoOrNull(row.unfinishedSince),
    hasDefaultAutomations: readSet(ctx).revision === row.defaultsRevision,
    lastNumber: lastIdUsed(ctx.db, tickets),
    names: Object.fromEntries(namesBrought(ctx)),
  };
}

export function getImport(ctx: BoardContext): Reply<"getImport"> {
  const row = findImport(ctx);
  return row ? showImport(ctx, row) : null;
}

export function namesBrought({ db }: BoardContext): Map<string, string> {
  const rows = db.select().from(importedNames).all();
  return new Map(rows.map(({ key, name }) => [key, name]));
}

/** False when it was brought before. */
export function bring({ db }: BoardContext, kind: Parameters<typeof importKey>[0], name: string): boolean {
  const added = db.insert(importedNames).values({ key: importKey(kind, name), name });
  return added.onConflictDoNothing().returning().all().length > 0;
}

export function followImportedName(ctx: BoardContext, { type, data }: FreshEvent<"column.renamed" | "label.renamed">) {
  const isOfKind = startsWith(importedNames.key, importKey(type === "column.renamed" ? "column" : "label", ""));
  ctx.db
    .update(importedNames)
    .set({ name: data.to })
    .where(and(isOfKind, eq(importedNames.name, data.from)))
    .run();
}

export function stateOf(known: ImportedTicketRow, ticket: TicketRow | undefined): KnownTicket["state"] {
  if (!ticket) return "deleted";
  return ticket.revision === known.revision ? "untouched" : "edited";
}

export function listImportedTickets(ctx: BoardContext, input: Input<"listImportedTickets">) {
  const { numbering } = requireImport(ctx);
  const rows = ctx.db
    .select()
    .from(importedTickets)
    .where(gt(importedTickets.id, numberInCursor(input.cursor ?? "0")))
    .orderBy(importedTickets.id)
    .limit(input.limit + 1)
    .all();
  function show(row: ImportedTicketRow): KnownTicket {
    const { revision: _, ...known } = row;
    return { ...known, state: stateOf(row, findTicket(ctx, numberHere(numbering, row.id) ?? null)) };
  }
  return toPage(rows, input, ({ id }) => id, show);
}
