import type { Status, WorkStatus } from "../../protocol/status.ts";

/** Which first steps have been taken, or null when a store did not answer and so it cannot be said. */
export function progressOf({ boards, alerting }: Pick<Status, "boards" | "alerting">) {
  if (!alerting || boards.some(({ work }) => !work)) return null;
  const boardWhere = (holds: (work: WorkStatus) => boolean) => boards.find(({ work }) => work && holds(work));
  const withRunner = boardWhere(({ runners }) => runners.length > 0);
  const withTicket = boardWhere(({ tickets }) => tickets > 0);
  return {
    /** The board that the next step is about. */
    slug: (withRunner ?? withTicket ?? boards[0])?.slug,
    taken: {
      board: boards.length > 0,
      runner: withRunner !== undefined,
      ticket: withTicket !== undefined,
      done: boardWhere(({ done }) => done > 0) !== undefined,
      channel: alerting.channels > 0,
      test: alerting.hasDelivered,
    },
  };
}
export type Progress = NonNullable<ReturnType<typeof progressOf>>;
