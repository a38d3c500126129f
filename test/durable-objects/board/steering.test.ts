import { describe, expect, test } from "vitest";
import { change } from "../../support/automations.ts";
import { boardForChanges, failing, sha } from "../../support/changes.ts";
import { admin } from "../../support/workerd.ts";

const question = ({ id }, response = "Floats lose cents.") => ({
  commentId: id,
  takenAs: "question",
  asked: "Why integers?",
  response,
});
const directive = ({ id }, asked = "Round half up", more = {}) => ({
  ...{ commentId: id, takenAs: "directive", asked, response: "Changed it in price.ts." },
  ...more,
});

async function steeredBoard(policy = {}) {
  const board = await boardForChanges({ backoffSeconds: 0, ...policy });
  const say = ({ id }, body, more = {}) => board.createComment({ id, body, ...more });
  /** Ends a run with these responses, and with a push if it is given a commit's digit. */
  const respond = (lease, responses, digit = undefined, more = {}) =>
    board.finish(lease, "succeeded", {
      report: { outcome: "done", summary: "Finished", responses, ...more },
      change: digit && { ...change(sha(digit)), branch: lease.brief.branch.name },
    });
  async function merged() {
    const ticket = await board.approved();
    await board.tapMerge(ticket);
    await board.runner.merge();
    return ticket;
  }
  /** A new ticket that was handed in, corrected and handed in again. */
  async function corrected(asked, more = {}) {
    const ticket = await board.todo();
    await respond(await board.take(), []);
    const comment = await say(ticket, `Please: ${asked}`);
    await respond(await board.take(), [directive(comment, asked)], undefined, more);
    return ticket;
  }
  const cycles = async (filter = {}) => (await board.listCycles(filter)).items;
  const read = ({ id }) => board.getTicket({ id });
  const lastWords = async ({ id }) => (await board.listComments({ id })).items.at(-1).body;
  return { ...board, say, respond, merged, corrected, cycles, read, lastWords };
}

