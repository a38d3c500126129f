/** The source's tickets and their history, as records. The notes are about all of them, and only what is new is kept. */
import type { EntryRecord, ImportRecord, KnownTicket, TicketRecord } from "../../protocol/imports.ts";
import { limits } from "../../protocol/limits.ts";
import { numberHere } from "../../protocol/numbering.ts";
import { sameName, shorten } from "../../protocol/words.ts";
import type { planColumns } from "./columns.ts";
import type { Destination } from "./destination.ts";
import type { planLabels } from "./labels.ts";
import type { planMembers } from "./members.ts";
import type { Notes } from "./notes.ts";
import { arrangeParents } from "./parents.ts";
import type { SourceTicket, Tables } from "./source.ts";
import type { CarriedText, textCarrier } from "./texts.ts";
import { digestOf, toId, toLine, toPriority, toTime } from "./values.ts";

export interface Planned<Record extends ImportRecord = ImportRecord> {
  record: Record;
  text: CarriedText;
}

interface Parts {
  columns: ReturnType<typeof planColumns>;
  labels: ReturnType<typeof planLabels>;
  members: ReturnType<typeof planMembers>;
  texts: ReturnType<typeof textCarrier>;
  /** Stands in for a time that cannot be read. */
  projectCreatedAt: string;
  notes: Notes;
}

export function highestNumber({ Tickets, sqlite_sequence }: Tables): number {
  const used = sqlite_sequence.flatMap(({ name, seq }) => (sameName(name, "Tickets") ? [seq] : []));
  return [...used, ...Tickets.map(({ Id }) => Id)].reduce((highest, id) => Math.max(highest, toId(id) ?? 0), 0);
}

export function planTickets(tables: Tables, { known, state }: Destination, parts: Parts) {
  const { notes } = parts;
  const rows = new Map<number, SourceTicket>();
  for (const row of tables.Tickets.toSorted(inBoardOrder)) {
    const id = toId(row.Id);
    if (id && !rows.has(id)) rows.set(id, row);
    else notes.leftOut("Tickets with no usable number", `${row.Id} ${row.Title}`);
  }
  const places = arrangeParents(new Map([...rows].map(([id, row]) => [id, toId(row.ParentId)])), notes);
  const history = Map.groupBy(entriesIn(tables, rows, notes), ({ ticketId }) => ticketId);
  const tickets = [...rows].map(([id, row], index) =>
    planTicket(id, row, index + 1, places.get(id)?.parentId ?? null, parts),
  );

  const depthOf = ({ record }: Planned) => places.get(record.ticketId)?.depth ?? 0;
  const all = tickets
    .sort((one, other) => depthOf(one) - depthOf(other))
    .flatMap((ticket): Planned[] => [
      ticket,
      ...planHistory(history.get(ticket.record.ticketId) ?? [], ticket.record, parts),
    ]);
  for (const id of rows.keys()) {
    const here = numberHere(state.numbering, id);
    if (here !== id) notes.changed("Tickets whose numbers the board had used have new ones", `#${id} is #${here}`);
  }
  return { all, fresh: all.filter(({ record }) => isNew(record, known.get(record.ticketId), notes)) };
}

const inBoardOrder = (one: SourceTicket, other: SourceTicket) =>
  Number(one.SortOrder) - Number(other.SortOrder) ||
  Number(one.CreatedAt > other.CreatedAt) - Number(one.CreatedAt < other.CreatedAt);

function isNew(record: ImportRecord, known: KnownTicket | undefined, notes: Notes): boolean {
  if (!known) return true;
  if (known.state === "deleted") {
    notes.leftOut("Tickets that were deleted here stay deleted", `#${known.id}`);
    return false;
  }
  if (record.kind !== "ticket")
    return record.id > (record.kind === "comment" ? known.lastCommentId : known.lastActivityId);
  if (record.digest === known.digest) return false;
  if (known.state === "edited")
    notes.leftOut("KittyClaw's later edits to tickets that were edited here too", `#${known.id}`);
  return known.state === "untouched";
}

