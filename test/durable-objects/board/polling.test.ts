import { runInDurableObject } from "cloudflare:test";
import { expect, test } from "vitest";
import { newReceiver, settle, wait } from "../../support/alerting.ts";
import { newBoard, refusalOf } from "../../support/workerd.ts";

const [BASE, FIRST, SECOND] = ["0", "a", "b"].map((digit) => digit.repeat(40));
const page =
  (text, status = 200) =>
  () =>
    new Response(text, { status });

/** Has the executor push a commit, which passes its checks. */
async function pushChecked(board, commit) {
  const change = { branch: "signalbox/1", commit, commits: 1, files: 1, additions: 1, deletions: 0 };
  await board.finish(await board.take(), "succeeded", { change });
  const checks = [{ command: "npm test", exitCode: 0, output: "" }];
  const evidence = { commit, base: BASE, forkPoint: BASE, checks, conflicts: [], protectedPaths: [], sandboxed: true };
  const result = { kind: "checked", evidence, diff: { text: "", omitted: [] } };
  await board.finish(await board.claim({ runner: "laptop", kinds: ["check"] }), "succeeded", { result });
  await settle(board);
}

async function newPreviewed(answer) {
  const site = Object.assign(newReceiver(), { answer });
  const board = await newBoard({ preview: `${site.url}/{branch}/{ticketId}?at={commit}` });
  await board.todo();
  await pushChecked(board, FIRST);
  return { site, board };
}

/** How many requests each of these waits brings. */
async function attemptsAfter(receiver, board, ...waitsSeconds) {
  const counts = [];
  for (const seconds of waitsSeconds) {
    const before = receiver.attempts;
    await wait(seconds, board);
    counts.push(receiver.attempts - before);
  }
  return counts;
}

test("a missing or stale preview means wait", async () => {
  const { site, board } = await newPreviewed(() => Promise.reject(new Error("No such host")));
  for (site.answer of [page(`Nothing at ${FIRST}`, 404), page(`Built from ${BASE}`)]) {
    await wait(10, board);
    expect(await board.take()).toBeNull();
  }
  const url = `${site.url}/signalbox-1/1?at=${FIRST}`;
  expect(await board.getChange({ id: 1 })).toMatchObject({
    review: null,
    repairs: 0,
    preview: { url, isReady: false },
  });

  site.answer = page(`Built from ${FIRST.slice(0, 7)}`);
  await wait(10, board);
  const review = await board.take();
  expect(review.brief.review).toMatchObject({ commit: FIRST, previewUrl: url });

  await board.finish(review, "succeeded", { report: { verdict: "request_changes", summary: "Too small" } });
  await pushChecked(board, SECOND);
  expect(await board.take()).toBeNull();
  await board.updatePolicy({ preview: null });
  expect((await board.take()).brief.review).toMatchObject({ commit: SECOND, previewUrl: null });
});

test("looking for a preview slows down, tells a person, ends after a day, and starts again with a recheck", async () => {
  const { site, board } = await newPreviewed(page("Old"));
  expect(await attemptsAfter(site, board, 1, 1, 1, 3, 1)).toEqual([1, 0, 1, 0, 1]);
  expect(await attemptsAfter(site, board, 86_400, 86_400)).toEqual([1, 0]);
  await wait(1800, board);
  expect(await board.problems()).toMatchObject([{ title: "#1 is still waiting for its preview" }]);

  site.answer = page(FIRST);
  await board.recheckChange({ id: 1 });
  await settle(board);
  expect((await board.getChange({ id: 1 })).preview.isReady).toBe(true);
});

test.for([
  ["https://{brunch}.shop.localhost", "only {branch}"],
  ["file:///{commit}", "a whole address"],
  ["deployments", "Connect it first"],
])("%s is refused as a preview", async ([preview, why]) => {
  const board = await newBoard();
  expect((await refusalOf(board.updatePolicy({ preview }))).detail).toContain(why);
  expect((await board.getPolicy()).preview).toBeNull();
});

async function newConnected(answer) {
  const [github, board] = [Object.assign(newReceiver(), { answer }), await newBoard()];
  const credential = { type: "token", token: "ghp_madeUp" };
  await board.connectGitHub({ repository: "acme/shop", apiUrl: github.url, credential });
  await settle(board);
  await board.todo();
  await pushChecked(board, FIRST);
  return { github, board };
}

const inSeconds = (seconds) => String(Date.now() / 1000 + seconds);

test.for([
  ["no rate limit", 1, 403, "Forbidden", () => ({})],
  ["the primary limit", 900, 403, "", () => ({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": inSeconds(900) })],
  ["a secondary limit", 120, 429, "", () => ({ "retry-after": "120" })],
  ["a secondary limit that names no time", 60, 403, "You have exceeded a secondary rate limit", () => ({})],
])("after %s, GitHub is left alone for %i s", async ([, seconds, status, message, headers]) => {
  const { github, board } = await newConnected(() => Response.json({ message }, { status, headers: headers() }));
  expect(await attemptsAfter(github, board, seconds - 0.5, 0.5)).toEqual([0, 1]);
  expect((await board.getChange({ id: 1 })).pull.error).toContain(seconds > 1 ? "rate limit" : "answered 403");
});

test("polling GitHub backs off, and a board with no open change sets no alarm", async () => {
  const { github, board } = await newConnected(page("Bad Gateway", 502));
  expect(await attemptsAfter(github, board, 1, 1, 1, 3, 1, 7, 1)).toEqual([1, 0, 1, 0, 1, 0, 1]);
  const alarm = () => runInDurableObject(board.object(), (_, { storage }) => storage.getAlarm());
  expect(await alarm()).not.toBeNull();

  await board.closeChange({ id: 1 });
  expect(await attemptsAfter(github, board, ...Array(7).fill(3600))).toEqual([1, 1, 1, 1, 1, 1, 0]);
  expect((await board.commentsOn({ id: 1 })).at(-1).body).toContain("could not be closed");
  expect(await alarm()).toBeNull();
});

test("a revert on GitHub waits for a person's halt", async () => {
  const { github, board } = await newConnected(() => Response.json([{ number: 1, state: "open", html_url: "" }]));
  await wait(1, board);
  await board.reportBase({ previous: null, head: SECOND, commits: [], merged: [{ ticketId: 1, commit: FIRST }] });
  await board.haltBoard();
  await board.revertChange({ id: 1 });
  expect(await attemptsAfter(github, board, 60)).toEqual([0]);
  await board.resumeBoard();
  expect(await attemptsAfter(github, board, 0)).toEqual([1]);
});