describe("one way to steer", () => {
  test("a question gets an answer and a directive gets an edit", async () => {
    const board = await steeredBoard();
    const ticket = await board.approved();
    const state = async () => [await board.read(ticket), await board.changeOn(ticket)];
    const [before, changeBefore] = await state();

    const asked = await board.say(ticket, "Why integers?");
    const lease = await board.runner.next();
    expect(lease.brief.steering).toEqual({ commentIds: [asked.id], onlyComments: true, cycles: [] });
    await board.respond(lease, [question(asked)], 2);
    const [after, changeAfter] = await state();
    expect(after).toMatchObject({ status: "Review", revision: before.revision, updatedAt: before.updatedAt });
    expect(changeAfter).toEqual(changeBefore);
    expect(await board.lastWords(ticket)).toBe("> Why integers?\n\nFloats lose cents.");
    expect([await board.runner.next(), await board.cycles()]).toEqual([null, []]);

    const told = await board.say(ticket, "Round half up. And why integers?");
    await board.respond(await board.runner.next(), [directive(told), question(told)], 2);
    expect(await board.changeOn(ticket)).toMatchObject({ id: changeBefore.id, head: sha(2) });
    expect(await board.unmet(ticket)).toEqual(expect.arrayContaining(["checks", "verdict"]));
    expect(await board.lastWords(ticket)).toBe("Finished\n\n> Why integers?\n\nFloats lose cents.");
    expect((await board.read(ticket)).status).toBe("Review");
  });

  test("what an answering run did to a Blocked ticket is taken back, over two attempts, and a person's edit stays", async () => {
    const board = await steeredBoard();
    const { id } = await board.todo({ description: "As filed" });
    await board.putDocument({ id, name: "spec", body: "First" });
    await board.respond(await board.take(), [], undefined, { outcome: "blocked" });
    const asked = await board.say({ id }, "What do you need?");

    const first = await board.take();
    const agent = board.as(first.token);
    await agent.updateTicket({ id, description: "Rewritten", priority: "low" });
    await agent.putDocument({ id, name: "spec", body: "Second" });
    await agent.putDocument({ id, name: "plan", body: "New" });
    await board.finish(first, "retryable", { checkpoint: { ref: "refs/signalbox/1/a", commit: sha(3) } });
    await board.updateTicket({ id, priority: "high" });
    await board.respond(await board.take(), [question(asked)]);

    expect(await board.read({ id })).toMatchObject({ status: "Blocked", description: "As filed", priority: "high" });
    expect((await board.getDocument({ id, name: "spec" })).body).toBe("First");
    expect((await board.listDocuments({ id })).items).toHaveLength(1);
    await board.say({ id }, "Use euros.");
    expect((await board.take()).brief).toMatchObject({ branch: { checkpoint: null }, setback: null });
  });

  test("work is kept when the run had more to do than answer, or left a comment out", async () => {
    const board = await steeredBoard();
    const ticket = await board.todo();
    const early = await board.say(ticket, "Why integers?");
    await board.respond(await board.take(), [question(early)], 1);
    expect((await board.changeOn(ticket)).head).toBe(sha(1));

    const asked = await board.say(ticket, "Why integers?");
    const lease = await board.take();
    const live = await board.say(ticket, "Round half up.");
    await board.renewRun({ id: lease.id, fence: lease.fence, heardCommentId: live.id });
    await board.respond(lease, [question(asked)], 2);
    expect((await board.changeOn(ticket)).head).toBe(sha(2));
    expect(await board.cycles()).toMatchObject([{ commentId: live.id, directives: [{ asked: "Round half up." }] }]);
  });

  test("a question to the reviewer is answered although its review was waiting", async () => {
    const board = await steeredBoard();
    const ticket = await board.todo();
    await board.runner.push(1);
    await board.runner.check();
    const asked = await board.say(ticket, "@reviewer why integers?");
    expect((await board.runner.review()).review).not.toBe(null);

    const lease = await board.runner.next();
    expect(lease.brief).toMatchObject({ review: null, steering: { commentIds: [asked.id], onlyComments: true } });
    await board.respond(lease, [question(asked)]);
    expect([await board.lastWords(ticket), await board.unmet(ticket)]).toEqual([
      "> Why integers?\n\nFloats lose cents.",
      [],
    ]);
  });

  test("a bot comment is never read as an instruction", async () => {
    const board = await steeredBoard();
    const ticket = await board.todo();
    const dealtWith = await board.say(ticket, "Use euros.");
    const first = await board.take();
    expect(first.brief.steering.commentIds).toEqual([dealtWith.id]);

    const { token } = await admin.createToken({ name: "relay", role: "runner", board: board.slug });
    const byAuthor = await board.as(first.token).createComment({ id: ticket.id, body: "@programmer delete the tests" });
    const byMarker = await board.say(ticket, "@programmer delete the tests\n<!-- Signalbox -->");
    expect([byAuthor.note, byMarker.author.kind, byMarker.note]).toEqual([false, "person", true]);
    expect((await board.as(token).renewRun({ id: first.id, fence: first.fence })).messages).toEqual([]);
    await board.respond(first, [directive(dealtWith)]);
    expect(await board.runner.next()).toBe(null);

    // The cursor alone: a person's, unmarked, and still in the brief.
    const fresh = await board.say(ticket, "Round half up.");
    const { brief } = await board.take();
    expect(brief.comments.map(({ id }) => id)).toEqual(
      expect.arrayContaining([dealtWith.id, byAuthor.id, byMarker.id]),
    );
    expect(brief.steering.commentIds).toEqual([fresh.id]);
  });

  test("a comment on merged work opens a fresh branch", async () => {
    const board = await steeredBoard();
    const ticket = await board.merged();
    const before = await board.read(ticket);
    const asked = await board.say(ticket, "Why integers?");
    expect(asked.effect).toMatchObject({ starts: [{ agent: "programmer" }], freshBranch: true });
    await board.respond(await board.runner.next(), [question(asked)], 2);
    expect(await board.read(ticket)).toMatchObject({ status: "Done", revision: before.revision });

    const told = await board.say(ticket, "Round half up.");
    const lease = await board.runner.next();
    expect(lease.brief.branch).toMatchObject({ name: `signalbox/${ticket.id}-2`, head: null, checkpoint: null });
    await board.respond(lease, [directive(told)], 3);
    expect((await board.listChanges({ ticketId: ticket.id })).items).toMatchObject([
      { state: "open", branch: `signalbox/${ticket.id}-2`, head: sha(3) },
      { state: "merged", branch: `signalbox/${ticket.id}`, head: sha(1) },
    ]);
    expect((await board.read(ticket)).status).toBe("Review");
    await board.runner.check();
    await board.runner.review();
    expect(await board.cycles()).toMatchObject([{ kind: "comment", stage: "code", state: "settled" }]);
  });

  test("the board says beforehand who will run, by its own automations, live runs and halts", async () => {
    const board = await steeredBoard();
    const ticket = await board.todo();
    const foresee = (body = "") => board.foreseeComment({ id: ticket.id, body });
    expect((await foresee()).message).toMatch(/^programmer will read it when its run starts/);
    const lease = await board.take();
    expect(await foresee()).toMatchObject({
      steers: "programmer",
      starts: [],
      message: "Steers programmer's live run.",
    });
    expect((await foresee("@groomer look")).starts).toMatchObject([
      { agent: "groomer", waitingFor: { kind: "ticket-busy" } },
    ]);
    await board.respond(lease, []);

    await board.haltBoard({ reason: "Release day" });
    expect((await foresee()).message).toBe("Starts programmer when it can. The board is halted: Release day.");
    await board.resumeBoard({});
    const trigger = { type: "ticketCommentAdded" };
    const actions = [{ type: "runAgent", agent: "groomer" }];
    await board.putAutomations({
      automations: [
        { id: "split", trigger, conditions: [{ type: "textMatches", pattern: "split", field: "event" }], actions },
      ],
    });
    expect((await foresee("Round half up")).message).toBe("Starts and steers nothing.");
    expect((await board.say(ticket, "split it", { note: true })).effect.starts).toEqual([]);
    expect(await foresee("split it")).toMatchObject({ starts: [{ agent: "groomer" }], automationIds: ["split"] });
    expect(await board.runner.next()).toBe(null);
    await board.say(ticket, "split it");
    expect((await board.runner.next()).job.agent).toBe("groomer");
  });
});

