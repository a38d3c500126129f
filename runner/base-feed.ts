/**
 * Tells the board when the default branch moves, for its `gitCommit` triggers and the tickets that wait for a merge.
 * Only the remote is polled. The board is asked at the start, after a move, and after an agent's run or a merge.
 */
import type { Reply } from "../protocol/operations.ts";
import { SECOND } from "../protocol/time.ts";
import { type Clone, fetchBase } from "./git/clone.ts";
import { atHand, commitsSince, isMerged } from "./git/history.ts";
import { type Connection, describeOutage, isFinal, pause, REQUEST_LIMIT_MS } from "./lease/connection.ts";
import { createSecrets } from "./secrets.ts";

export interface BaseFeed {
  /** For when the board may wait for a change that the default branch already has. */
  lookAgain(): void;
  /** Resolves once the runner is stopping and nothing of the feed is left running. */
  ended: Promise<void>;
}

export function feedBase(connection: Connection, runnersClone: Clone, intervalSeconds: number): BaseFeed {
  const { client, slug, log, stopping } = connection;
  const clone = { ...runnersClone, signal: stopping };
  const secrets = createSecrets(clone.checkout.env);
  const bounded = () => ({ signal: AbortSignal.any([stopping, AbortSignal.timeout(REQUEST_LIMIT_MS)]) });
  let bell = new AbortController();
  stopping.addEventListener("abort", () => bell.abort());
  /** The head about which there is nothing more to tell. */
  let settled: string | null = null;

  /** The changes that the last look found `head` to lack. Each takes several calls of git, and hundreds may be waiting. */
  let lacking = { head: "", commits: new Set<string>() };

  /** Whoever first told the board of a head tried every change. One that came later is left to the runners that have it. */
  async function findMerged(head: string, { head: previous, unmerged }: Reply<"getBase">) {
    const all = unmerged.map(({ commit }) => commit);
    const commits = previous === head ? await atHand(clone, all) : new Set(all);
    const untried = lacking.head === head ? commits.difference(lacking.commits) : commits;
    const merged = [];
    for (const change of unmerged) {
      if (untried.has(change.commit) && (await isMerged(clone, head, change.commit))) merged.push(change);
    }
    lacking = { head, commits: commits.difference(new Set(merged.map(({ commit }) => commit))) };
    return merged;
  }

  /** Gives the head that the board has afterwards, which is another runner's if that one was quicker. */
  async function tell(): Promise<string | null> {
    const known = await client.getBase({ slug }, bounded());
    const previous = known.head;
    // Fetched after the board was asked, or a head that another runner has overtaken would pass for a force-push.
    const { commit: head } = await fetchBase(clone);
    const merged = await findMerged(head, known);
    if (previous === head && merged.length === 0) return head;

    const commits = await commitsSince(clone, previous, head);
    await client.reportBase({ slug, previous, head, commits, merged }, bounded());
    return (await client.getBase({ slug }, bounded())).head;
  }

  async function look(): Promise<void> {
    const { commit } = await fetchBase(clone);
    if (commit === settled) return;
    try {
      settled = await tell();
    } catch (error) {
      // As from a release that has no such route. It is asked again when the branch next moves.
      if (isFinal(error)) settled = commit;
      throw error;
    }
  }

  async function follow(): Promise<void> {
    let failing = false;
    while (!stopping.aborted) {
      if (bell.signal.aborted) [bell, settled] = [new AbortController(), null];
      try {
        await look();
        failing = false;
      } catch (error) {
        const why = secrets.mask(describeOutage(error));
        if (!failing && !stopping.aborted) log.warn(`The board cannot be told of new commits and merges: ${why}`);
        failing = true;
      }
      await pause(intervalSeconds * SECOND, bell.signal);
    }
  }

  return { lookAgain: () => bell.abort(), ended: follow() };
}
