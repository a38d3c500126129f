import * as z from "zod";
import { Author, editors, nobody, people } from "./actors.ts";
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
  timeZone,
} from "./fields.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";

export const PublicationState = z.enum([
  ...["pending", "approved", "sending", "unknown", "failed"],
  ...["published", "rejected", "withdrawn", "dropped"],
] as const);
export type PublicationState = z.infer<typeof PublicationState>;

export const PublicationWait = z.object({
  kind: z.enum(["halt", "paused", "turn", "retry", "not-before", "daily-limit", "gap", "hours"]),
  message: z.string(),
});
export type PublicationWait = z.infer<typeof PublicationWait>;

/** One item of a queue, from its submission on. */
export const Publication = z.object({
  id,
  queue: z.string(),
  target: z.string().describe("Where its queue delivers, in words"),
  board: z.string().nullable().describe("Null once the board has been deleted"),
  ticketId: id.nullable(),
  title: z.string().nullable(),
  content: z.string().describe("Plain text, released exactly as it stands"),
  notBefore: time.nullable(),
  digest: z.string().describe("Of what a person is asked. An edit, a new destination or a new question changes it"),
  state: PublicationState.describe("`unknown`: it may have gone out. `failed`: it has not. Both wait for a person"),
  submittedBy: Author,
  decidedBy: Author.nullable().describe("Who last answered"),
  note: z.string().nullable(),
  plannedAt: time.nullable().describe("When an approved item goes out, as things stand; null while it is held"),
  waitingFor: PublicationWait.nullable(),
  attempts: z.int(),
  error: z.string().nullable().describe("Of the last attempt"),
  job: z.object({ board: z.string(), id }).nullable().describe("Of the last attempt by command, once it has ended"),
  createdAt: time,
  releasedAt: time.nullable().describe("When it left, if it did or may have"),
});
export type Publication = z.infer<typeof Publication>;

const CalendarEntry = Publication.pick({ id: true, queue: true, board: true, state: true, waitingFor: true }).extend({
  headline: z.string().describe("Its title, or how it begins"),
});

export const Calendar = z.object({
  timeZone: z.string(),
  today: z.iso.date(),
  days: z
    .array(z.object({ date: z.iso.date(), entries: z.array(CalendarEntry.extend({ at: time, clock: z.string() })) }))
    .describe("In order, past and planned. Days with nothing are left out"),
  held: z.array(CalendarEntry).describe("Approved, and with no time until a halt or a pause ends"),
});
export type Calendar = z.infer<typeof Calendar>;

/** What is known after an attempt. Only `unsent` is certain not to have had an effect. */
export const ReleaseOutcome = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("sent") }),
  z.object({ kind: z.literal("unknown"), error: z.string() }),
  z.object({ kind: z.literal("unsent"), error: z.string(), retry: z.boolean(), afterSeconds: z.number().optional() }),
]);
export type ReleaseOutcome = z.infer<typeof ReleaseOutcome>;

const wording = {
  title: line(limits.titleChars).nullish().describe("Released with it, for a destination that takes a subject"),
  // Twice the limit, since that counts code points, and the queue's own limit gives the clearer message.
  content: filledText(2 * limits.publicationChars).describe("Plain text, exactly as it is to go out"),
  notBefore: time.nullish().describe("It waits until then, even when approved"),
};

const asShown = { id: idInUrl, digest: z.string().max(64).describe("As you read it") };
const note = text(limits.reasonChars).optional();
const attempt = { publicationId: id, attempt: z.int() };

