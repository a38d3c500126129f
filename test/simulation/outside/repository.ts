import { MINUTE } from "../../../protocol/time.ts";
import type { Fate } from "../platform/fate.ts";

/** A board's remote, and the site that is deployed from it. A commit is only a name. */
export class Repository {
  base: string;
  readonly tips = new Map<string, string>();
  /** From a change's commit to the commit that merged it, or reverted it. */
  readonly merges = new Map<string, string>();
  readonly reverts = new Map<string, string>();
  readonly #fate: Fate;
  readonly #onMerge: (commit: string) => void;
  #breakage: { commit: string; mendedAt: number } | undefined;

  constructor(fate: Fate, onMerge: (commit: string) => void) {
    this.#fate = fate;
    this.#onMerge = onMerge;
    this.base = this.newCommit();
  }

  get isSiteUp(): boolean {
    const breakage = this.#breakage;
    return !breakage || this.reverts.has(breakage.commit) || this.#fate.clock.now > breakage.mendedAt;
  }

  newCommit(): string {
    return this.#fate.dice.hex(40);
  }

  moveBase(): string {
    this.base = this.newCommit();
    return this.base;
  }

  merge(commit: string): string {
    const fate = this.#fate;
    this.#onMerge(commit);
    this.merges.set(commit, this.moveBase());
    if (fate.strikes("merge that breaks the site", 0.2))
      this.#breakage = { commit, mendedAt: fate.clock.now + 8 * MINUTE };
    return this.base;
  }

  revert(commit: string): string {
    this.#fate.require(
      this.merges.has(commit) && !this.reverts.has(commit),
      "a merge is reverted at most once",
      commit,
    );
    this.reverts.set(commit, this.moveBase());
    return this.base;
  }
}
