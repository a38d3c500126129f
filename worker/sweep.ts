import { allBoards } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import { deleteExpired } from "../directory/expiry.ts";
import { allAddresses } from "../durable-objects/runtime/address.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor, reach } from "../durable-objects/runtime/dispatch.ts";
import { sweepObjects } from "../durable-objects/runtime/sweep.ts";
import { signalbox } from "../protocol/actors.ts";
import { inBatches } from "../protocol/batches.ts";
import type { Input } from "../protocol/operations.ts";
import { sendDailyBriefings } from "./briefing/daily.ts";

/** Well inside the 1,000 calls that the free plan allows a request. */
const OBJECTS_PER_GROUP = 200;

async function listAddresses(env: Bindings): Promise<string[]> {
  return allAddresses((await allBoards(openDatabase(env.DB))).map(({ slug }) => slug));
}

/** One request may make only so many calls, so in a large workspace the first object of each group calls the others. */
export async function sweepInGroups(env: Bindings, groups: string[][]): Promise<Input<"hearOfSweep">> {
  if (groups.length <= 1) return sweepObjects(env, groups.flat());

  async function handOver(group: string[]): Promise<Input<"hearOfSweep">> {
    try {
      return await reach(env, group[0] ?? "").sweepGroup(group);
    } catch (error) {
      console.error(`${group[0]} could not sweep its group.`, error);
      return sweepObjects(env, group);
    }
  }

  const parts = await Promise.all(groups.map(handOver));
  return {
    overdue: parts.flatMap(({ overdue }) => overdue),
    unreachable: parts.flatMap(({ unreachable }) => unreachable),
    deadLetters: parts.reduce((sum, { deadLetters }) => sum + deadLetters, 0),
  };
}

/** Has every object do what its alarm should have done, tells `Alerts` what it found, and sends the briefings. */
export async function sweep(env: Bindings): Promise<void> {
  const found = await sweepInGroups(env, [...inBatches(await listAddresses(env), OBJECTS_PER_GROUP)]);
  await callerFor(env, signalbox)("hearOfSweep", found);
  const credentialIds = await deleteExpired(openDatabase(env.DB), Date.now());
  if (credentialIds.length > 0) await callerFor(env, signalbox)("spreadRevocation", { credentialIds });
  await sendDailyBriefings(env);
}

export async function settleDeadLetters(env: Bindings, { action }: Input<"settleDeadLetters">): Promise<null> {
  await Promise.all((await listAddresses(env)).map((address) => reach(env, address).settleDeadLetters(action)));
  await callerFor(env, signalbox)("clearAlert", { board: null, key: "dead-letters" });
  return null;
}
