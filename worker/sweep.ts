import { allBoards } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import { deleteExpired } from "../directory/expiry.ts";
import { allAddresses } from "../durable-objects/runtime/address.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor, reach } from "../durable-objects/runtime/dispatch.ts";
import { signalbox } from "../protocol/actors.ts";
import type { Input } from "../protocol/operations.ts";
import { MINUTE } from "../protocol/time.ts";
import { sendDailyBriefings } from "./briefing/daily.ts";

/** An alarm may be a minute late in the platform's normal working. */
const TOLERANCE_MS = 2 * MINUTE;

async function listAddresses(env: Bindings): Promise<string[]> {
  return allAddresses((await allBoards(openDatabase(env.DB))).map(({ slug }) => slug));
}

/** Has every object do what its alarm should have done, tells `Alerts` what it found, and sends the briefings. */
export async function sweep(env: Bindings): Promise<void> {
  const found: Input<"hearOfSweep"> = { overdue: [], unreachable: [], deadLetters: 0 };

  async function visit(address: string): Promise<void> {
    try {
      const { overdueMs, deadLetters } = await reach(env, address).sweep();
      if (overdueMs > TOLERANCE_MS) found.overdue.push(address);
      found.deadLetters += deadLetters;
    } catch (error) {
      console.error(`The sweep could not reach ${address}.`, error);
      found.unreachable.push(address);
    }
  }

  await Promise.all((await listAddresses(env)).map(visit));
  await callerFor(env, signalbox)("hearOfSweep", found);
  await deleteExpired(openDatabase(env.DB), Date.now());
  await sendDailyBriefings(env);
}

export async function settleDeadLetters(env: Bindings, { action }: Input<"settleDeadLetters">): Promise<null> {
  await Promise.all((await listAddresses(env)).map((address) => reach(env, address).settleDeadLetters(action)));
  await callerFor(env, signalbox)("clearAlert", { board: null, key: "dead-letters" });
  return null;
}
