/** What people say in reviews. Anyone can review a public repository, so only those who could push anyway are heard. */

import { limits } from "../../../../../protocol/limits.ts";
import { hasBotMarker } from "../../../../../protocol/steering.ts";
import { shorten } from "../../../../../protocol/words.ts";
import { type GitHub, statusOf } from "./client.ts";

/** Each costs a request. The others' turn comes at the next visit. */
const AUTHORS_PER_VISIT = 10;

export interface Remarks {
  /** Of all that were considered, strangers' included. */
  keys: string[];
  texts: string[];
}

interface Remark {
  key: string;
  login: string;
  text: string;
}

function remark(key: string, user: { login: string; type: string } | null, about: string, body: string): Remark | null {
  if (user?.type !== "User" || hasBotMarker(body)) return null;
  return { key, login: user.login, text: shorten(`${user.login} ${about}:\n${body}`, limits.checkOutputChars) };
}

export async function readRemarks(github: GitHub, pull_number: number, heard: string[]): Promise<Remarks> {
  const reviews = await github.readAll(
    "reviews",
    (params) => github.rest.pulls.listReviews({ ...params, pull_number }),
    (page) =>
      page.map(({ id, user, state, body }) => {
        // GitHub lets a token's owner, as the author of the pull request, do no more than comment.
        const about =
          state === "CHANGES_REQUESTED" ? "asked for changes" : state === "COMMENTED" && body.trim() && "commented";
        return { id: String(id), state, said: about ? remark(`review ${id}`, user, about, body) : null };
      }),
  );
  const comments = await github.readAll(
    "review comments",
    (params) => github.rest.pulls.listReviewComments({ ...params, pull_number }),
    (page) =>
      page.map(({ id, pull_request_review_id, user, path, line, body }) => ({
        reviewId: String(pull_request_review_id),
        said: remark(`comment ${id}`, user, `on ${path}${line ? `:${line}` : ""}`, body),
      })),
  );

  // A review is heard whole, so not while it is a draft, nor if it came between the two readings.
  const submitted = new Set(reviews.filter(({ state }) => state !== "PENDING").map(({ id }) => id));
  const fresh = [...reviews, ...comments.filter(({ reviewId }) => submitted.has(reviewId))].flatMap(({ said }) =>
    said && !heard.includes(said.key) ? said : [],
  );
  const authors = [...new Set(fresh.map(({ login }) => login))].slice(0, AUTHORS_PER_VISIT);
  const writers: string[] = [];
  for (const login of authors) if (await mayWrite(github, login)) writers.push(login);
  return {
    keys: fresh.filter(({ login }) => authors.includes(login)).map(({ key }) => key),
    texts: fresh.filter(({ login }) => writers.includes(login)).map(({ text }) => text),
  };
}

/** Triage rights come as "read", and a maintainer's as "write". */
export async function mayWrite(github: GitHub, username: string): Promise<boolean> {
  try {
    const { data } = await github.rest.repos.getCollaboratorPermissionLevel({ ...github.repo, username });
    return data.permission === "admin" || data.permission === "write";
  } catch (error) {
    if (statusOf(error) === 404) return false;
    throw error;
  }
}
