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
import { type Connection, connections, type PullRow, pulls } from "./schema.ts";
import { tryConnection } from "./trial.ts";
import { visit } from "./visit.ts";

const VISIT_SECONDS = 30;
const PULL_TITLE_CHARS = 256;

type Outcome = (ctx: LedgerContext) => void;

export function gitHubErrands(ctx: LedgerContext): Errand<LedgerContext>[] {
  const connection = findConnection(ctx);
  if (!connection) return [];
  const isTesting = connection.findings === null;
  const row = isTesting ? undefined : nextToVisit(ctx);
  if (!isTesting && !row) return [];

  const dueAt = Math.max(row?.dueAt ?? 0, connection.visitedAt + SECOND, connection.limitedUntil);
  return [{ key: "github", dueAt, run: () => go(ctx, connection, row) }];
}

/** A revert waits for a person's halt, as it does on a runner. */
function nextToVisit(ctx: LedgerContext): PullRow | undefined {
  const isHalted = listHalts(ctx).some((halt) => stops(halt, { agent: null, ticketId: null, isRepair: true }));
  const held = isHalted ? changesIn(ctx, "reverting").map(({ id }) => id) : [];
  return ctx.db.select().from(pulls).where(notInArray(pulls.changeId, held)).orderBy(pulls.dueAt).limit(1).get();
}

async function go(ctx: LedgerContext, connection: Connection, row: PullRow | undefined): Promise<Outcome> {
  using limit = timeLimit(VISIT_SECONDS);
  const github = new GitHub(connection, row?.memory ?? {}, limit.signal);
  const record = await (row ? visitAbout(ctx, github, connection, row) : test(ctx, github));

  return (ctx) => {
    const { installation, limitedUntil } = github;
    const isSame = eq(connections.id, connection.id);
    const kept = ctx.db.update(connections).set({ installation, limitedUntil, visitedAt: ctx.now }).where(isSame);
    // What was learnt through a connection that has since been replaced may be about another repository.
    if (kept.returning({ id: connections.id }).get()) record(ctx);
  };
}

async function test(ctx: LedgerContext, github: GitHub): Promise<Outcome> {
  const findings = await tryConnection(github, readSettings(ctx).repository);
  return ({ db }) => db.update(connections).set({ findings }).run();
}

async function visitAbout(ctx: LedgerContext, github: GitHub, { origin }: Connection, row: PullRow): Promise<Outcome> {
  const change = requireChange(ctx, row.changeId);
  // It has been merged some other way, such as by a push.
  if (change.state === "merged" || change.state === "reverted") {
    return ({ db }) => db.delete(pulls).where(eq(pulls.changeId, change.id)).run();
  }
  const purpose = {
    ...{ change, row, circumstances: circumstancesOf(ctx, change) },
    title: shorten(findTicket(ctx, change.ticketId)?.title ?? change.branch, PULL_TITLE_CHARS),
    ticketUrl: `${origin}/boards/${readSettings(ctx).slug}/tickets/${change.ticketId}`,
  };
  const news = await visit(github, purpose);
  return (ctx) => recordVisit(ctx, purpose, news, github.memory);
}
