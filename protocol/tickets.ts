import * as z from "zod";
import { Author, editors, people, readers } from "./actors.ts";
import {
  filledText,
  flagInUrl,
  id,
  idInUrl,
  line,
  name,
  nothing,
  onBoard,
  page,
  paging,
  slug,
  text,
  time,
} from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { CommentEffect } from "./steering.ts";

export const Priority = z.enum(["low", "normal", "high", "critical"]);
export type Priority = z.infer<typeof Priority>;

export const Ticket = z.object({
  id,
  title: z.string(),
  description: z.string().describe("Markdown"),
  acceptanceCriteria: z.string().describe("Markdown: what the reviewer holds the change to"),
  status: z.string().describe("The name of its column"),
  priority: Priority,
  assignee: z.string().nullable(),
  labels: z.array(z.string()),
  position: z.number().describe("Its order in the column, lowest first"),
  parentId: id.nullable(),
  subTickets: z.object({ total: z.int(), done: z.int() }),
  dependsOn: z.array(id).describe("No agent starts on it until these are done, and their changes merged"),
  scheduledAt: time.nullable().describe("When it moves from Scheduled to Todo"),
  unmerged: z.boolean().describe("It has a pushed change that the default branch lacks"),
  closing: z.boolean().describe("An agent or automation has moved it to Done, which waits for its run and its merge"),
  unread: z.boolean().describe("It has news that whoever is asking has not read"),
  createdBy: Author,
  createdAt: time,
  updatedAt: time,
  revision: z.int(),
});
export type Ticket = z.infer<typeof Ticket>;

export const TicketDetails = z.object({
  commentCount: z.int(),
  lastEventAt: time.nullable().describe("The time of the last entry on its timeline"),
  subTickets: z.array(Ticket.pick({ id: true, title: true, status: true, assignee: true })),
});
export type TicketDetails = z.infer<typeof TicketDetails>;

export const Comment = z.object({
  id,
  ticketId: id,
  body: z.string().describe("Markdown"),
  author: Author,
  mentions: z.array(z.string()),
  note: z.boolean(),
  createdAt: time,
});
export type Comment = z.infer<typeof Comment>;

const editable = z.object({
  title: line(limits.titleChars),
  description: text(limits.descriptionChars),
  acceptanceCriteria: text(limits.summaryChars),
  status: name,
  priority: Priority,
  assignee: slug.nullable(),
  labels: z.array(name).max(limits.labelsPerTicket).describe("A label that the board lacks is created"),
  parentId: id.nullable(),
  dependsOn: z.array(id).max(limits.dependenciesPerTicket),
  scheduledAt: time.nullable(),
});
export type TicketFields = z.infer<typeof editable>;

const filter = z.object({
  q: text(limits.searchChars).optional().describe("Words that must all occur, or a ticket's number such as #12"),
  assignee: slug.optional(),
  unassigned: flagInUrl.optional().describe("Only tickets with no assignee"),
  label: name.optional(),
  priority: Priority.optional(),
  unread: flagInUrl.optional().describe("Only tickets with news that you have not read"),
});
export type TicketFilter = z.infer<typeof filter>;

const upToOneEdit = z.array(id).min(1).max(limits.ticketsPerEdit);

const onTicket = { ...onBoard, id: idInUrl };
const ifRevision = z.int().optional().describe("Refuse with 412 unless this is the current revision, as If-Match does");
const authors = [...editors, "agent"] as const;

