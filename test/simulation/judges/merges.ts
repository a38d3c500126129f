import type { Fate } from "../platform/fate.ts";
import type { Grant } from "./leases.ts";
import type { Call } from "./witness.ts";

/** What runners and people have said of each commit, held against what reaches the default branch. */
export class MergeRecord {
  readonly #fate: Fate;
  readonly #forge: string;
  readonly #checked = new Set<string>();
  readonly #approved = new Set<string>();
  readonly #excused = new Set<string>();
  readonly #merged = new Set<string>();

  constructor(fate: Fate, forge: string) {
    this.#fate = fate;
    this.#forge = forge;
  }

  /** Of a call that the board has accepted. */
  hear({ name, input }: Call, grant: Grant | undefined): void {
    if (name === "mergeChange" && input.reason) this.#excused.add(input.commit);
    if (name !== "completeRun" || !grant) return;

    const { brief } = grant;
    if (brief.kind === "agent" && brief.review && input.report?.verdict === "approve")
      this.#approved.add(brief.review.commit);
    const { checks, conflicts } = input.result?.evidence ?? {};
    if (brief.kind === "check" && conflicts?.length === 0 && checks.every(({ exitCode }) => exitCode === 0))
      this.#checked.add(brief.commit);
  }

  seeMerge(commit: string): void {
    const fate = this.#fate;
    const isExcused = this.#excused.has(commit);
    fate.require(isExcused || this.#approved.has(commit), "no merge without a verdict on that commit", commit);
    fate.require(isExcused || this.#checked.has(commit), "no merge without passing checks on that commit", commit);
    fate.require(!this.#merged.has(commit), "a commit is merged once", commit);
    this.#merged.add(commit);
    fate.count(this.#forge === "github" ? "merge on GitHub" : "merge by a runner");
    if (isExcused) fate.count("merge on a person's reason");
  }
}
