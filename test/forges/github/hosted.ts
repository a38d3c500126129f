/** The stand-in's repository: a real bare one, with pull requests whose merges and reverts are git's own. */
import { mkdtemp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { git } from "../../support/repository.ts";

export interface HostedPull {
  number: number;
  title: string;
  body?: string;
  branch: string;
  target: string;
  state: "open" | "closed";
  /** It follows the branch while it is open. */
  head: string;
  mergeCommit: string | null;
}

export function hostPulls(tipOf: (branch: string) => Promise<string>) {
  const pulls: HostedPull[] = [];

  async function open(branch: string, title: string, target = "main"): Promise<HostedPull> {
    const head = await tipOf(branch);
    const pull: HostedPull = {
      number: pulls.length + 1,
      title,
      branch,
      target,
      head,
      state: "open",
      mergeCommit: null,
    };
    pulls.push(pull);
    return pull;
  }

  return { pulls, open };
}

export function hostRepository(bare: string) {
  const tipOf = (branch: string) => git(bare, "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`);
  const { pulls, open } = hostPulls(tipOf);
  const mergedTree = ({ target, head }: HostedPull) =>
    git(bare, "merge-tree", "--write-tree", target, head).catch((error) => {
      if (error.exitCode === 1) return null;
      throw error;
    });

  return {
    pulls,
    tipOf,
    open,
    isMergeable: async (pull: HostedPull) => (await mergedTree(pull)) !== null,

    async catchUp(): Promise<void> {
      for (const pull of pulls) if (pull.state === "open") pull.head = await tipOf(pull.branch);
    },

    /** Null on a conflict. */
    async merge(pull: HostedPull, message: string, method = "merge"): Promise<string | null> {
      const [base, tree] = [await tipOf(pull.target), await mergedTree(pull)];
      if (!tree) return null;
      const parents = method === "merge" ? ["-p", base, "-p", pull.head] : ["-p", base];
      const mergeCommit = await git(bare, "commit-tree", tree, ...parents, "-m", message);
      await git(bare, "update-ref", `refs/heads/${pull.target}`, mergeCommit, base);
      Object.assign(pull, { state: "closed", mergeCommit });
      return mergeCommit;
    },

    /** Null on a conflict. */
    async openRevert({ number, branch, mergeCommit }: HostedPull, title: string): Promise<HostedPull | null> {
      const clone = await mkdtemp(join(dirname(bare), "revert-"));
      await git(clone, "clone", bare, ".");
      const reverted = await git(clone, "revert", "--mainline=1", "--no-edit", String(mergeCommit)).catch(() => null);
      if (reverted === null) return null;
      await git(clone, "push", "--force", "origin", `HEAD:refs/heads/revert-${number}-${branch}`);
      return open(`revert-${number}-${branch}`, title);
    },
  };
}
