import assert from "node:assert/strict";
import { createActors } from "./actors.ts";
import {
  checkAutomations,
  checkChanges,
  checkLedger,
  checkNothingWaitsUnseen,
  decisions,
  holdsLease,
} from "./invariants.ts";
import { kinds, success } from "./work.ts";
import { createWorld } from "./world.ts";

export const policy = {
  leaseSeconds: 30,
  maxAttempts: 3,
  backoffSeconds: 5,
  maxConcurrentRuns: 3,
  runBudgetUsd: 2,
  dailyBudgetUsd: 40,
  dailyRuns: null,
  chainDepth: 4,
  runsPerTicket: 5,
  autoMerge: true,
  watchSeconds: 10,
};

/** Runs chaos, then heals everything and requires all work to finish. Returns how many runs ended in each way. */
export function simulate(seed, steps, sabotage = undefined) {
  const world = createWorld(seed, policy, sabotage);
  const act = createActors(world);
  let step = 0;
  try {
    for (; step < steps; step++) {
      if (world.inFlight.length > 0 && world.chance(0.7)) carry(world);
      else act();
      checkLedger(world);
      checkAutomations(world);
      checkChanges(world);
    }
    heal(world);
  } catch (error) {
    throw new Error(`Seed ${seed}, step ${step}: ${error.message}`, { cause: error });
  }
  const endings = world.query("select state, count(*) as runs from runs group by state");
  return Object.fromEntries(endings.map(({ state, runs }) => [state, runs]));
}

/** Takes any request in flight, and loses it, delivers it, loses its reply, or keeps a copy to deliver again. */
function carry(world) {
  const request = world.pick(world.inFlight);
  if (world.chance(0.85)) world.inFlight.splice(world.inFlight.indexOf(request), 1);
  if (world.chance(0.05)) return;

  const { name, input, actor, key, onReply } = request;
  const mustChangeNothing = request.applied || (holdsLease(world, request) === false && input.reason !== "slept");
  if (mustChangeNothing) world.fireAlarm();
  const before = mustChangeNothing && decisions(world);

  const result = world.call(name, input, actor, key);
  if (mustChangeNothing) assert.equal(decisions(world), before, `a stale or repeated ${name} changes nothing`);
  if (result.ok && result.value !== null) request.applied = true;
  if (result.ok && world.chance(0.9)) onReply?.(result.value);
}

function heal(world) {
  for (let hour = 0; hour < 26; hour++) {
    world.now += 3_600_000;
    world.fireAlarm();
  }
  checkNothingWaitsUnseen(world);

  world.call("resumeBoard", {});
  world.call("putAutomations", { automations: [] });
  world.call("updatePolicy", { runsPerTicket: null, blockedToSlow: null, blockedToStop: null });
  world.call("updateMember", { name: "reviewer", profile: { autonomy: "report" } });
  for (const { id } of world.query("select id from tickets")) world.call("updateTicket", { id, dependsOn: [] });
  for (let round = 0; world.query("select 1 from jobs where ended_at is null").length > 0; round++) {
    assert.ok(round < 5000, "all work finishes once everything is healed");
    const { value: lease } = world.call("claim", { runner: "healer", kinds });
    if (lease)
      world.call("completeRun", {
        id: lease.id,
        fence: lease.fence,
        outcome: "succeeded",
        ...success(world, lease.brief),
      });
    else world.now += 600_000;
    checkLedger(world);
  }
}
