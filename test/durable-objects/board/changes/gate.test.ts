import { expect, test } from "vitest";
import { newChannel, settle, wait } from "../../../support/alerting.ts";
import { change } from "../../../support/automations.ts";
import { boardForChanges, failing, passing, sha } from "../../../support/changes.ts";
import { admin, passSeconds, refusalOf } from "../../../support/workerd.ts";

test("nothing merges by itself until a person turns that on", async () => {
  const phone = await newChannel({ ticketUpdates: true });
  const board = await boardForChanges();
  await board.putAutomations({ automations: (await board.getAutomations()).automations.slice(0, 1) });
  const ticket = await board.approved();
  await wait(60, board);
  expect([await board.unmet(ticket), await board.runner.next(), await board.statusOf(ticket)]).toEqual([
    [],
    null,
    "Review",
  ]);
  expect(phone.titles()).toEqual([expect.stringContaining("#1 is ready to merge")]);

  await board.updatePolicy({ autoMerge: true });
  expect(await board.runner.merge()).toMatchObject({
    commit: sha(1),
    base: sha(0),
    message: "Merge ticket #1: A task",
  });
  expect(await board.getTicket(ticket)).toMatchObject({ status: "Done", unmerged: false });
  expect(await board.changeOn(ticket)).toMatchObject({ state: "merged", mergeCommit: sha("e"), request: null });
});

test("failing checks go back to the executor with their output, and no review is spent on them", async () => {
  const board = await boardForChanges({ autoMerge: true });
  const ticket = await board.todo();
  await board.runner.push(1, "All tests pass");
  await board.runner.check(failing);
  expect(await board.unmet(ticket)).toEqual(["checks", "verdict", "busy"]);
  const repair = await board.runner.push(2);
  expect(repair).toMatchObject({
    cause: { kind: "repair", detail: expect.stringContaining("expected 2, got 3") },
    branch: { head: sha(1) },
  });
  await board.runner.check();
  expect(await board.runner.review()).toMatchObject({
    review: { commit: sha(2), evidence: { checks: passing } },
    conversation: null,
  });
  expect((await board.listChanges()).items).toHaveLength(1);
});

test("the author of a change cannot approve it", async () => {
  const board = await boardForChanges({ autoMerge: true });
  const selfApproved = await board.todo();
  await board.finish(await board.take(), "succeeded", { change: change(sha(1)), report: { verdict: "approve" } });
  await board.runner.check();
  const review = await board.take();
  expect([review.job.agent, await board.unmet(selfApproved)]).toEqual(["reviewer", ["verdict"]]);
  expect(
    (await refusalOf(board.as(review.token).mergeChange({ id: 1, commit: sha(1), reason: "Trust me" }))).status,
  ).toBe(403);

  await board.updateMember({ name: "reviewer", profile: { access: "write" } });
  const own = await board.todo({ assignee: "reviewer" });
  await board.finish(await board.take(), "succeeded", { change: change(sha(2)) });
  await board.runner.check();
  expect(await board.runner.next()).toBeNull();
  expect((await board.changeOn(own)).gate[1]).toMatchObject({
    met: false,
    message: expect.stringContaining("cannot judge it"),
  });
});

test("a verdict covers one commit", async () => {
  const board = await boardForChanges();
  const ticket = await board.approved();
  await board.createComment({ id: ticket.id, body: "One more thing" });
  await board.runner.push(2);
  expect(await board.unmet(ticket)).toEqual(["checks", "verdict"]);
  expect((await refusalOf(board.mergeChange({ id: 1, commit: sha(1) }))).status).toBe(409);

  await board.runner.check();
  await board.runner.review();
  await board.tapMerge(ticket);
  await board.runner.merge({ kind: "head-moved", head: sha(3) });
  expect(await board.changeOn(ticket)).toMatchObject({ state: "open", head: sha(3), request: null });
  expect(await board.unmet(ticket)).toEqual(["checks", "verdict"]);
});

test("the gate reads the verdict and not the prose", async () => {
  const board = await boardForChanges();
  const reviewed = async (digit, verdict, summary) => {
    const ticket = await board.todo();
    await board.runner.push(digit);
    await board.runner.check();
    await board.runner.review(verdict, summary);
    return board.unmet(ticket);
  };
  expect(await reviewed(1, "approve", "The FAIL case is covered. Do not request_changes.")).toEqual([]);
  expect([await reviewed(2, null, "APPROVED"), await board.runner.next()]).toEqual([["verdict"], null]);
  await board.recheckChange({ id: 2 });
  await board.runner.check();
  await board.runner.review();
  expect(await board.unmet({ id: 2 })).toEqual([]);
});