function timeOr(written: string, standIn: string, ticketId: number, notes: Notes): string {
  const time = toTime(written);
  if (!time)
    notes.changed("Times that cannot be read became the ticket's first, or else the project's", `#${ticketId}`);
  return time ?? standIn;
}

function planTicket(
  id: number,
  row: SourceTicket,
  position: number,
  parentId: number | null,
  parts: Parts,
): Planned<TicketRecord> {
  const { columns, labels, members, texts, notes } = parts;
  const { SortOrder: _, UpdatedAt, ...content } = row;
  const title = toLine(row.Title) || "Untitled";
  const isLong = title.length > limits.titleChars;
  if (isLong) notes.changed("Titles that are too long were cut, and stand whole in the description", `#${id}`);
  const description = isLong ? `${title}\n\n${row.Description}` : row.Description;

  const priority = toPriority(row.Priority);
  if (!priority) notes.changed("Unknown priorities became normal", `#${id}: ${row.Priority}`);
  const scheduledAt = toTime(row.FireAt) ?? null;
  if (!scheduledAt && row.FireAt !== "") notes.leftOut("Start times that cannot be read", `#${id}: ${row.FireAt}`);
  if (scheduledAt && !sameName(row.ScheduleTarget || "Todo", "Todo")) {
    notes.changed("Scheduled tickets wake in Todo, whatever their target", `#${id}: ${row.ScheduleTarget}`);
  }
  const createdAt = timeOr(row.CreatedAt, parts.projectCreatedAt, id, notes);
  return {
    text: texts.carry(id, "description", description, limits.descriptionChars),
    record: {
      ...{ kind: "ticket", ticketId: id, digest: digestOf(Object.values(content), labels.idsOn(row.Id)), files: {} },
      ...{ title: shorten(title, limits.titleChars), description: shorten(description, limits.descriptionChars) },
      ...{ status: columns.statusFor(row.Status), position, priority: priority ?? "normal", parentId, scheduledAt },
      ...{ assignee: members.assigneeFor(row.AssignedTo, row.Id), labels: labels.namesOn(row.Id) },
      ...{ author: members.authorFor(row.CreatedBy), createdAt, updatedAt: timeOr(UpdatedAt, createdAt, id, notes) },
    },
  };
}

type Entry = Pick<EntryRecord, "kind" | "id" | "ticketId" | "text"> & { Author: string; CreatedAt: string };

function* entriesIn(
  { Comments, ActivityEntries }: Tables,
  tickets: Map<number, unknown>,
  notes: Notes,
): Generator<Entry> {
  const rows = [
    ...ActivityEntries.map((row) => ({ ...row, kind: "activity" as const, text: row.Text })),
    ...Comments.map((row) => ({ ...row, kind: "comment" as const, text: row.Content })),
  ];
  for (const { Id, TicketId, kind, text, Author, CreatedAt } of rows) {
    const [id, ticketId = 0] = [toId(Id), toId(TicketId)];
    if (!id || !tickets.has(ticketId)) notes.leftOut("Comments and activity of no ticket", `${kind} ${Id}`);
    else if (text.trim() === "") notes.leftOut("Blank comments and activity", `#${ticketId}: ${kind} ${id}`);
    else yield { kind, id, ticketId, text, Author, CreatedAt };
  }
}

/** By time, except that each kind keeps the order of its ids, by which the board knows how far it has come. */
function planHistory(entries: Entry[], ticket: TicketRecord, { members, texts, notes }: Parts): Planned[] {
  const latest = { comment: "", activity: "" };
  const planned = entries
    .sort((one, other) => one.id - other.id)
    .map(({ Author, CreatedAt, ...entry }) => {
      const { kind, id, ticketId, text } = entry;
      const createdAt = timeOr(CreatedAt, ticket.createdAt, ticketId, notes);
      if (createdAt > latest[kind]) latest[kind] = createdAt;
      return {
        at: Date.parse(latest[kind]),
        record: {
          ...entry,
          text: shorten(text, limits.commentChars),
          author: members.authorFor(Author),
          createdAt,
          files: {},
        },
        text: texts.carry(ticketId, `${kind}-${id}`, text, limits.commentChars),
      };
    });
  return planned.sort((one, other) => one.at - other.at);
}
