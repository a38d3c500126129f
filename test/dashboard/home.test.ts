import { expect, test } from "vitest";
import { glanceAt } from "../../dashboard/boards/glance.ts";
import { progressOf } from "../../dashboard/home/progress.ts";

const idle = { halts: [], jobs: { ready: 0, running: 0 }, runners: [{ state: "online" }], tickets: 0, done: 0 };
const board = (slug, work = {}, monitors = []) => ({ slug, name: slug, work: work && { ...idle, ...work }, monitors });
const alerting = { alerts: [{ board: "warned", severity: "warning" }], channels: 0, hasDelivered: false };

test("boards are shown trouble first, and one that could not be seen whole is unknown", () => {
  const boards = [
    board("abandoned", { runners: [] }),
    board("idle"),
    board("busy", { jobs: { ready: 3, running: 2 } }),
    board("waits"),
    board("warned"),
    board("stranded", { runners: [], jobs: { ready: 1, running: 0 } }),
    board("silent", null),
    board("unwatched", {}, null),
    board("halted", { halts: [{ source: "person" }] }),
    board("down", {}, [{ state: "down", severity: "critical" }]),
  ];
  const inbox = { items: [{ board: "waits" }], unlisted: [{ board: "waits", count: 2 }] };
  const glances = glanceAt({ boards, alerting, inbox, halt: null });
  expect(glances.map(({ board, word, waiting }) => `${board.slug}: ${word} ${waiting || ""}`.trim())).toEqual([
    "down: 1 monitor down",
    "silent: Unknown",
    "unwatched: Unknown",
    "halted: Halted",
    "stranded: No runner",
    "warned: 1 alert",
    "waits: Idle 3",
    "busy: 2 running",
    "idle: Idle",
    "abandoned: No runner",
  ]);
});

test("the first steps follow the board that has a runner, and are not guessed when a store is silent", () => {
  expect(progressOf({ boards: [board("a", { runners: [] }), board("b")], alerting })?.slug).toBe("b");
  expect(progressOf({ boards: [board("a", null)], alerting })).toBeNull();
  expect(progressOf({ boards: [], alerting: null })).toBeNull();
});
