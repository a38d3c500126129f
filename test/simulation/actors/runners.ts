import type { Actor } from "../../../protocol/actors.ts";
import type { Lease } from "../../../protocol/leases.ts";
import { iso, MINUTE, SECOND } from "../../../protocol/time.ts";
import type { World } from "../world.ts";
import { doWork } from "./work.ts";

const kinds = ["agent", "check", "merge"];
const runner: Actor = { kind: "runner", name: "runner", role: "runner", credentialId: "runner" };

const setbacks = [
  { outcome: "retryable", reason: "overloaded" },
  { outcome: "retryable", reason: "overloaded" },
  { outcome: "retryable", reason: "crashed", costUsd: null },
  { outcome: "retryable", reason: "slept" },
  { outcome: "permanent", reason: "run-budget" },
  { outcome: "deferred", reason: "usage-limit" },
  { outcome: "deferred" },
];

/** Polls for work, ever more slowly while there is none. */
export async function playRunner(world: World, slug: string, name: string): Promise<never> {
  const { fate } = world;
  for (let idle = 0; ; idle++) {
    const lease = world.areRunnersAway ? null : await world.ask("claim", { slug, runner: name, kinds }, runner);
    if (!lease) {
      await fate.clock.sleep(Math.min(2 ** idle * 2 * SECOND, fate.isCalm ? 2 * MINUTE : 30 * SECOND));
      continue;
    }
    idle = 0;
    if (fate.strikes("runner that dies", 0.04)) await fate.pause(SECOND, MINUTE);
    // Its process is started anew, and the old one wakes up later.
    else if (fate.strikes("zombie", 0.08)) fate.spawn(() => carryOut(world, slug, lease, true));
    else await carryOut(world, slug, lease, false);
  }
}

/** A zombie takes no refusal for an answer. */
async function carryOut(world: World, slug: string, lease: Omit<Lease, "token">, isZombie: boolean): Promise<void> {
  const { fate, ask } = world;
  const { dice } = fate;
  const { id, fence, job, budgetUsd } = lease;
  const agent: Actor = { kind: "agent", name: "agent", role: "agent", credentialId: id, run: { id, fence } };
  const held = () => ({ slug, id, fence: fate.strikes("write under an old fence", 0.02) ? fence - 1 : fence });

  async function stall(): Promise<void> {
    if (fate.strikes("runner that stalls", 0.04)) await fate.pause(15 * SECOND, 45 * SECOND);
  }
  async function renew(): Promise<boolean> {
    const isHeld = (await ask("renewRun", held(), runner)) !== undefined;
    await stall();
    return isHeld;
  }

  if (isZombie) await fate.pause(20 * SECOND, 3 * MINUTE);
  for (let turns = job.agent ? dice.between(1, 2) : 0; turns > 0; turns--) {
    await fate.pause(SECOND, 8 * SECOND);
    const ticket = { slug, id: job.ticketId };
    if (job.ticketId && dice.chance(isZombie ? 0.6 : 0.1))
      await ask("createComment", { ...ticket, body: "Note" }, agent);
    if (job.ticketId && !fate.isCalm && dice.chance(0.03))
      await ask("moveTicket", { ...ticket, status: dice.pick(["Todo", "Blocked", "Review", "Done"]) }, agent);
    if (!(await renew()) && !isZombie) break;
  }

  const retryAt = iso(fate.clock.now + dice.between(10 * SECOND, MINUTE));
  const ending = fate.strikes("run that fails", 0.15)
    ? { ...dice.pick(setbacks), retryAt }
    : await doWork(world, slug, lease.brief, renew);
  if (fate.strikes("runner that dies before it reports", 0.03)) return;
  // The CLI can overshoot its budget by one response.
  const costUsd = Math.round(dice.random() * budgetUsd * 110) / 100;
  await ask("completeRun", { ...held(), costUsd, ...ending }, runner);
}
