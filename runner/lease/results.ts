/**
 * A result is on disk before anything is done with it, and stays there until the board has answered. Moving the branch
 * is part of delivering it, so a restarted runner picks up at the same point.
 */
import { readdir, readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { leaseOperations } from "../../protocol/leases.ts";
import { asFailure, messageOf } from "../failure.ts";
import { dropCheckpoints, Move, moveBranch } from "../git/branch.ts";
import type { Clone } from "../git/clone.ts";
import { createSecrets } from "../secrets.ts";
import { remove, statePaths, writeDurably } from "../state.ts";
import { type Completion, describeFailure } from "./completion.ts";
import { type Connection, isFinal, untilAnswered } from "./connection.ts";
import { type Keeper, sleptThrough } from "./keeper.ts";

export interface SavedResult {
  completion: Completion;
  leaseSeconds: number;
  move?: Move;
}

const SavedResult = z.object({
  completion: leaseOperations.completeRun.input,
  leaseSeconds: z.int(),
  move: Move.optional(),
});

const pathOf = (clone: Clone, { completion }: SavedResult) =>
  join(statePaths(clone.stateDir).results, `${completion.id}.json`);

export const saveResult = (clone: Clone, result: SavedResult) =>
  writeDurably(pathOf(clone, result), JSON.stringify(result));

export async function loadResults({ log, slug }: Connection, clone: Clone): Promise<SavedResult[]> {
  const dir = statePaths(clone.stateDir).results;
  const results: SavedResult[] = [];
  for (const name of (await readdir(dir)).filter((each) => each.endsWith(".json"))) {
    const path = join(dir, name);
    try {
      results.push(SavedResult.parse(JSON.parse(await readFile(path, "utf8"))));
    } catch (error) {
      await rename(path, `${path}.unreadable`);
      log.error(`A saved result cannot be read, and was set aside as ${path}.unreadable: ${messageOf(error)}`);
    }
  }
  return results.filter(({ completion }) => completion.slug === slug);
}

/** Rejects, with the result still on disk, when the runner stops or loses its token first. */
export async function deliverResult(connection: Connection, clone: Clone, keeper: Keeper, saved: SavedResult) {
  const completion = saved.move ? await publish(connection, clone, keeper, saved, saved.move) : saved.completion;
  const { id, outcome, reason } = completion;
  try {
    await complete(connection, completion);
    connection.log.info(`Run ${id} ended: ${reason ?? outcome}.`);
  } catch (error) {
    if (!isFinal(error) || error.is("unauthenticated")) throw error;
    connection.log.warn(`Run ${id} ended, and the board did not take its result: ${error.message}`);
  }
  await remove(pathOf(clone, saved));

  if (saved.move && completion.change) {
    await dropCheckpoints(clone, saved.move).catch((error) => connection.log.warn(messageOf(error)));
  }
}

/** Moves the branch, but only under a lease that the board has just confirmed. */
async function publish(connection: Connection, clone: Clone, keeper: Keeper, saved: SavedResult, move: Move) {
  const secrets = createSecrets(clone.env);
  const instead = (error: unknown): Completion => {
    const failure = asFailure(error);
    const said = `${failure.message}\n\nThe agent had finished, and reported:\n\n${saved.completion.summary}`;
    return { ...saved.completion, ...describeFailure({ ...failure, message: said }, secrets) };
  };

  // The keeper gives up early, to have time to stop an agent. With no agent left, only the board's word counts.
  // It is told of the checkpoint too, or a crash after the push would leave a branch that it knows nothing of.
  const { slug, id, fence, checkpoint, heardCommentId } = saved.completion;
  const renewal = { slug, id, fence, checkpoint, heardCommentId };
  try {
    await untilAnswered(connection, (signal) => connection.client.renewRun(renewal, { signal }));
  } catch (error) {
    if (!isFinal(error) || error.is("unauthenticated")) throw error;
    if (!error.is("lease-lost")) return instead(error);
    return sleptThrough(keeper) ? instead(keeper.lost.reason) : saved.completion;
  }

  const completion = await moveBranch(clone, move).then(
    (): Completion => ({ ...saved.completion, checkpoint: undefined, change: move.change }),
    instead,
  );
  await saveResult(clone, { ...saved, completion, move: undefined });
  return completion;
}

async function complete(connection: Connection, completion: Completion): Promise<void> {
  const send = (fields: Completion) =>
    untilAnswered(connection, (signal) => connection.client.completeRun(fields, { signal }));
  try {
    await send(completion);
  } catch (error) {
    if (!isFinal(error) || !(error.is("invalid-input") || error.is("too-large"))) throw error;
    // A control plane of another release may draw its limits elsewhere. The outcome matters more than the detail.
    connection.log.warn(`Run ${completion.id} is reported without its details: ${error.message}`);
    const report = completion.report && { outcome: completion.report.outcome };
    await send({ ...completion, log: undefined, denials: undefined, report });
  }
}