export const ticketOperations = {
  listTickets: operation({
    summary: "List tickets in board order, or search their titles, descriptions and comments",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tickets" },
    roles: readers,
    input: z.object({
      ...onBoard,
      status: name.optional(),
      ...filter.shape,
      parentId: idInUrl.optional(),
      createdBy: name.optional().describe("The name of whoever created the ticket"),
      details: flagInUrl.optional().describe("Add each ticket's comment count, last event and sub-tickets"),
      ...paging,
    }),
    reply: page(Ticket.extend({ details: TicketDetails.optional() })),
    tool: "list_tickets",
  }),
  getKanban: operation({
    summary: "Read the first page of every column, or what has changed since an earlier read",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/kanban" },
    roles: people,
    input: z.object({
      ...onBoard,
      ...filter.shape,
      after: z.coerce.number<number>().int().min(0).optional().describe("The `seq` of the last read with this filter"),
      limit: paging.limit,
      cursor: paging.cursor.describe("With `after`: the `nextCursor` of a column whose next page is wanted too"),
    }),
    reply: z.object({
      seq: z.int().describe("The board's latest event"),
      updates: z
        .object({
          ids: z.array(id).describe("Forget these tickets"),
          tickets: z.array(Ticket).describe("Those of them that match the filter, as they are now"),
          deletedIds: z.array(id).describe("No ticket depends on these any more"),
        })
        .nullable()
        .describe("Null means: forget everything, and start over from `pages`"),
      pages: z.array(page(Ticket).extend({ status: z.string() })),
    }),
  }),
  createTicket: operation({
    summary: "Create a ticket, in Backlog unless a status is given",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/tickets", status: 201 },
    roles: [...authors, "ingest"],
    input: z.object({ ...onBoard, ...editable.partial().shape, title: editable.shape.title }),
    reply: Ticket,
    versioned: true,
    tool: "create_ticket",
  }),
  getTicket: operation({
    summary: "Read a ticket",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tickets/{id}" },
    roles: readers,
    input: z.object(onTicket),
    reply: Ticket,
    versioned: true,
    tool: "get_ticket",
  }),
  updateTicket: operation({
    summary: "Edit a ticket; fields that are left out stay as they are",
    store: "board",
    route: { method: "PATCH", path: "/boards/{slug}/tickets/{id}" },
    roles: authors,
    input: z.object({ ...onTicket, ...editable.partial().shape, ifRevision }),
    reply: Ticket,
    versioned: true,
    tool: "update_ticket",
  }),
  updateTickets: operation({
    summary: "Make one edit to several tickets. If any is refused, none is changed",
    store: "board",
    route: { method: "PATCH", path: "/boards/{slug}/tickets" },
    roles: editors,
    input: z.object({
      ...onBoard,
      ids: upToOneEdit.describe("Tickets that move arrive in this order"),
      ...editable.pick({ status: true, assignee: true, priority: true }).partial().shape,
      beforeId: id.nullish().describe("With `status`: the ticket to stand above, or null for the bottom"),
      addLabels: editable.shape.labels.default([]),
      removeLabels: z.array(name).max(limits.labelsPerBoard).default([]),
    }),
    reply: z.object({
      changed: z
        .array(z.object({ ticketId: id, seq: z.int().describe("The event, by which it can be undone") }))
        .describe("A ticket that was already so is left out"),
    }),
    tool: "update_tickets",
  }),
  undoEdits: operation({
    summary: "Take back your own changes of place, assignee, priority and labels, except where a later one stands",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/undo" },
    roles: editors,
    input: z.object({ ...onBoard, seqs: upToOneEdit.describe("Their `ticket.changed` events") }),
    reply: z.object({
      outcomes: z.array(
        z.object({
          ticketId: id,
          undone: z.boolean(),
          note: z.string().nullable().describe("Why not, or what became of a run that the edit started or stopped"),
        }),
      ),
    }),
    tool: "undo_edits",
  }),
  markRead: operation({
    summary: "Mark a ticket as read by you",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/tickets/{id}/read" },
    roles: people,
    input: z.object({
      ...onTicket,
      seq: id.optional().describe("The last event that you saw. Later ones stay unread"),
    }),
    reply: nothing,
  }),
  markAllRead: operation({
    summary: "Mark all of a board's tickets as read by you",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/read" },
    roles: people,
    input: z.object(onBoard),
    reply: nothing,
  }),
  moveTicket: operation({
    summary: "Move a ticket to a column, above another ticket or else to the bottom",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/tickets/{id}/move" },
    roles: authors,
    input: z.object({ ...onTicket, status: name, beforeId: id.nullish(), ifRevision }),
    reply: Ticket,
    versioned: true,
    tool: "move_ticket",
  }),
  scheduleTicket: operation({
    summary: "Put a ticket in Scheduled until a time, when it goes to Todo and its agent is started again",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/tickets/{id}/schedule" },
    roles: authors,
    input: z.object({
      ...onTicket,
      at: time.optional().describe("Give this or `inSeconds`"),
      inSeconds: z.int().min(1).max(315_360_000).optional(),
      note: filledText(limits.commentChars).optional().describe("What to do on waking"),
    }),
    reply: Ticket,
    versioned: true,
    tool: "wake_me_later",
  }),
  deleteTicket: operation({
    summary: "Delete a ticket; its jobs are cancelled and its sub-tickets stay",
    store: "board",
    route: { method: "DELETE", path: "/boards/{slug}/tickets/{id}" },
    roles: editors,
    input: z.object(onTicket),
    reply: nothing,
    audited: true,
  }),
  listComments: operation({
    summary: "List a ticket's comments, oldest first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/tickets/{id}/comments" },
    roles: readers,
    input: z.object({ ...onTicket, ...paging }),
    reply: page(Comment),
    tool: "list_comments",
  }),
  createComment: operation({
    summary: "Comment on a ticket. A person's comment steers the live run, or starts the assigned agent",
    store: "board",
    route: { method: "POST", path: "/boards/{slug}/tickets/{id}/comments", status: 201 },
    roles: authors,
    input: z.object({
      ...onTicket,
      body: filledText(limits.commentChars),
      note: z
        .boolean()
        .default(false)
        .describe("A plain note steers nothing and starts nothing. So does a body with `<!-- signalbox -->` in it"),
    }),
    reply: Comment.extend({ effect: CommentEffect }),
    tool: "add_comment",
  }),
  listMentions: operation({
    summary: "List the comments that mention a member, newest first",
    store: "board",
    route: { method: "GET", path: "/boards/{slug}/members/{name}/mentions" },
    roles: readers,
    input: z.object({ ...onBoard, name: slug, ...paging }),
    reply: page(Comment),
  }),
};
