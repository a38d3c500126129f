import type { Input } from "../../protocol/operations.ts";
import { MINUTE } from "../../protocol/time.ts";
import type { Bindings } from "./bindings.ts";
import { reach } from "./dispatch.ts";

/** An alarm may be a minute late in the platform's normal working. */
const TOLERANCE_MS = 2 * MINUTE;

/** Has each of these objects do what its alarm should have done. */
export async function sweepObjects(env: Bindings, addresses: string[]): Promise<Input<"hearOfSweep">> {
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

  await Promise.all(addresses.map(visit));
  return found;
}
