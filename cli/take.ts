import type { Change } from "../protocol/changes.ts";
import { findBase } from "../runner/git/clone.ts";
import { contains, findCommit, git, gitEnvironment, listGit, type Place, runGit } from "../runner/git/git.ts";
import { findRepository, remoteName } from "../runner/git/repository.ts";
import { requireSameRepository } from "./boards.ts";
import type { Place as Whereabouts } from "./credentials.ts";
import { CommandFailure } from "./failure.ts";
import { say, show } from "./output.ts";
import type { Reference } from "./reference.ts";
import { findTargetOf } from "./target.ts";

/** Merges a ticket's change into the user's checkout. The runner sees it in the default branch, and tells the board. */
export async function take(reference: Reference, flags: Whereabouts): Promise<void> {
  const repository = await findRepository(process.cwd(), process.env);
  const { api, slug, id: ticketId } = await findTargetOf(reference, flags);
  requireSameRepository(await api.getBoard({ slug }), repository);
  const { title } = await api.getTicket({ slug, id: ticketId });
  const [change] = (await api.listChanges({ slug, ticketId })).items;
  if (!change) throw new CommandFailure(`Ticket #${ticketId} has no change yet.`);
  if (change.state !== "open") {
    throw new CommandFailure(
      `The change of ticket #${ticketId} is ${change.state}, and only an open one can be taken.`,
    );
  }

  // These are files that a person works with, so LFS gives their content.
  const checkout = { cwd: repository.root, env: { ...gitEnvironment(process.env), GIT_LFS_SKIP_SMUDGE: "0" } };
  const remote = (await remoteName(checkout)) ?? ".";
  const base = await findBase(checkout, repository, remote);
  await requireReady(checkout, base.branch);
  await git(checkout, ["fetch", "-q", "--no-tags", "--no-write-fetch-head", remote, change.head]);

  const wasThere = await contains(checkout, "HEAD", change.head);
  if (wasThere) say(`${base.branch} has ticket #${ticketId} already.`);
  else {
    await merge(checkout, change, `Merge ticket #${ticketId}: ${title}`);
    say(`Merged ${change.branch} (${change.head.slice(0, 7)}) into ${base.branch}.`);
    for (const { met, message, passedBy } of change.gate) {
      if (!met && passedBy === "reason") say(`Note: ${message}`);
    }
  }
  const push = repository.remote ? `Now push ${base.branch}. ` : "";
  say(`${push}The ticket moves to Done when a runner sees it, within a minute.`);
  show({ ticketId, branch: change.branch, head: change.head, into: base.branch, merged: !wasThere });
}

async function requireReady(checkout: Place, branch: string): Promise<void> {
  const current = await git(checkout, ["branch", "--show-current"]);
  if (current !== branch) {
    throw new CommandFailure(
      `Changes go into ${branch}, which is not checked out. Run \`git switch ${branch}\` first.`,
    );
  }
  const edited = await git(checkout, ["status", "--short", "--untracked-files=no"]);
  if (edited) {
    throw new CommandFailure(`The checkout has uncommitted changes. Commit or stash them first:\n${edited}`);
  }
  if (await findCommit(checkout, "MERGE_HEAD")) {
    throw new CommandFailure("The checkout is in the middle of a merge. Finish that first.");
  }
}

async function merge(checkout: Place, { head, branch }: Change, message: string): Promise<void> {
  const { failure } = await runGit(checkout, [
    "merge",
    "--no-ff",
    "--commit",
    "--no-squash",
    `--message=${message}`,
    head,
  ]);
  if (!failure) return;
  const conflicts = await listGit(checkout, ["diff", "--name-only", "-z", "--diff-filter=U"]);
  if (await findCommit(checkout, "MERGE_HEAD")) await git(checkout, ["merge", "--abort"]);
  if (conflicts.length === 0) throw failure;
  throw new CommandFailure(
    `${branch} conflicts with your checkout in ${conflicts.join(", ")}, so nothing was changed. Ask its agent to merge the default branch, or settle it yourself after \`git merge ${head.slice(0, 12)}\`.`,
  );
}
