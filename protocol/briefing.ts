import * as z from "zod";
import { editors, nobody, people } from "./actors.ts";
import { flagInUrl, id, nothing, onBoard, slug, time, timeZone } from "./fields.ts";
import { Cost } from "./insight.ts";
import { limits } from "./limits.ts";
import { operation } from "./operation.ts";
import { Priority } from "./tickets.ts";
import { PostedState } from "./tiles.ts";
import { DAY, SECOND } from "./time.ts";

/** In the order in which they are read. */
export const Section = z.enum(["urgent", "today", "week", "anomalies", "information"]);
export type Section = z.infer<typeof Section>;

export const Mark = z.object({
  state: z.enum(["handled", "snoozed", "dismissed"]),
  until: time.nullable().describe("When a snoozed item comes back"),
});
export type Mark = z.infer<typeof Mark>;

export const ITEM_ID_CHARS = 10;

const itemId = z
  .string()
  .trim()
  .toLowerCase()
  .regex(new RegExp(`^[0-9a-f]{${ITEM_ID_CHARS}}$`), "Use the id of an item in the briefing");

export const BriefingItem = z.object({
  id: itemId.describe("The same for as long as this occurrence lasts"),
  section: Section,
  kind: z.string().describe("Such as alert, approval, scheduled, spend or finished"),
  board: z.string().nullable(),
  boardName: z.string().nullable(),
  title: z.string(),
  reason: z.string().describe("Why it is here, and in this section"),
  detail: z.string().describe("The start of the diagnosis, question or comment behind it. It may be empty"),
  path: z.string().describe("Its subject in the dashboard"),
  since: time.nullable(),
  dueAt: time.nullable().describe("When it expires, starts or lifts"),
  mark: Mark.nullable(),
});
export type BriefingItem = z.infer<typeof BriefingItem>;

export const Briefing = z.object({
  at: time,
  items: z.array(BriefingItem).describe("By section, and in each what presses most first"),
  marked: z.int().describe("How many items you have marked, which are listed only with `all`"),
  unreachable: z.array(z.string()).describe("Stores that did not answer. Each is an item too"),
});
export type Briefing = z.infer<typeof Briefing>;

const schedule = {
  channelId: id,
  // The cron sweep sends it, and every time zone is a whole number of quarter hours from UTC.
  at: z.string().regex(/^([01]\d|2[0-3]):(00|15|30|45)$/, "Use a time on the quarter hour, such as 07:30"),
  timeZone,
};

export const DailyBriefing = z.object({
  person: z.string(),
  ...schedule,
  channelName: z.string().nullable().describe("Null once the channel is removed or switched off: nothing is sent"),
});
export type DailyBriefing = z.infer<typeof DailyBriefing>;

const ticket = z.object({ id, title: z.string() });
/** The event that brought a ticket into its column, which no edit or comment changes. */
const arrival = z.object({ seq: z.int(), at: time });

/** What the briefing needs of a board beyond its status. It holds facts, and judges none of them. */
export const Survey = z.object({
  waiting: z.array(z.object({ id, priority: Priority, commit: z.string().nullable(), arrival })),
  scheduled: z.array(ticket.extend({ at: time })),
  timers: z.array(z.object({ id: z.string(), name: z.string(), at: time, everySeconds: z.number() })),
  idle: z.array(ticket.extend({ arrival, touchedAt: time })).describe("In progress, with no job"),
  finished: z.array(ticket.extend({ arrival, isMerged: z.boolean(), cost: Cost })),
  days: z.array(Cost.extend({ day: z.int(), failures: z.int(), finished: z.int() })),
  busiest: z.array(ticket.extend({ cost: Cost })).describe("Of this week's tickets that are not done"),
  usualRunsPerTicket: z.number(),
  usualCycleSeconds: z.number(),
  tiles: z.array(
    z.object({ name: slug, title: z.string(), postedState: PostedState, since: time, postedAt: time, staleAt: time }),
  ),
});
export type Survey = z.infer<typeof Survey>;

const ids = z.array(itemId).min(1).max(limits.pageItems);
const whose = { person: slug.optional().describe("Only an admin may name another person") };

export const briefingOperations = {
  getBriefing: operation({
    summary: "Read your briefing across your boards: urgent, today, this week, anomalies, and for information",
    store: "everywhere",
    route: { method: "GET", path: "/briefing" },
    roles: people,
    forAnyBoard: true,
    input: z.object({
      timeZone: timeZone.default("UTC").describe("Says when today ends, and how times are written"),
      all: flagInUrl.optional().describe("Also list the items that you have marked"),
    }),
    reply: Briefing,
    tool: "get_briefing",
  }),
  markBriefingItems: operation({
    summary: "Keep items out of your own briefing. Their subjects stay as they are",
    store: "directory",
    route: { method: "POST", path: "/briefing/mark" },
    roles: people,
    forAnyBoard: true,
    input: z.object({
      ids,
      state: Mark.shape.state,
      seconds: z
        .int()
        .min(1)
        .max((limits.briefingSnoozeDays * DAY) / SECOND, `Snooze for ${limits.briefingSnoozeDays} days at most`)
        .optional()
        .describe("How long a snooze lasts. A day by default"),
    }),
    reply: Mark,
    tool: "mark_briefing_items",
  }),
  unmarkBriefingItems: operation({
    summary: "Bring marked items back into your briefing",
    store: "directory",
    route: { method: "POST", path: "/briefing/unmark" },
    roles: people,
    forAnyBoard: true,
    input: z.object({ ids }),
    reply: nothing,
    tool: "unmark_briefing_items",
  }),
  getDailyBriefing: operation({
    summary: "Say when and where your briefing is sent each day, if it is",
    store: "directory",
    route: { method: "GET", path: "/briefing/daily" },
    roles: people,
    forAnyBoard: true,
    input: z.object(whose),
    reply: z.object({ daily: DailyBriefing.nullable() }),
  }),
  setDailyBriefing: operation({
    summary: "Have your briefing sent to a channel once a day, from the next time that it is `at`",
    store: "directory",
    route: { method: "PUT", path: "/briefing/daily" },
    roles: editors,
    input: z.object({ ...whose, ...schedule }),
    reply: z.object({ daily: DailyBriefing }),
    audited: true,
  }),
  stopDailyBriefing: operation({
    summary: "Stop sending your briefing",
    store: "directory",
    route: { method: "DELETE", path: "/briefing/daily" },
    roles: people,
    forAnyBoard: true,
    input: z.object(whose),
    reply: nothing,
    audited: true,
  }),

  surveyBoard: operation({
    summary: "Read a board's part of the briefing",
    store: "board",
    roles: nobody,
    reads: true,
    input: z.object({ ...onBoard, waitingIds: z.array(id).describe("Its tickets that are in the inbox") }),
    reply: Survey,
  }),
  deliverBriefing: operation({
    summary: "Hand a person's briefing to a channel, with as many of its lines as that has room for",
    store: "alerts",
    roles: nobody,
    input: z.object({
      person: slug,
      channelId: id,
      title: z.string(),
      lines: z.array(z.object({ heading: z.string(), text: z.string() })),
    }),
    reply: z.object({ deliveryId: id.nullable() }),
  }),
};
