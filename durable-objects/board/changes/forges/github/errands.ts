/** A board visits GitHub about one thing at a time, a second apart, as GitHub asks of its clients. */
import { eq, notInArray } from "drizzle-orm";
import { SECOND } from "../../../../../protocol/time.ts";
import { shorten } from "../../../../../protocol/words.ts";
import type { Errand } from "../../../../runtime/errands.ts";
import { timeLimit } from "../../../../runtime/time-limit.ts";
import type { LedgerContext } from "../../../ledger/context.ts";
import { listHalts, stops } from "../../../ledger/halts.ts";
import { readSettings } from "../../../settings/settings.ts";
import { findTicket } from "../../../tickets/read.ts";
import { circumstancesOf } from "../../circumstances.ts";
import { changesIn, requireChange } from "../../queries.ts";
import { GitHub } from "./client.ts";
import { findConnection } from "./forge.ts";
import { recordVisit } from "./record.ts";
import { type Connection, connections, type Memory, type PullRow, pulls } from "./schema.ts";
import { tryConnection } from "./trial.ts";
import { visit } from "./visit.ts";

const VISIT_SECONDS = 30;
const PULL_TITLE_CHARS = 256;

export type Outcome = (ctx: LedgerContext) => void;

/** One thing to ask or tell GitHub. */
export interface Trip {
  dueAt: number;
  memory: Memory;
  make(github: GitHub): Promise<Outcome>;
}

/** What `board/issues/`, which stands above this folder, does on the same connection. */
export interface IssueTrips {
  areOn(ctx: LedgerContext): boolean;
  numberOf(ctx: LedgerContext, ticketId: number): number | undefined;
  next(ctx: LedgerContext): Trip[];
}

export function gitHubErrands(ctx: LedgerContext, issues: IssueTrips): Errand<LedgerContext>[] {
  const connection = findConnection(ctx);
  const trip = connection && nextTrip(ctx, connection, issues);
  if (!connection || !trip) return [];

  const dueAt = Math.max(trip.dueAt, connection.visitedAt + SECOND, connection.limitedUntil);
  return [{ key: "github", dueAt, run: () => go(connection, trip) }];
}

function nextTrip(ctx: LedgerContext, connection: Connection, issues: IssueTrips): Trip | undefined {
  if (connection.findings === null) return { dueAt: 0, memory: {}, make: (github) => test(ctx, github, issues) };
  const trips = issues.next(ctx);
  const row = nextToVisit(ctx);
  if (row) {
    const { dueAt, memory } = row;
    trips.unshift({ dueAt, memory, make: (github) => visitAbout(ctx, github, connection, row, issues) });
  }
  return trips.sort((one, other) => one.dueAt - other.dueAt)[0];
}

/** A revert waits for a person's halt, as it does on a runner. */
function nextToVisit(ctx: LedgerContext): PullRow | undefined {
  const isHalted = listHalts(ctx).some((halt) => stops(halt, { agent: null, ticketId: null, isRepair: true }));
  const held = isHalted ? changesIn(ctx, "reverting").map(({ id }) => id) : [];
  return ctx.db.select().from(pulls).where(notInArray(pulls.changeId, held)).orderBy(pulls.dueAt).limit(1).get();
}

async function go(connection: Connection, trip: Trip): Promise<Outcome> {
  using limit = timeLimit(VISIT_SECONDS);
  const github = new GitHub(connection, trip.memory, limit.signal);
  const record = await trip.make(github);

  return (ctx) => {
    const { installation, limitedUntil } = github;
    const isSame = eq(connections.id, connection.id);
    const kept = ctx.db.update(connections).set({ installation, limitedUntil, visitedAt: ctx.now }).where(isSame);
    // What was learnt through a connection that has since been replaced may be about another repository.
    if (kept.returning({ id: connections.id }).get()) record(ctx);
  };
}

async function test(ctx: LedgerContext, github: GitHub, issues: IssueTrips): Promise<Outcome> {
  const withIssues = issues.areOn(ctx);
  const findings = await tryConnection(github, readSettings(ctx).repository, withIssues);
  return (ctx) => {
    // Switching issues on asks for a test that covers them.
    if (issues.areOn(ctx) === withIssues) ctx.db.update(connections).set({ findings }).run();
  };
}

async function visitAbout(
  ctx: LedgerContext,
  github: GitHub,
  { origin }: Connection,
  row: PullRow,
  issues: IssueTrips,
): Promise<Outcome> {
  const change = requireChange(ctx, row.changeId);
  // It has been merged some other way, such as by a push.
  if (change.state === "merged" || change.state === "reverted") {
    return ({ db }) => db.delete(pulls).where(eq(pulls.changeId, change.id)).run();
  }
  const purpose = {
    ...{ change, row, circumstances: circumstancesOf(ctx, change) },
    title: shorten(findTicket(ctx, change.ticketId)?.title ?? change.branch, PULL_TITLE_CHARS),
    issueNumber: issues.numberOf(ctx, change.ticketId),
    ticketUrl: `${origin}/boards/${readSettings(ctx).slug}/tickets/${change.ticketId}`,
  };
  const news = await visit(github, purpose);
  return (ctx) => recordVisit(ctx, purpose, news, github.memory);
}
