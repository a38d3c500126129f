/** What is odd against a board's own last two weeks. Each rule has a floor, so that a quiet board raises no false one. */

import { median } from "../../durable-objects/board/insight/sums.ts";
import { DAY, dayOf, HOUR, iso, SECOND } from "../../protocol/time.ts";
import { dollars, plural } from "../../protocol/words.ts";
import { aboutTicket, type Clock, type Draft, distance, type Known, priceOn, type SurveyedBoard } from "./draft.ts";

const TIMES_THE_USUAL = 3;
const DAYS_TO_KNOW_THE_USUAL = 3;
const floors = { costUsd: 5, failures: 3, runs: 6, idleMs: 3 * DAY };
/** Sooner, it may be restarting. Later, it has been retired. */
const silentMs = { from: HOUR, until: 7 * DAY };

const isOdd = (value: number, usual: number, floor: number) => value >= Math.max(floor, TIMES_THE_USUAL * usual);

export function* anomalies(clock: Clock, board: SurveyedBoard): Generator<Draft> {
  yield* oddDays(clock, board);
  yield* oddTickets(clock, board);
  yield* tiles(clock, board);
}

function* oddDays({ now }: Clock, board: SurveyedBoard): Generator<Draft> {
  for (const { day, runs, costUsd, failures } of board.days.filter(({ day }) => day >= dayOf(now) - 1)) {
    const before = board.days.filter((each) => each.day < day && each.runs > 0);
    if (before.length < DAYS_TO_KNOW_THE_USUAL) continue;
    const when = day === dayOf(now) ? "today" : "yesterday";
    const about = { board: board.slug, occurrence: [day], section: "anomalies" as const, since: iso(day * DAY) };
    const path = `/boards/${board.slug}/insight`;

    const usualUsd = median(before.map((each) => each.costUsd));
    if (isOdd(costUsd, usualUsd, floors.costUsd)) {
      const title = `Spent ${priceOn(costUsd, board)} ${when} (UTC)`;
      yield { ...about, kind: "spend", path, title, reason: `A usual day costs ${dollars(usualUsd)}` };
    }
    // By share of the runs, since a busy day fails more often without being worse.
    const usualShare = median(before.map((each) => each.failures / each.runs));
    if (isOdd(failures, usualShare * runs, floors.failures)) {
      const title = `${plural(failures, "failure")} in ${plural(runs, "run")} ${when} (UTC)`;
      const reason = `So many runs usually bring ${Math.round(usualShare * runs) || "none"}`;
      yield { ...about, kind: "failures", path, title, reason };
    }
  }
}

function* oddTickets(clock: Clock, board: SurveyedBoard): Generator<Draft> {
  const { slug, usualRunsPerTicket: usual } = board;
  for (const { cost, ...ticket } of board.busiest.filter(({ cost }) => isOdd(cost.runs, usual, floors.runs))) {
    const yardstick = usual > 0 ? `; a ticket usually takes ${usual}` : "";
    yield {
      ...{ kind: "many-runs", ...aboutTicket(slug, ticket), occurrence: [ticket.id], section: "anomalies" },
      reason: `${cost.runs} runs in 7 days, for ${priceOn(cost.costUsd, board)}${yardstick}`,
    };
  }
  for (const { arrival, touchedAt, ...ticket } of board.idle) {
    if (!isOdd(clock.now - Date.parse(touchedAt), board.usualCycleSeconds * SECOND, floors.idleMs)) continue;
    yield {
      ...{ kind: "idle", ...aboutTicket(slug, ticket), occurrence: [ticket.id, arrival.seq], section: "anomalies" },
      since: touchedAt,
      reason: `In progress with no job, and unchanged for ${distance(clock, touchedAt)}`,
    };
  }
}

function* tiles(clock: Clock, { slug, tiles }: SurveyedBoard): Generator<Draft> {
  for (const { name, title, postedState, since, postedAt, staleAt } of tiles) {
    const about = { kind: "tile", board: slug, title, since, path: `/boards/${slug}/insight` };
    // A red or amber tile is one item from when it turned so. A green one is news each time that it goes stale.
    const occurrence = [name, postedState, postedState === "green" ? postedAt : since];
    if (Date.parse(staleAt) <= clock.now) {
      const reason = `The tile is stale: it was ${postedState} when last posted, ${distance(clock, postedAt)} ago`;
      yield { ...about, occurrence, section: "anomalies", reason };
    } else if (postedState !== "green") {
      const reason = `The tile has been ${postedState} for ${distance(clock, since)}`;
      yield { ...about, occurrence, section: postedState === "red" ? "today" : "week", reason };
    }
  }
}

/** One machine often serves many boards, and is one item. */
export function* silentRunners(known: Known): Generator<Draft> {
  const silent = known.boards.flatMap((board) =>
    board.work.runners
      .filter(({ state, lastSeenAt }) => {
        const ms = known.now - Date.parse(lastSeenAt);
        return state === "offline" && ms >= silentMs.from && ms < silentMs.until;
      })
      .map((runner) => ({ ...runner, board })),
  );
  const latestFirst = silent.sort((one, other) => other.lastSeenAt.localeCompare(one.lastSeenAt));
  for (const [name, [latest, ...others]] of Map.groupBy(latestFirst, ({ name }) => name)) {
    if (!latest) continue;
    const { lastSeenAt, board } = latest;
    yield {
      ...{
        kind: "silent-runner",
        board: null,
        occurrence: [name, lastSeenAt],
        section: "anomalies",
        since: lastSeenAt,
      },
      title: `Runner ${name} is silent`,
      reason: `Last seen ${distance(known, lastSeenAt)} ago, on ${board.name}${others.length > 0 ? ` and ${plural(others.length, "other board")}` : ""}`,
      path: `/boards/${board.slug}/runners`,
    };
  }
}
