/** One commit comes out of a run. This chooses it, and says what the agent left elsewhere. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { bullets, code, paragraphs } from "../prompt/markup.ts";
import { type Clone, findLastBase } from "./clone.ts";
import { contains } from "./git.ts";

const strayings = {
  rebase: "The agent left a rebase unfinished, so the branch is as it was before that.",
  edits: "The agent made uncommitted edits after it left the ticket's branch.",
  commits: "The agent went on to work on another branch, which lacks commits that it had made on the ticket's.",
};

export interface LeftOut {
  strayed: keyof typeof strayings | null;
  submodules: string[];
  stash: boolean;
}

interface Ending {
  start: string;
  /** Of the ticket's branch in the worktree. */
  tip: string;
  head: string;
  /** `head` with the uncommitted files. */
  saved: string;
}

/** The work is what the agent has checked out, unless that would take the ticket's branch back or half apply it. */
export async function chooseWork(clone: Clone, gitDir: string, { start, tip, head, saved }: Ending) {
  if (await contains(clone, head, tip)) return { commit: saved, strayed: null };
  if (["rebase-merge", "rebase-apply"].some((name) => existsSync(join(gitDir, name)))) {
    return { commit: tip, strayed: "rebase" as const };
  }
  const base = await findLastBase(clone);
  const isBehind = (await contains(clone, tip, head)) || (base !== null && (await contains(clone, base.commit, head)));
  if (isBehind) return { commit: tip, strayed: saved === head ? null : ("edits" as const) };
  return { commit: saved, strayed: tip === start ? null : ("commits" as const) };
}

/** Empty when nothing was left out. */
export function describeLeftOut({ strayed, submodules, stash }: LeftOut): string {
  const items = bullets(
    strayed && strayings[strayed],
    stash && "The agent left changes in a stash.",
    submodules.length > 0 &&
      `Files changed inside ${submodules.length > 1 ? "the submodules" : "the submodule"} ${code(submodules)}. A branch holds only a link to a submodule's commit, and a commit that the agent made there is gone.`,
  );
  const where =
    "The files are in the snapshot from after this run: see `signalbox snapshots list` on the runner's machine.";
  return items && paragraphs("Some work was not pushed:", items, where);
}
