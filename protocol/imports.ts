/**
 * Moving a project in from another tool. The board remembers what it was given, so every request is safe to repeat, and
 * what people have edited or deleted since stays as they left it. Tickets are named by their numbers in the source.
 */
import * as z from "zod";
import { Author, admins } from "./actors.ts";
import { Notice } from "./automations.ts";
import { ColumnRole, Label } from "./boards.ts";
import { file } from "./documents.ts";
import { color, filledText, id, line, name, nothing, onBoard, page, paging, slug, text, time } from "./fields.ts";
import { limits } from "./limits.ts";
import { Member, Profile } from "./members.ts";
import { Numbering } from "./numbering.ts";
import { operation } from "./operation.ts";
import { Priority } from "./tickets.ts";
import { Traffic } from "./traffic.ts";

type NamedKind = "column" | "label" | Member["kind"] | "automation" | "lesson";
export const importKey = (kind: NamedKind, name: string) => `${kind}:${name.toLowerCase()}`;

export const ImportNote = z.object({
  kind: z.enum(["left-out", "changed", "to-do"]),
  what: line(limits.reasonChars),
  items: z.array(line(limits.reasonChars)).max(limits.importNoteItems),
  count: z.int().min(0).describe("Of its items, which may be more than are listed"),
});
export type ImportNote = z.infer<typeof ImportNote>;

export const ImportAccount = z.object({
  counts: z.array(z.object({ what: name, found: z.int().min(0), added: z.int().min(0) })).max(limits.reportItems),
  notes: z.array(ImportNote).max(limits.importNotes),
});
export type ImportAccount = z.infer<typeof ImportAccount>;

export const BoardImport = z.object({
  origin: z.string(),
  traffic: Traffic,
  account: ImportAccount.nullable().describe("Of the last import that reached its end"),
  unfinishedSince: time.nullable().describe("When an import began that is under way, or broke off"),
  awaitsResume: z.boolean(),
  hasRun: z.boolean().describe("A person has resumed the board since it was made"),
  hasDefaultAutomations: z.boolean(),
  numbering: Numbering,
  lastNumber: z.int().describe("The highest that the board has used or set aside"),
  names: z.record(z.string(), z.string()).describe("What was brought, such as `column:todo`, and its name here"),
});
export type BoardImport = z.infer<typeof BoardImport>;

const attachmentIds = z.record(file.name, id).describe("By the name that each was uploaded under");

export const KnownTicket = z.object({
  id,
  state: z.enum(["untouched", "edited", "deleted"]),
  digest: z.string(),
  lastCommentId: z.int(),
  lastActivityId: z.int(),
  files: attachmentIds,
});
export type KnownTicket = z.infer<typeof KnownTicket>;

const made = { ticketId: id, author: Author.extend({ name }), createdAt: time, files: attachmentIds.default({}) };

const TicketRecord = z.object({
  kind: z.literal("ticket"),
  ...made,
  digest: name.describe("Changes when the source's ticket does"),
  title: line(limits.titleChars),
  description: text(limits.descriptionChars),
  status: name,
  position: z.number(),
  priority: Priority,
  assignee: slug.nullable(),
  labels: z.array(name).max(limits.labelsPerTicket),
  parentId: id.nullable(),
  scheduledAt: time.nullable(),
  updatedAt: time,
});
export type TicketRecord = z.infer<typeof TicketRecord>;

const EntryRecord = z.object({
  kind: z.enum(["comment", "activity"]),
  ...made,
  id: id.describe("In the source. Those of one kind come in rising order"),
  text: filledText(limits.commentChars),
});
export type EntryRecord = z.infer<typeof EntryRecord>;
export type ImportRecord = TicketRecord | EntryRecord;

const setup = z.object({
  columns: z
    .array(z.object({ name, color: color.optional(), role: ColumnRole.nullable() }))
    .max(limits.columnsPerBoard),
  labels: z.array(Label.extend({ name })).max(limits.labelsPerBoard),
  members: z
    .array(z.object({ name: slug, displayName: name, kind: Member.shape.kind, model: Profile.shape.model }))
    .max(limits.membersPerBoard),
  fallbackModel: Profile.shape.fallbackModel,
});
export type ImportSetup = z.infer<typeof setup>;

