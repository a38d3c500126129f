import { and, eq, isNull, or, type SQL, sql } from "drizzle-orm";
import { boardsOf } from "../../protocol/actors.ts";
import type { Decision } from "../../protocol/alerts.ts";
import { Severity } from "../../protocol/boards.ts";
import { refuse } from "../../protocol/refusal.ts";
import { iso } from "../../protocol/time.ts";
import type { Context } from "../runtime/context.ts";
import { rowsBy } from "../runtime/prepared.ts";
import { isAmong } from "../runtime/sql.ts";
import { type AlertRow, alerts } from "./schema.ts";

const HISTORY_ENTRIES = 50;

export const rankOf = (severity: Severity) => Severity.options.indexOf(severity);

export const identityOf = (board: string | null, key: string) => `${board ?? ""}/${key}`;

/** Spelled as in the partial index, so that SQLite uses it. */
export const isOpen = isNull(alerts.resolvedAt);

export const findAlert = ({ db }: Context, where: SQL | undefined) => db.select().from(alerts).where(where).get();

const byIdentity = rowsBy(alerts, alerts.identity);

export const findByKey = (ctx: Context, board: string | null, key: string) =>
  byIdentity(ctx, identityOf(board, key))[0];

export const openAlerts = ({ db }: Context, where?: SQL) => db.select().from(alerts).where(and(isOpen, where)).all();

/** Whoever may see only some boards sees their alerts, and those that they are asked to triage. */
export function visibleTo({ actor }: Context): SQL | undefined {
  const boards = boardsOf(actor);
  if (boards === null) return undefined;
  return or(isAmong(alerts.board, boards), isAmong(sql`${alerts.triage} ->> 'board'`, boards));
}

export function requireAlert(ctx: Context, id: number): AlertRow {
  const alert = findAlert(ctx, and(eq(alerts.id, id), visibleTo(ctx)));
  if (!alert) throw refuse("not-found", `There is no alert ${id}.`);
  return alert;
}

/** Writes only the columns that differ, since SQLite rewrites the index of each column that is set. */
export function saveAlert({ db }: Context, before: AlertRow, after: AlertRow): AlertRow {
  const changes = Object.entries(after).filter(([column, value]) => value !== before[column as keyof AlertRow]);
  if (changes.length > 0) db.update(alerts).set(Object.fromEntries(changes)).where(eq(alerts.id, before.id)).run();
  return after;
}

/** Has the open alerts that match decided again, once the present call has committed. */
export function reconsider({ db, now }: Context, where?: SQL): void {
  db.update(alerts).set({ dueAt: now }).where(and(isOpen, where)).run();
}

export const lastDecided = (...kinds: Decision["kind"][]) => sql`${alerts.history} ->> '$[0].kind' in ${kinds}`;

/** The alert with a decision added to its history. `reports` is 0 when no report brought the decision about. */
export function withDecision(alert: AlertRow, { kind, message }: Decision, reports: number, now: number): AlertRow {
  const [last, ...earlier] = alert.history;
  const at = iso(now);
  if (last?.kind === kind && last.message === message) {
    return reports === 0
      ? alert
      : { ...alert, history: [{ ...last, reports: last.reports + reports, lastAt: at }, ...earlier] };
  }
  const entry = { kind, message, reports, firstAt: at, lastAt: at };
  return { ...alert, history: [entry, ...alert.history].slice(0, HISTORY_ENTRIES) };
}
