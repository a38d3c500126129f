import { allBoards } from "../directory/boards.ts";
import { openDatabase } from "../directory/context.ts";
import { deleteExpired } from "../directory/expiry.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { reachBoard, reachWorkspace } from "../durable-objects/runtime/dispatch.ts";
import { MINUTE } from "../protocol/time.ts";

/** An alarm may be a minute late in the platform's normal working. */
const TOLERANCE_MS = 2 * MINUTE;

/** Has every object do what its alarm should have done. One that fails keeps no other from its turn. */
export async function sweep(env: Bindings): Promise<void> {
  const db = openDatabase(env.DB);
  const objects = new Map([["workspace", reachWorkspace(env)]]);
  for (const { slug } of await allBoards(db)) objects.set(`board ${slug}`, reachBoard(env, slug));

  const results = await Promise.allSettled(
    [...objects].map(async ([name, object]) => {
      const { overdueMs } = await object.sweep();
      if (overdueMs > TOLERANCE_MS) console.warn(`The alarm of the ${name} was ${overdueMs} ms overdue.`);
    }),
  );
  await deleteExpired(db, Date.now());

  const failures = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
  if (failures.length > 0) throw new AggregateError(failures, "The sweep could not reach every object.");
}