export const publishingOperations = {
  getCalendar: operation({
    summary: "Read what went out when, and what will",
    store: "workspace",
    route: { method: "GET", path: "/publishing-calendar" },
    roles: people,
    forAnyBoard: true,
    input: z.object({
      queue: slug.optional(),
      timeZone: timeZone.optional().describe("By default the queues' own if they share one, or else UTC"),
      pastDays: z.coerce.number<number>().int().min(0).max(366).default(7),
    }),
    reply: Calendar,
  }),

  submitPublication: operation({
    summary:
      "Submit text to a publishing queue. It goes out only after a person has approved it, so do not wait for that. " +
      "The same text again gives the same item",
    store: "workspace",
    route: { method: "POST", path: "/boards/{slug}/publications", status: 201 },
    roles: [...editors, "agent"],
    input: z.object({
      ...onBoard,
      queue: slug,
      ...wording,
      ticketId: id.optional().describe("The ticket that shows it. An agent's is that of its run"),
      another: z.boolean().default(false).describe("It is meant in addition to what an earlier run submitted"),
    }),
    reply: Publication,
    tool: "submit_publication",
  }),
  listPublications: operation({
    summary: "List the items of publishing queues, newest first, with what became of each and a rejection's note",
    store: "workspace",
    route: { method: "GET", path: "/publications" },
    roles: [...people, "agent"],
    forAnyBoard: true,
    input: z.object({
      queue: slug.optional(),
      board: slug.optional(),
      ticketId: idInUrl.optional(),
      state: PublicationState.optional(),
      needsAnswer: flagInUrl.optional().describe("Only those that wait for a person"),
      ...paging,
    }),
    reply: page(Publication),
    tool: "list_publications",
  }),
  getPublication: operation({
    summary: "Read an item",
    store: "workspace",
    route: { method: "GET", path: "/publications/{id}" },
    roles: [...people, "agent"],
    forAnyBoard: true,
    input: z.object({ id: idInUrl }),
    reply: Publication,
  }),
  editPublication: operation({
    summary: "Change an item that has not left. It then needs approval again",
    store: "workspace",
    route: { method: "PATCH", path: "/publications/{id}" },
    roles: editors,
    forAnyBoard: true,
    input: z.object({ ...asShown, ...wording, content: wording.content.optional() }),
    reply: Publication,
    audited: true,
  }),
  decidePublication: operation({
    summary: "Approve or reject an item; 409 when it is not pending, or is not what you were shown",
    store: "workspace",
    route: { method: "POST", path: "/publications/{id}/decision" },
    roles: editors,
    forAnyBoard: true,
    input: z.object({ ...asShown, decision: PublicationState.extract(["approved", "rejected"]), note }),
    reply: Publication,
    audited: true,
  }),
  withdrawPublication: operation({
    summary: "Take back an item that has not left. One that waits for a runner stays `sending` until its board answers",
    store: "workspace",
    route: { method: "POST", path: "/publications/{id}/withdraw" },
    roles: editors,
    forAnyBoard: true,
    input: z.object({ id: idInUrl, note }),
    reply: Publication,
    audited: true,
  }),
  settlePublication: operation({
    summary: "Say what is to become of an item that failed, or whose outcome is unknown",
    store: "workspace",
    route: { method: "POST", path: "/publications/{id}/settle" },
    roles: editors,
    forAnyBoard: true,
    input: z.object({ ...asShown, answer: z.enum(["went-out", "send-again", "drop"]), note }),
    reply: Publication,
    audited: true,
  }),

  releaseByCommand: operation({
    summary: "Have a runner pass an item to a named command, once, and only if it can start in time",
    store: "board",
    roles: nobody,
    input: z.object({
      ...{ ...onBoard, ...attempt, queue: slug, command: name },
      ...{ env: z.record(z.string(), z.string()), startBy: time },
    }),
    reply: nothing,
  }),
  recallRelease: operation({
    summary: "Cancel a release by command, unless a runner has taken it",
    store: "board",
    roles: nobody,
    input: z.object({ ...onBoard, ...attempt }),
    reply: nothing,
  }),
  hearOfRelease: operation({
    summary: "Learn how a release by command went",
    store: "workspace",
    roles: nobody,
    input: z.object({ ...attempt, job: z.object({ board: slug, id }), outcome: ReleaseOutcome }),
    reply: nothing,
  }),
  hearOfPublication: operation({
    summary: "Learn what has become of a ticket's item",
    store: "board",
    roles: nobody,
    input: z.object({
      ...{ ...onBoard, ticketId: id, publicationId: id, queue: slug, state: PublicationState },
      ...{ by: Author, note: z.string().nullable() },
    }),
    reply: z.object({ hasTicket: z.boolean() }),
  }),
  hearOfBoardHalt: operation({
    summary: "Learn that a person has halted or resumed a board",
    store: "workspace",
    roles: nobody,
    input: z.object({ ...onBoard, isHalted: z.boolean() }),
    reply: nothing,
  }),
};
