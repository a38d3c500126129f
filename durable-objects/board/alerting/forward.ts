/** Carries the board's own troubles to the front door of `Alerts`. */

import type { OwnReport } from "../../../protocol/alerts.ts";
import { limits } from "../../../protocol/limits.ts";
import { TRIAGE_AGENT } from "../../../protocol/triage.ts";
import { shorten } from "../../../protocol/words.ts";
import { post } from "../../runtime/outbox.ts";
import { requireApproval } from "../approvals/approvals.ts";
import { aboutOf, requireChange } from "../changes/queries.ts";
import type { FreshEvent } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { findRun, requireJob } from "../ledger/queries.ts";
import { requireLesson } from "../lessons/queries.ts";
import { readSettings } from "../settings/settings.ts";
import { isAgent, profileOf } from "../tickets/members.ts";
import { findTicket, roleOf } from "../tickets/read.ts";
import { triageOn } from "./triage.ts";

const HALTED = "halt:person";

type News = Pick<OwnReport, "key" | "severity" | "title" | "body" | "skipTriage" | "resolved"> & {
  source?: OwnReport["source"];
  /** What it is about, under the board's address, when that is neither the ticket nor the board. */
  path?: string;
};

export function send(ctx: LedgerContext, ticketId: number | null, { path, ...news }: News): void {
  const { slug } = readSettings(ctx);
  const url = `/boards/${slug}${path ?? (ticketId === null ? "" : `/tickets/${ticketId}`)}`;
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
  // Only a failed job is for an agent to look into: the rest takes a person's decision. Triage never looks into its own work.
  const ticket = data.key.startsWith("job-failed:") ? findTicket(ctx, ticketId) : undefined;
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

/** An agent's job that succeeded may have left something for a person. One that failed is a problem, and goes that way. */
export function forwardHandOver(ctx: LedgerContext, { ticketId, data }: FreshEvent<"job.ended">): void {
  const job = requireJob(ctx, data.jobId);
  if (data.state !== "succeeded" || job.kind !== "agent" || triageOn(ctx, ticketId)) return;
  const ticket = findTicket(ctx, ticketId);
  const role = ticket && roleOf(ctx, ticket);
  const run = findRun(ctx, job.lastRunId);
  const needsAnswer = role === "blocked" || run?.report?.outcome === "blocked";
  if (!needsAnswer && profileOf(ctx, job.agent).autonomy === "quiet") return;

  const news = { source: "ticket", severity: "info", body: run?.summary ?? "" } as const;
  if (!ticket) {
    const title = `${job.agent} has finished "${job.cause.automationId}"`;
    send(ctx, null, { ...news, key: `automation-${job.cause.automationId}`, title, path: `/jobs/${job.id}` });
    return;
  }
  const tell = (what: string) =>
    send(ctx, ticket.id, { ...news, key: `ticket-${ticket.id}`, title: `#${ticket.id} ${what}: ${ticket.title}` });
  if (needsAnswer) tell("needs an answer");
  // A change says itself when it is ready.
  else if (role === "review" && ticket.unmergedCommit === null && !aboutOf(job)) tell("is ready for review");
  else if (role === "in-progress" && !isAgent(ctx, ticket.assignee)) tell(`has a report from ${job.agent}`);
}

export function forwardReadiness(ctx: LedgerContext, { ticketId, data }: FreshEvent<"change.ready">): void {
  const ticket = findTicket(ctx, ticketId);
  if (!ticket || profileOf(ctx, ticket.assignee).autonomy === "quiet") return;
  const { review } = requireChange(ctx, data.changeId);
  const words = { title: `#${ticket.id} ${data.news}: ${ticket.title}`, body: review?.summary ?? "" };
  send(ctx, ticket.id, { source: "ticket", severity: "info", key: `ticket-${ticket.id}`, ...words });
}

export function forwardQuestion(ctx: LedgerContext, { data }: FreshEvent<"approval.asked">): void {
  const { id, title, content } = requireApproval(ctx, data.approvalId);
  const words = { title: `Approve? ${title}`, body: content };
  send(ctx, null, { source: "ticket", severity: "info", key: `approval-${id}`, ...words, path: `/approvals/${id}` });
}

export function forwardLesson(ctx: LedgerContext, { data }: FreshEvent<"lesson.proposed">): void {
  const { id, rule, why, author } = requireLesson(ctx, data.lessonId);
  if (profileOf(ctx, author.name).autonomy === "quiet") return;
  const words = { title: `Keep this lesson? ${rule}`, body: why };
  send(ctx, null, { source: "ticket", severity: "info", key: `lesson-${id}`, ...words, path: `/lessons/${id}` });
}
