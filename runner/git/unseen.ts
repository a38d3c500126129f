import { count } from "../text.ts";
import type { Base, Clone } from "./clone.ts";
import { findCommit, git, listGit } from "./git.ts";

const NAMED_FILES = 5;

/** Sentences on what the user has in their checkout that agents will not get, because it is not on the base yet. */
export async function findUnseen(clone: Clone, base: Base): Promise<string[]> {
  // The checkout may not have fetched the base. It borrows the clone's objects for these questions, and stays as it is.
  const borrowed = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(`${clone.cwd}/objects`) };
  const at = { ...clone.checkout, env: { ...clone.checkout.env, ...borrowed } };
  const remedy = clone.repository.remote ? `Commit them to ${base.branch} and push.` : `Commit them to ${base.branch}.`;
  const sentences: string[] = [];

  const changed = await listGit(at, ["status", "--porcelain", "-z", "--no-renames", "-uall", "--", ".agents"]);
  const committed = await listGit(at, [
    "log",
    "-z",
    "--format=",
    "--name-only",
    `${base.commit}..HEAD`,
    "--",
    ".agents",
  ]);
  const edits = [...new Set([...changed.map((line) => line.slice(3)), ...committed])];
  if (edits.length > 0) {
    const more = edits.length > NAMED_FILES ? ` and ${edits.length - NAMED_FILES} more` : "";
    sentences.push(`Agents cannot see your edits to ${edits.slice(0, NAMED_FILES).join(", ")}${more} yet. ${remedy}`);
  }

  const local = await findCommit(at, `refs/heads/${base.branch}`);
  const ahead =
    local && local !== base.commit ? Number(await git(at, ["rev-list", "--count", `${base.commit}..${local}`])) : 0;
  if (ahead > 0) sentences.push(`Agents cannot see ${count(ahead, "commit")} on your ${base.branch} until you push.`);
  return sentences;
}
