import { and, desc, eq, getTableColumns, max, sql } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import type { DocumentRevision } from "../../../protocol/documents.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { shortPage } from "../../../protocol/paging.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { iso } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { requireTicket } from "../tickets/read.ts";
import { documentRevisions as revisions } from "./schema.ts";

type Row = typeof revisions.$inferSelect;
type Address = Pick<Input<"getDocument">, "id" | "name">;

const { body: _, ...withoutBody } = getTableColumns(revisions);

function show({ ticketId, name, revision, author, createdAt }: Omit<Row, "body">): DocumentRevision {
  return { ticketId, name, revision, author, createdAt: iso(createdAt) };
}

const isAt = ({ id, name }: Address) => and(eq(revisions.ticketId, id), eq(revisions.name, name));

export function findLatest(ctx: BoardContext, address: Address): Row | undefined {
  requireTicket(ctx, address.id);
  return ctx.db.select().from(revisions).where(isAt(address)).orderBy(desc(revisions.revision)).limit(1).get();
}

function requireLatest(ctx: BoardContext, address: Address): Row {
  const latest = findLatest(ctx, address);
  if (!latest) throw refuse("not-found", `Ticket #${address.id} has no document "${address.name}".`);
  return latest;
}

export function documentsOn({ db }: BoardContext, ticketId: number): DocumentRevision[] {
  // Beside max(), SQLite takes the other columns from the row that has the maximum.
  return db
    .select({ ...withoutBody, revision: sql<number>`${max(revisions.revision)}` })
    .from(revisions)
    .where(eq(revisions.ticketId, ticketId))
    .groupBy(revisions.name)
    .orderBy(revisions.name)
    .all()
    .map(show);
}

export const listDocuments = (ctx: BoardContext, { id, ...input }: Input<"listDocuments">) =>
  shortPage(documentsOn(ctx, requireTicket(ctx, id).id), input);

export function listDocumentRevisions(
  ctx: BoardContext,
  input: Input<"listDocumentRevisions">,
): Reply<"listDocumentRevisions"> {
  requireLatest(ctx, input);
  const rows = ctx.db.select(withoutBody).from(revisions).where(isAt(input)).orderBy(desc(revisions.revision));
  return shortPage(rows.all().map(show), input);
}

export function getDocument(ctx: BoardContext, input: Omit<Input<"getDocument">, "slug">): Reply<"getDocument"> {
  const latest = requireLatest(ctx, input);
  const isWanted = and(isAt(input), eq(revisions.revision, input.revision ?? latest.revision));
  const row = ctx.db.select().from(revisions).where(isWanted).get();
  if (!row) throw refuse("not-found", `The latest revision of "${input.name}" is ${latest.revision}.`);
  return { ...show(row), body: row.body };
}

export function putDocument(ctx: BoardContext, input: Omit<Input<"putDocument">, "slug">): DocumentRevision {
  const { id, name, body, ifRevision } = input;
  const latest = findLatest(ctx, input);
  // Which also makes a repeated request harmless.
  if (latest?.body === body) return show(latest);

  const current = latest?.revision ?? 0;
  if (ifRevision !== undefined && ifRevision !== current) {
    const state = latest ? `is at revision ${current}, by ${latest.author.name}. Read it first` : "does not exist";
    throw refuse("stale-revision", `The document "${name}" ${state}.`);
  }
  if (current >= limits.revisionsPerDocument) {
    throw refuseField(
      "name",
      `A document has at most ${limits.revisionsPerDocument} revisions. Go on under a new name`,
    );
  }
  if (!latest && documentsOn(ctx, id).length >= limits.documentsPerTicket) {
    throw refuseField("name", `A ticket has at most ${limits.documentsPerTicket} documents. Revise or delete one`);
  }

  const row = { ticketId: id, name, revision: current + 1, author: authorOf(ctx.actor), createdAt: ctx.now, body };
  ctx.db.insert(revisions).values(row).run();
  appendEvent(ctx, "document.written", id, { name, revision: row.revision });
  return show(row);
}

export function deleteDocument(ctx: BoardContext, address: Address): null {
  const { ticketId, name } = requireLatest(ctx, address);
  ctx.db.delete(revisions).where(isAt(address)).run();
  appendEvent(ctx, "document.deleted", ticketId, { name });
  return null;
}
