/** One board's production code under a seeded clock and a network that loses, repeats and reorders. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { boardBehaviour } from "../../durable-objects/board/behaviour.ts";
import { Store } from "../../durable-objects/runtime/store.ts";
import { operations } from "../../protocol/operations.ts";
import { openStorage } from "./storage.ts";

export const person = { kind: "person", name: "owner", role: "admin", credentialId: "owner" };

const urgent = [{ type: "priority", priorities: ["high"] }];

/** Beside the defaults: a chain that waits in every way, a loop, a queue behind a count, and a timer. */
const chains = [
  {
    id: "close",
    trigger: { type: "statusChange", to: "Review" },
    conditions: [{ type: "priority", priorities: ["low"] }],
    actions: [
      { type: "runAgent", agent: "auditor" },
      { type: "askApproval", title: "Close?" },
      { type: "moveTicketStatus", to: "Done" },
    ],
  },
  {
    id: "loop",
    trigger: { type: "statusChange", to: "Review" },
    conditions: urgent,
    actions: [{ type: "moveTicketStatus", to: "Todo" }],
  },
  {
    id: "pull",
    trigger: { type: "ticketInColumn", columns: ["Backlog"], assigneeSlug: "owner" },
    conditions: [{ type: "ticketCountInColumn", columns: ["InProgress"], sameAssignee: true }],
    actions: [{ type: "moveTicketStatus", to: "InProgress" }],
  },
  { id: "timer", trigger: { type: "interval", seconds: 3000 }, actions: [{ type: "runAgent", agent: "groomer" }] },
];

export function seededRandom(seed) {
  let counter = 0;
  return () => createHash("sha256").update(`${seed}:${counter++}`).digest().readUInt32BE() / 2 ** 32;
}

export function createWorld(seed, policy, sabotage = (behaviour) => behaviour) {
  const random = seededRandom(seed);
  const storage = openStorage("board");
  const behaviour = sabotage(boardBehaviour({ connectedRunners: () => new Set(), tell() {} }));
  const boot = () => new Store({ storage, now: () => world.now, random }, behaviour);
  let store = boot();

  const world = {
    now: Date.parse("2041-03-04T23:00:00Z"),
    policy,
    random,
    query: storage.query,
    chance: (probability) => random() < probability,
    pick: (items) => items[Math.floor(random() * items.length)],
    inFlight: [],

    call(name, fields, actor = person, key = undefined) {
      const input = operations[name].input.parse({ slug: "sim", ...fields });
      return store.call(name, input, actor, key && { key, digest: key });
    },
    fireAlarm: () => store.catchUp(),
    alarmAt: () => store.choresDueAt(),
    evict() {
      store = boot();
    },
  };

  world.call("openBoard", { name: "Simulation" });
  world.call("updatePolicy", policy);
  world.call("updateMember", { name: "reviewer", profile: { autonomy: "ask" } });
  const { automations } = world.call("getAutomations", {}).value;
  const saved = world.call("putAutomations", { automations: [...automations, ...chains] });
  assert.ok(saved.ok, saved.problem?.detail);
  return world;
}