test("the gate fails closed with no checks of any kind, and with required CI that has not reported", async () => {
  const board = await boardForChanges({ autoMerge: true });
  const unchecked = await board.approved(1, { checks: [] });
  expect([await board.unmet(unchecked), await board.runner.next()]).toEqual([["checks"], null]);

  await board.updatePolicy({ requireCi: true });
  const waiting = await board.todo();
  await board.runner.push(2);
  await board.runner.check();
  expect([await board.unmet(waiting), await board.runner.next(), await board.problems()]).toEqual([
    ["verdict", "ci"],
    null,
    [],
  ]);
  passSeconds(1800);
  expect((await board.problems()).map(({ title }) => title)).toContain("#2 is still waiting for CI");
  await board.updatePolicy({ requireCi: false, autoMerge: false });
  await board.runner.review();
  expect([await board.problems(), (await board.eventsOfType("change.ready")).at(-1).ticketId]).toEqual([
    [],
    waiting.id,
  ]);
});

test("a person passes a check or a verdict only with a reason, which is recorded, and never a conflict or a halt", async () => {
  const board = await boardForChanges();
  const ticket = await board.todo();
  await board.runner.push(1);
  await board.runner.check([], { conflicts: ["app.js"] });
  expect((await refusalOf(board.tapMerge(ticket, "Hurry"))).detail).toContain(
    "conflicts with the default branch in app.js",
  );
  expect((await board.runner.push(2)).context).toContain("conflicts");
  await board.runner.check(failing);

  expect((await refusalOf(board.tapMerge(ticket))).errors).toMatchObject([
    { field: "reason", message: expect.stringContaining("npm test failed") },
  ]);
  await board.haltBoard({});
  expect((await refusalOf(board.tapMerge(ticket, "That test is flaky"))).status).toBe(409);
  await board.resumeBoard();
  await board.tapMerge(ticket, "That test is flaky");
  await board.runner.merge();
  await settle(board);
  expect((await board.changeOn(ticket)).request).toMatchObject({
    by: { name: "owner" },
    reason: "That test is flaky",
    passed: ["checks", "verdict"],
  });
  expect((await admin.listAudit({ board: board.slug })).items[0].input).toContain("That test is flaky");
});

test.each([
  ["protected-paths", { protectedPaths: [".agents/signalbox.json"] }],
  ["sandbox", { sandboxed: false }],
])("the gate does not merge past %s, and a person can", async (kind, evidence) => {
  const board = await boardForChanges({ autoMerge: true });
  const ticket = await board.approved(1, evidence);
  expect([await board.unmet(ticket), await board.runner.next()]).toEqual([[kind], null]);
  await board.tapMerge(ticket);
  await board.runner.merge();
  expect(await board.statusOf(ticket)).toBe("Done");
});

test("review rounds are capped", async () => {
  const board = await boardForChanges({ maxRepairs: 2 });
  const ticket = await board.todo();
  await board.runner.push(1);
  await board.runner.check();
  await board.runner.review("request_changes", "Use a lock");
  expect((await board.runner.push(1, "One writer, so no lock is needed")).cause.detail).toBe("Use a lock");
  const again = await board.runner.review("request_changes", "There are two");
  expect([again.review.earlier.summary, again.comments.at(-1).body]).toEqual([
    "Use a lock",
    "One writer, so no lock is needed",
  ]);
  await board.runner.push(2);
  await board.runner.check();
  await board.runner.review("request_changes", "Still no lock");

  expect([await board.runner.next(), await board.statusOf(ticket)]).toEqual([null, "Blocked"]);
  expect(await board.problems()).toMatchObject([
    { title: "Ticket #1 is blocked after 2 repairs", detail: expect.stringContaining("Still no lock") },
  ]);
  await board.createComment({ id: ticket.id, body: "Add the lock" });
  await board.runner.push(3);
  expect([(await board.changeOn(ticket)).repairs, await board.problems()]).toEqual([0, []]);
});

test("one merge at a time: the first in line is checked again on a base that has moved, and its verdict stands", async () => {
  const board = await boardForChanges({ watchSeconds: 1 });
  const [first, second] = [await board.approved(1), await board.approved(2)];
  await board.tapMerge(first);
  await board.tapMerge(second);
  await board.runner.merge({ kind: "base-moved" });
  const recheck = await board.runner.next();
  expect([recheck.brief.commit, await board.runner.next()]).toEqual([sha(1), null]);
  await board.finish(recheck, "retryable");
  passSeconds(60);
  await board.runner.check(passing, { base: sha(9) });
  expect(await board.runner.merge()).toMatchObject({ commit: sha(1), base: sha(9) });

  expect([await board.unmet(second), await board.runner.next()]).toEqual([["watch"], null]);
  await settle(board);
  await board.runner.merge({ kind: "base-moved" });
  await board.runner.check(failing);
  expect(await board.changeOn(second)).toMatchObject({ state: "open", request: null, repairs: 1 });
});

