/** Who is listened to, and who wrote a text as it now stands. */
import type { GitHub } from "../changes/forges/github/client.ts";
import { mayWrite } from "../changes/forges/github/remarks.ts";

export type User = { login: string; type: string } | null;
export type IsAllowed = (user: User) => Promise<boolean>;

export const briefUser = (user: User): User => user && { login: user.login, type: user.type };

/** Asks GitHub once in a trip about each person, so access that is taken away counts from the next. */
export function doorFor(github: GitHub, allowed: string[]): IsAllowed {
  const answers = new Map<string, boolean>();
  return async (user) => {
    if (user?.type !== "User" || (allowed.length > 0 && !allowed.includes(user.login.toLowerCase()))) return false;
    const answer = answers.get(user.login) ?? (await mayWrite(github, user.login));
    answers.set(user.login, answer);
    return answer;
  };
}

const WRITING = `query ($id: ID!) {
  node(id: $id) { ... on Comment { body lastEditedAt editor { login type: __typename } } }
}`;

/** The body of an issue or a comment together with its last edit, of which the REST API says nothing. */
export async function readWriting(github: GitHub, nodeId: string) {
  type Reply = { node: { body: string; lastEditedAt: string | null; editor: User } };
  const { body, lastEditedAt, editor } = (await github.octokit.graphql<Reply>(WRITING, { id: nodeId })).node;
  return { body, edit: lastEditedAt === null ? null : { at: Date.parse(lastEditedAt), by: editor } };
}
