/** Carries the board's own troubles to the front door of `Alerts`. */
import type { OwnReport } from "../../../protocol/alerts.ts";
import { limits } from "../../../protocol/limits.ts";
import { TRIAGE_AGENT } from "../../../protocol/triage.ts";
import { shorten } from "../../../protocol/words.ts";
import { post } from "../../runtime/outbox.ts";
import type { FreshEvent } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { recentRunsOn } from "../ledger/queries.ts";
import { readSettings } from "../settings/settings.ts";
import { columnWithId } from "../tickets/columns.ts";
import { findTicket } from "../tickets/read.ts";
import { triageOn } from "./triage.ts";

const HALTED = "halt:person";

type News = Pick<OwnReport, "key" | "severity" | "title" | "body" | "skipTriage"> & Partial<Pick<OwnReport, "source">>;

function send(ctx: LedgerContext, ticketId: number | null, news: News): void {
  const { slug } = readSettings(ctx);
  const url = ticketId === null ? `/boards/${slug}` : `/boards/${slug}/tickets/${ticketId}`;
  const words = {
    title: shorten(news.title, limits.titleChars),
    body: shorten(news.body ?? "", limits.alertBodyChars),
  };
  post(ctx, "reportAlerts", { reports: [{ source: "board", board: slug, url, ...news, ...words }] });
}

const clear = (ctx: LedgerContext, key: string) => post(ctx, "clearAlert", { board: readSettings(ctx).slug, key });

/** However many triage runs fail, that is one alert. */
const keyFor = (ctx: LedgerContext, ticketId: number | null, key: string) =>
  triageOn(ctx, ticketId) ? "triage-failing" : key;

export function forwardProblem(ctx: LedgerContext, { ticketId, data }: FreshEvent<"problem.raised">): void {
  // A problem with no ticket is one that keeps agents from running. And triage never looks into its own work.
  const ticket = findTicket(ctx, ticketId);
  const skipTriage = !ticket || ticket.assignee === TRIAGE_AGENT || ticket.createdBy.name === TRIAGE_AGENT;
  const { severity, title, detail: body } = data;
  send(ctx, ticketId, { key: keyFor(ctx, ticketId, data.key), severity, title, body, skipTriage });
}

export function forwardClearing(ctx: LedgerContext, { ticketId, data }: FreshEvent<"problem.cleared">): void {
  clear(ctx, keyFor(ctx, ticketId, data.key));
}

/** A person's halt is no surprise, so it is only recorded unless a route says otherwise. */
export function forwardHalt(ctx: LedgerContext, { actor, data }: FreshEvent<"board.halted">): void {
  if (data.source !== "person") return;
  send(ctx, null, {
    key: HALTED,
    severity: "info",
    title: `${actor.name} halted the board`,
    body: data.reason,
    skipTriage: true,
  });
}

export function forwardResume(ctx: LedgerContext, { data }: FreshEvent<"board.resumed">): void {
  if (data.source === "person") clear(ctx, HALTED);
}

/** A job that succeeded has left its ticket with a person. One that failed is a problem, and goes that way. */
export function forwardHandOver(ctx: LedgerContext, { ticketId, data }: FreshEvent<"job.ended">): void {
  const ticket = data.state === "succeeded" && !triageOn(ctx, ticketId) && findTicket(ctx, ticketId);
  if (!ticket) return;
  const { role } = columnWithId(ctx, ticket.columnId);
  if (role !== "review" && role !== "blocked") return;

  send(ctx, ticket.id, {
    source: "ticket",
    key: `ticket-${ticket.id}`,
    severity: "info",
    title: `#${ticket.id} ${role === "review" ? "is ready for review" : "needs an answer"}: ${ticket.title}`,
    body: recentRunsOn(ctx, ticket.id, 1)[0]?.summary ?? "",
  });
}