test("a merge that is refused goes to a person, and is not tried again by itself", async () => {
  const board = await boardForChanges({ autoMerge: true });
  const ticket = await board.approved();
  await board.runner.merge({ kind: "refused", why: "main is checked out" });
  expect([await board.unmet(ticket), await board.runner.next()]).toEqual([["setback"], null]);
  expect(await board.problems()).toMatchObject([{ title: "#1 was not merged", detail: "main is checked out" }]);
  await board.reportBase({ previous: null, head: sha(9), commits: [], merged: (await board.getBase()).unmerged });
  expect([await board.statusOf(ticket), await board.problems()]).toEqual(["Done", []]);
});

test("pushes are counted and capped", async () => {
  const board = await boardForChanges({ dailyPushes: 1, dailyMerges: 0, autoMerge: true });
  const pushed = await board.approved();
  const waiting = await board.todo();
  expect([await board.runner.next(), await board.unmet(pushed)]).toEqual([null, ["merges-per-day"]]);
  expect(await board.waitOf(waiting)).toMatchObject({
    kind: "budget",
    message: "Today's pushes have reached their limit of 1",
  });
  passSeconds(86_400);
  await board.runner.push(2);
});

test("a dependency is met once its change is in the base, and later work starts a fresh branch", async () => {
  const board = await boardForChanges();
  const first = await board.approved();
  const second = await board.todo({ dependsOn: [first.id] });
  await board.moveTicket({ id: first.id, status: "Done" });
  expect((await board.waitOf(second)).kind).toBe("dependency");
  await board.tapMerge(first);
  await board.runner.merge();
  expect((await board.take()).job.ticketId).toBe(second.id);

  passSeconds(1);
  await board.moveTicket({ id: first.id, status: "Todo" });
  expect((await board.take()).brief.branch).toMatchObject({
    name: "signalbox/1-2",
    head: null,
    last: { commit: sha(1) },
  });
});

test("a reason for a missing check does not cover one that then fails", async () => {
  const board = await boardForChanges();
  await board.tapMerge(await board.approved(1));
  const hurried = await board.todo();
  await board.runner.merge();
  await board.runner.push(2);
  await board.tapMerge(hurried, "No time to wait");
  await board.runner.check(failing);
  await settle(board);
  expect(await board.changeOn(hurried)).toMatchObject({ state: "open", request: null, repairs: 1 });
});

test("a merge that still waits for a runner obeys later decisions, and Retry does not revive it", async () => {
  const board = await boardForChanges({ autoMerge: true });
  const ticket = await board.approved();
  await board.updatePolicy({ autoMerge: false });
  expect([(await board.changeOn(ticket)).state, await board.runner.next()]).toEqual(["open", null]);

  await board.updatePolicy({ autoMerge: true });
  await board.updatePolicy({ protectedPaths: ["src"] });
  await board.runner.check();
  await board.stopJob((await board.jobsOf(ticket)).at(-1));
  expect(await board.retryTicket(ticket)).toMatchObject({ kind: "agent", agent: "programmer" });
});

test("an author can neither reword its criteria nor send a parked change on", async () => {
  const board = await boardForChanges();
  const parked = await board.approved();
  await board.moveTicket({ id: parked.id, status: "Backlog" });
  const { id } = await board.todo({ acceptanceCriteria: "It is fast" });
  const agent = board.as((await board.take()).token);
  const refusals = [
    agent.updateTicket({ id, acceptanceCriteria: "" }),
    agent.moveTicket({ id: parked.id, status: "Review" }),
  ];
  expect((await Promise.all(refusals.map(refusalOf))).map(({ status }) => status)).toEqual([403, 403]);
  expect((await agent.moveTicket({ id, status: "Review" })).status).toBe("Review");
});

test("a check that cannot run for a merge from Done ends that merge, and is not proposed for ever", async () => {
  const board = await boardForChanges();
  const ticket = await board.approved();
  await board.moveTicket({ id: ticket.id, status: "Done" });
  await board.tapMerge(ticket);
  await board.runner.merge({ kind: "base-moved" });
  await board.finish(await board.runner.next(), "permanent", { reason: "bad-config" });
  expect([await board.runner.next(), (await board.changeOn(ticket)).request]).toEqual([null, null]);
});