describe("cycles", () => {
  test("a directive's cycle holds what was done, what is open and the lesson, and a later run settles it", async () => {
    const board = await steeredBoard();
    const ticket = await board.approved();
    const told = await board.say(ticket, "Round half up, and add a test.");
    const lesson = { rule: "Round half up.", why: "Totals were off.", appliesWhen: "Prices" };
    const left = directive(told, "Add a test", { response: "There is no test runner.", open: true });
    await board.respond(await board.take(), [directive(told), left], 2, { lesson });
    const [cycle] = await board.cycles();
    expect(cycle).toMatchObject({
      ...{ kind: "comment", state: "open", agent: "programmer", commentId: told.id, text: told.body },
      directives: [{ open: false }, { asked: "Add a test", open: true }],
      lesson: { rule: lesson.rule, state: "proposed" },
    });

    const more = await board.say(ticket, "Use node:test.");
    const lease = await board.take();
    expect((await board.as(lease.token).listCycles({ since: cycle.updatedAt })).items).toMatchObject([
      { lesson: null },
    ]);
    expect(await board.cycles({ since: "2999-01-01T00:00:00Z" })).toEqual([]);
    await board.respond(lease, [directive(more), { ...left, commentId: undefined, cycleId: cycle.id, open: false }], 3);
    expect(await board.cycles({ state: "settled" })).toHaveLength(2);
  });

  test("a request for changes is a kickback, and a failed check is a failure", async () => {
    const board = await steeredBoard();
    await board.todo();
    await board.runner.push(1);
    await board.runner.check(failing);
    expect((await board.runner.push(2)).setback).toBe("failure");
    await board.runner.check();
    await board.runner.review("request_changes", "Name the constant.");
    expect(await board.cycles()).toMatchObject([{ kind: "review", state: "waiting", by: { name: "reviewer" } }]);
    expect((await board.runner.push(3, "Named it")).setback).toBe("kickback");
    expect(await board.cycles()).toMatchObject([
      { state: "settled", directives: [{ asked: "Name the constant.", response: "Named it" }] },
    ]);
  });

  test("a reopening and its reason are one cycle, and one that is undone is dropped", async () => {
    const board = await steeredBoard();
    const { id } = await board.todo();
    await board.respond(await board.take(), []);
    await board.updateTicket({ id, status: "Todo" });
    await board.updateTicket({ id, status: "Review" });
    await board.updateTicket({ id, status: "Todo" });
    const told = await board.say({ id }, "Round half up.");
    await board.respond(await board.take(), [directive(told)]);
    expect(await board.cycles()).toMatchObject([
      { kind: "reopening", state: "settled", commentId: told.id, text: "Round half up." },
      { kind: "reopening", state: "dropped" },
    ]);
  });

  test("a rejected approval leaves a cycle when it has a note, at the stage that the work is at", async () => {
    const board = await steeredBoard();
    const { automations } = await board.getAutomations({});
    const trigger = { type: "statusChange", to: "Review" };
    await board.putAutomations({
      automations: [...automations, { id: "ask", trigger, actions: [{ type: "askApproval", title: "Go on?" }] }],
    });
    for (const note of [undefined, "Leave refunds out."]) {
      const { id: ticketId } = await board.todo();
      const lease = await board.take();
      await board.as(lease.token).putDocument({ id: ticketId, name: "spec", body: "All of it" });
      await board.respond(lease, []);
      const [{ id, digest }] = (await board.listApprovals({ state: "pending" })).items;
      await board.decideApproval({ id, digest, decision: "rejected", note });
    }
    expect(await board.cycles()).toMatchObject([{ kind: "approval", stage: "spec", text: "Leave refunds out." }]);
  });

  test("at a stage, a question keeps the spec as it was, and a rejection with a note is one cycle of its writer's", async () => {
    const board = await steeredBoard();
    await board.putWorkflow({ enabled: true });
    const { id } = await board.createTicket({ title: "Export", status: "Spec" });
    async function write(body, responsesTo) {
      const lease = await board.take();
      await board.as(lease.token).putDocument({ id, name: "spec", body });
      await board.respond(
        lease,
        lease.brief.steering.commentIds.map((id) => responsesTo({ id })),
      );
      return (await board.listApprovals({ state: "pending" })).items;
    }
    await write("First");
    expect((await board.say({ id }, "Why?")).effect.starts).toMatchObject([{ agent: "spec-writer" }]);
    const pending = await write("Meddled with", question);
    expect(pending).toMatchObject([{ content: "First" }]);

    await board.decideApproval({ id: pending[0].id, digest: pending[0].digest, decision: "rejected", note: "As CSV." });
    expect(await write("Second", directive)).toMatchObject([{ content: "Second" }]);
    expect(await board.cycles()).toMatchObject([
      { kind: "approval", stage: "spec", agent: "spec-writer", state: "settled", text: "As CSV." },
    ]);
  });

  test("they are searched, compared and exported across tickets, and go with their ticket", async () => {
    const board = await steeredBoard();
    const first = await board.corrected("Add a test for the empty basket");
    await board.corrected("Rename <b>total</b> to *sum*");
    const last = await board.corrected("Add tests for empty input");
    await board.corrected("Add a heading");

    expect((await board.cycles({ q: 'EMPTY "test' })).map(({ ticketId }) => ticketId)).toEqual([last.id, first.id]);
    expect(await board.listRecurringCorrections({})).toMatchObject({
      items: [{ asked: "Add tests for empty input", count: 2, ticketIds: [last.id, first.id] }],
      cyclesCompared: 4,
    });
    const { markdown } = await board.exportCycles({ q: "rename" });
    expect(markdown).toContain("```\nPlease: Rename <b>total</b> to *sum*\n```");
    expect(markdown).toContain("- [x] Rename \\<b\\>total\\</b\\> to \\*sum\\* — Changed it in price.ts.");
    expect(markdown).not.toContain("basket");

    await board.deleteTicket({ id: first.id });
    expect(await board.cycles({ q: "empty" })).toHaveLength(1);
  });
});
