/** Of the records that it is sent, a board takes those that are new to it. */
import { eq } from "drizzle-orm";
import type { EntryRecord, ImportRecord, TicketRecord } from "../../../protocol/imports.ts";
import { numberHere } from "../../../protocol/numbering.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuseField } from "../../../protocol/refusal.ts";
import type { BoardContext } from "../context.ts";
import { followBlocked } from "../ledger/brakes.ts";
import { openJobsOn } from "../ledger/queries.ts";
import { addToTally, BLOCKED_TALLY } from "../ledger/tallies.ts";
import { columnWithRole } from "../tickets/columns.ts";
import { findTicket } from "../tickets/read.ts";
import { adoptFiles } from "./files.ts";
import { type Entry, writeHistory } from "./history.ts";
import { holdBoard } from "./hold.ts";
import { type ImportedTicketRow, importedTickets } from "./schema.ts";
import { requireImport, stateOf } from "./state.ts";
import { ticketWriter } from "./tickets.ts";

const lastOf = { comment: "lastCommentId", activity: "lastActivityId" } as const;

interface News {
  id: number;
  known: ImportedTicketRow | undefined;
  ticket: TicketRecord | undefined;
  entries: EntryRecord[];
}

export function importRecords(ctx: BoardContext, { records }: Input<"importRecords">): Reply<"importRecords"> {
  const { numbering } = requireImport(ctx);
  function here(sourceId: number): number {
    const id = numberHere(numbering, sourceId);
    if (id === undefined) throw refuseField("records", `#${sourceId} is above the highest number of this import`);
    return id;
  }
  const byTicket = Map.groupBy(records, ({ ticketId }) => ticketId);
  const news = [...byTicket].flatMap(([sourceId, own]) => newsIn(ctx, sourceId, here(sourceId), own) ?? []);
  if (news.length === 0) return { orphanIds: [] };

  const write = ticketWriter(ctx, holdBoard(ctx));
  const blockedBefore = columnWithRole(ctx, "blocked").ticketCount;
  const orphanIds: number[] = [];
  const history: Entry[] = [];
  for (const each of news) {
    const { id, known, ticket, entries } = each;
    const written = ticket && write(id, { ...ticket, parentId: ticket.parentId && here(ticket.parentId) });
    if (ticket?.parentId && !written?.parentId) orphanIds.push(ticket.ticketId);
    for (const record of [ticket ?? [], entries].flat()) adoptFiles(ctx, id, record);
    // What was said elsewhere must not steer a run here.
    const isNote = known !== undefined && openJobsOn(ctx, id).length > 0;
    history.push(...entries.map((entry) => ({ ...entry, ticketId: id, isNote })));
    remember(ctx, each, written?.revision);
  }
  writeHistory(ctx, history);

  // Tickets that were blocked elsewhere say nothing of how agents fare here, so they do not count towards the breaker.
  const newlyBlocked = columnWithRole(ctx, "blocked").ticketCount - blockedBefore;
  if (newlyBlocked > 0) addToTally(ctx, BLOCKED_TALLY, { count: newlyBlocked });
  followBlocked(ctx);
  return { orphanIds };
}

function newsIn(ctx: BoardContext, sourceId: number, id: number, records: ImportRecord[]): News | undefined {
  const known = ctx.db.select().from(importedTickets).where(eq(importedTickets.id, sourceId)).get();
  const sent = records.find((record) => record.kind === "ticket");
  if (!known && !sent) throw refuseField("records", `Send ticket #${sourceId} before its history`);
  const state = known && stateOf(known, findTicket(ctx, id));
  if (state === "deleted") return undefined;

  const ticket = state === "edited" || sent?.digest === known?.digest ? undefined : sent;
  const entries = records
    .filter((record) => record.kind !== "ticket")
    .filter(({ kind, id }) => id > (known?.[lastOf[kind]] ?? 0));
  return ticket || entries.length > 0 ? { id, known, ticket, entries } : undefined;
}

function remember({ db }: BoardContext, { known, ticket, entries }: News, revision: number | undefined): void {
  const records = [ticket ?? [], entries].flat();
  const row = {
    id: known?.id ?? ticket?.ticketId,
    digest: ticket?.digest ?? known?.digest ?? "",
    revision: revision ?? known?.revision ?? 0,
    lastCommentId: known?.lastCommentId ?? 0,
    lastActivityId: known?.lastActivityId ?? 0,
    files: Object.assign({}, known?.files, ...records.map(({ files }) => files)),
  };
  for (const { kind, id } of entries) row[lastOf[kind]] = Math.max(row[lastOf[kind]], id);
  db.insert(importedTickets).values(row).onConflictDoUpdate({ target: importedTickets.id, set: row }).run();
}