const automations = z.array(z.unknown()).max(limits.automationsPerBoard);
const onImport = { store: "board", roles: admins } as const;

export const importOperations = {
  getImport: operation({
    summary: "Read how a board's import stands; null for a board that no import made",
    ...onImport,
    route: { method: "GET", path: "/boards/{slug}/import" },
    input: z.object(onBoard),
    reply: BoardImport.nullable(),
  }),
  listImportedTickets: operation({
    summary: "List the tickets that were brought, with how far their history has come",
    ...onImport,
    route: { method: "GET", path: "/boards/{slug}/import/tickets" },
    input: z.object({ ...onBoard, ...paging }),
    reply: page(KnownTicket),
  }),
  beginImport: operation({
    summary: "Begin an import into a board that was created with this `origin`, and set its ticket numbers aside",
    ...onImport,
    route: { method: "POST", path: "/boards/{slug}/import/start" },
    input: z.object({
      ...onBoard,
      origin: line(limits.titleChars),
      highestNumber: z.int().min(0).max(limits.importedTicketNumber).describe("That the source has ever used"),
      haltReason: line(limits.reasonChars).describe("The board is halted as soon as it is given something new"),
    }),
    reply: BoardImport,
    audited: true,
  }),
  importSetup: operation({
    summary: "Add the columns, labels and members that were not brought before",
    ...onImport,
    route: { method: "POST", path: "/boards/{slug}/import/setup" },
    input: z.object({ ...onBoard, ...setup.shape }),
    reply: nothing,
  }),
  checkImportedAutomations: operation({
    summary: "Judge automations one by one, for a board that need not exist yet",
    store: "everywhere",
    route: { method: "POST", path: "/import-checks" },
    roles: admins,
    reads: true,
    input: z.object({
      automations,
      columns: z.array(name).max(limits.columnsPerBoard),
      members: z.array(z.object({ name: slug, kind: Member.shape.kind })).max(limits.membersPerBoard),
    }),
    reply: z.object({
      verdicts: z.array(
        z.object({
          mistakes: z.array(z.string()),
          notices: z.array(Notice),
          createdMembers: z.array(slug).describe("Those that it names, and saving it would make"),
        }),
      ),
    }),
  }),
  importAutomations: operation({
    summary: "Add the automations that were not brought before. They take the place of defaults that nobody has edited",
    ...onImport,
    route: { method: "POST", path: "/boards/{slug}/import/automations" },
    input: z.object({
      ...onBoard,
      automations,
      minDescriptionLength: z.int().min(0).optional(),
      dailyBudgetUsd: z.number().max(1_000_000).optional(),
    }),
    reply: nothing,
    audited: true,
    secretFields: ["automations"],
  }),
  importFile: operation({
    summary: "Upload a file for a record that is about to be sent. The body is the file's bytes",
    ...onImport,
    route: {
      method: "POST",
      path: "/boards/{slug}/import/files",
      status: 201,
      raw: "request",
      maxBytes: limits.attachmentBytes,
    },
    input: z.object({ ...onBoard, ...file }),
    reply: z.object({ id }),
  }),
  importRecords: operation({
    summary: "Add tickets, each after its parent and before its comments and activity. Nothing reacts to them",
    ...onImport,
    route: { method: "POST", path: "/boards/{slug}/import/records" },
    input: z.object({
      ...onBoard,
      records: z.array(z.discriminatedUnion("kind", [TicketRecord, EntryRecord])).max(limits.recordsPerImport),
    }),
    reply: z.object({ orphanIds: z.array(id).describe("Tickets whose parent is gone here, or cannot take them") }),
  }),
  finishImport: operation({
    summary: "End an import with its account",
    ...onImport,
    route: { method: "POST", path: "/boards/{slug}/import/end" },
    input: z.object({
      ...onBoard,
      account: ImportAccount,
      lessons: z.array(name).max(limits.lessonsPerBoard).describe("A digest of each lesson that was brought"),
    }),
    reply: nothing,
  }),
  failImport: operation({
    summary: "Say why an import broke off",
    ...onImport,
    route: { method: "POST", path: "/boards/{slug}/import/failure" },
    input: z.object({ ...onBoard, error: filledText(limits.reasonChars) }),
    reply: nothing,
  }),
};
