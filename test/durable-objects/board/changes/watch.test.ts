import { expect, test } from "vitest";
import { newChannel, newReceiver, settle, wait } from "../../../support/alerting.ts";
import { boardForChanges, sha } from "../../../support/changes.ts";
import { refusalOf } from "../../../support/workerd.ts";

const serving =
  (digit, text = "Shop Cart") =>
  () =>
    new Response(`${text} <!-- ${sha(digit)} -->`);
const broken = () => new Response("Oops", { status: 500 });

/** Merges a ticket under a canary, whose site answers with `before` until the test says otherwise. */
async function deploy({ before = serving(0), canary = {}, policy = {} } = {}) {
  const [phone, site] = [await newChannel(), newReceiver()];
  const board = await boardForChanges({ autoMerge: true, autoRevert: true, watchSeconds: 200, ...policy });
  site.answer = before;
  const checks = { markers: ["Shop", "Cart"], showsRevision: true, failuresToDown: 2, successesToUp: 1 };
  await board.createMonitor({ kind: "canary", name: "Shop", url: site.url, ...checks, ...canary });
  for (const seconds of [0, 30]) await wait(seconds, board);
  const ticket = await board.approved();
  await board.runner.merge();
  await settle(board);

  /** The watch's outcome after the site has answered like this for a while. */
  async function after(seconds, answer = site.answer) {
    site.answer = answer;
    for (let left = seconds; left > 0; left -= 10) await wait(10, board);
    return (await board.getChange({ id: 1 })).watch.outcome;
  }
  return { board, ticket, phone, after, halts: async () => (await board.getBoard()).halts.map(({ source }) => source) };
}

test("a deploy that shows its revision and stays up is healthy, and sends nothing", async () => {
  const { after, phone, halts } = await deploy();
  expect([await after(30), await after(20, serving("e")), await after(50)]).toEqual([null, null, "healthy"]);
  expect([phone.heard, await halts()]).toEqual([[], []]);
});

test("a bad deploy is reverted once", async () => {
  const { board, ticket, after, phone, halts } = await deploy();
  const bystander = await board.createTicket({ title: "Other", assignee: "programmer" });
  expect(await after(20, serving("e", "Shop"))).toBe("regression");
  await board.moveTicket({ id: bystander.id, status: "Todo" });
  expect(await board.take()).toBeNull();
  expect(await board.runner.revert()).toMatchObject({ commit: sha(1), forkPoint: sha(0), mergeCommit: sha("e") });
  expect(await after(20, serving("f"))).toBe("cleared");

  expect([await halts(), phone.titles()]).toEqual([
    ["regression"],
    [expect.stringContaining("Merging #1 broke a canary")],
  ]);
  expect((await board.said(ticket)).at(-1)).toContain('The body lacks "Cart"');
  expect(await board.runner.push(2)).toMatchObject({
    ticket: { id: ticket.id },
    cause: { kind: "repair" },
    branch: { name: "signalbox/1-2" },
  });
  await board.runner.check();
  await board.runner.review();
  await board.runner.merge({ kind: "merged", commit: sha("d") });
  expect([await board.statusOf(ticket), await halts(), (await board.waitOf(bystander)).kind]).toEqual([
    "Done",
    ["regression"],
    "halt",
  ]);
});

test("a deploy too broken to show its revision is still caught", async () => {
  const { board, after, phone } = await deploy({ policy: { autoRevert: false } });
  expect(await after(20, broken)).toBe("regression");
  expect([(await board.getChange({ id: 1 })).state, phone.heard.length]).toEqual(["merged", 1]);

  await board.haltBoard({});
  await board.revertChange({ id: 1 });
  expect(await board.runner.next()).toBeNull();
  await board.resumeBoard();
  await board.updatePolicy({ dailyBudgetUsd: 0, dailyMerges: 0 });
  await board.runner.revert();
});

test("a change that was next in line when the day's last merge was made is merged the next day", async () => {
  const board = await boardForChanges({ dailyMerges: 1 });
  const tickets = [await board.approved(1), await board.approved(2)];
  await board.updatePolicy({ autoMerge: true });
  await board.runner.merge();
  await settle(board);
  expect(await board.unmet(tickets[1])).toEqual(["merges-per-day"]);
  await wait(86_400, board);
  expect(await board.runner.merge()).toMatchObject({ commit: sha(2) });
});

test("a revert is never reverted", async () => {
  const { board, after, phone, halts } = await deploy();
  await after(20, broken);
  await board.runner.revert();
  expect(await after(210)).toBe("persists");
  expect(phone.titles().at(-1)).toContain("Reverting #1 did not help");
  expect([await board.claim({ runner: "laptop", kinds: ["merge"] }), await halts()]).toEqual([null, ["regression"]]);
  expect((await refusalOf(board.revertChange({ id: 1 }))).detail).toContain("is reverted");
});

test("a revert that cannot be made pages a person", async () => {
  const { board, after } = await deploy();
  await after(20, broken);
  await board.runner.revert({ kind: "refused", why: "It conflicts in app.js" });
  expect(await board.problems()).toContainEqual(
    expect.objectContaining({ severity: "critical", title: "#1 could not be reverted" }),
  );
});

test("all markers failing on a 200 halts instead of reverting", async () => {
  const { board, ticket, after, phone, halts } = await deploy();
  expect(await after(20, serving("e", "Redesigned"))).toBe("suspect-markers");
  expect([await halts(), await board.runner.next(), await board.statusOf(ticket)]).toEqual([
    ["regression"],
    null,
    "Done",
  ]);
  expect(phone.titles()).toEqual([expect.stringContaining("lost all its markers")]);
});

test("a site that was down before the merge is not blamed on it", async () => {
  const { after, halts } = await deploy({ before: broken, canary: { severity: "critical" } });
  expect([await after(30), await halts()]).toEqual(["unwatched", []]);
});

test("a revision that never arrives is unknown and told, and the watch's deadline frees the next merge", async () => {
  const { board, after, phone } = await deploy();
  const next = await board.approved(2);
  expect([await after(190), await board.unmet(next)]).toEqual([null, ["watch"]]);
  expect(await after(20)).toBe("unknown");
  expect(await board.problems()).toMatchObject([{ detail: "Shop never showed the revision eeeeeee." }]);
  expect(phone.titles()).toEqual([expect.stringContaining("Nobody knows whether the merge of #1 is live")]);
  await board.runner.merge();
});

test("a canary that cannot tell the revision never calls a deploy healthy", async () => {
  const { board, after } = await deploy({ canary: { showsRevision: false } });
  expect([await after(200, serving("e")), await board.problems()]).toEqual(["steady", []]);
});

test("lost markers that turn into an outage are a regression after all", async () => {
  const { board, after } = await deploy();
  expect([await after(20, serving("e", "Redesigned")), await after(10, broken)]).toEqual([
    "suspect-markers",
    "regression",
  ]);
  await board.runner.revert();
});

test("when a merge by hand overtakes a watch, neither change is reverted on suspicion", async () => {
  const { board, after, halts } = await deploy();
  await board.approved(2);
  await board.reportBase({ previous: null, head: sha("d"), commits: [], merged: (await board.getBase()).unmerged });
  expect([await after(30, broken), (await board.getChange({ id: 2 })).watch.outcome]).toEqual([
    "unwatched",
    "ambiguous",
  ]);
  expect([await halts(), await board.runner.next()]).toEqual([["regression"], null]);
});
