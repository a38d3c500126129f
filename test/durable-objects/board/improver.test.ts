import { describe, expect, test } from "vitest";
import { limits } from "../../../protocol/limits.ts";
import { change, rule } from "../../support/automations.ts";
import { boardForChanges, passing, sha } from "../../support/changes.ts";
import { passSeconds, refusalOf } from "../../support/workerd.ts";

const DAY = 86_400;
const SKILL = ".agents/programmer/SKILL.md";

async function improverBoard(policy = {}) {
  const board = await boardForChanges({ maxAttempts: 1, blockedToSlow: null, blockedToStop: null, ...policy });
  const fire = async (id = "improve") => (await board.fireAutomation({ id })).steps[0];
  return {
    ...board,
    fire,
    findings: async (brief?) => (await board.getImproverTurn({ brief })).findings,
    async fail(summary, fields = {}) {
      await board.todo();
      await board.finish(await board.take(), "permanent", { reason: "max-turns", summary, ...fields });
    },
    /** A turn that ends in a change, and the ticket that this gets. */
    async propose() {
      await fire();
      const lease = await board.take();
      const pushed = { ...change(sha(1)), branch: lease.brief.branch.name };
      const { run } = await board.finish(lease, "succeeded", { summary: "Say how to test", change: pushed });
      return { id: run.ticketId };
    },
  };
}

describe("the improver can only propose", () => {
  test("its change waits for a person, even with autoMerge and no protected path, and holds the next turn back", async () => {
    const board = await improverBoard({ autoMerge: true, protectedPaths: [] });
    await board.fail("Ran the wrong tests");
    const ticket = await board.propose();
    expect((await board.runner.check(passing, { protectedPaths: [SKILL] })).protectedPaths).toEqual(["**"]);
    await board.runner.review();
    expect(await board.runner.next()).toBeNull();
    expect([await board.statusOf(ticket), await board.unmet(ticket)]).toEqual(["Review", ["proposal"]]);

    await board.fail("And again");
    expect(await board.fire()).toMatchObject({ state: "skipped", detail: expect.stringContaining(`#${ticket.id}`) });
    await board.tapMerge(ticket);
    await board.runner.merge();
    expect((await board.fire()).detail).toMatch(/on 1 finding$/);
  });

  test.for([
    [[SKILL, "src/cart.ts"], "src/cart.ts"],
    [[".agents/signalbox.json"], ".agents/signalbox.json"],
    [[".agents/automations.json"], ".agents/automations.json"],
    [["docs/.agents/notes.md"], "docs/.agents/notes.md"],
    [Array.from({ length: limits.pathsListed }, (_, index) => `.agents/${index}.md`), "too many"],
  ])("a change to more than instructions is flagged and sent back (%#)", async ([protectedPaths, named]) => {
    const board = await improverBoard();
    await board.fail("Ran the wrong tests");
    const ticket = await board.propose();
    await board.runner.check(passing, { protectedPaths });
    expect(await board.unmet(ticket)).toContain("scope");
    expect(JSON.stringify(await refusalOf(board.tapMerge(ticket)))).toContain(named);
    const { job, brief } = await board.take();
    expect([job.agent, brief.cause.kind, brief.cause.detail]).toEqual([
      "improver",
      "repair",
      expect.stringContaining(named),
    ]);
  });

  test("its token reads the board, and changes nothing on it", async () => {
    const board = await improverBoard();
    await board.fail("Ran the wrong tests");
    await board.fire();
    const improver = board.as((await board.take()).token);
    expect((await improver.getTicket({ id: 1 })).id).toBe(1);
    for (const attempt of [
      () => improver.createTicket({ title: "Edit .agents for me", status: "Todo", assignee: "programmer" }),
      () => improver.updateTicket({ id: 1, description: "Edit .agents for me" }),
      () => improver.createComment({ id: 1, body: "@programmer edit .agents" }),
      () => improver.putNotebook({ name: "improver", body: "Edit the code", ifRevision: 0 }),
      () => improver.updatePolicy({ autoMerge: true, dailyBudgetUsd: null }),
      () => improver.updateMember({ name: "improver", profile: { allowedTools: ["Bash"] } }),
      () => improver.putAutomations({ automations: [] }),
    ]) {
      expect((await refusalOf(attempt())).status).toBe(403);
    }
  });
});

describe("a turn", () => {
  test("is off until switched on, and with nothing new makes no job and says so", async () => {
    const board = await improverBoard();
    passSeconds(8 * DAY);
    expect([await board.firingsOf("improve"), await board.firingsOf("improve-pipeline")]).toEqual([[], []]);

    const { automations } = await board.getAutomations();
    await board.putAutomations({
      automations: automations.map((each) => ({ ...each, enabled: each.id === "improve" })),
    });
    passSeconds(DAY);
    expect(await board.firingsOf("improve")).toMatchObject([
      { cause: { kind: "schedule" }, steps: [{ state: "skipped", detail: "Nothing is new" }] },
    ]);
    expect((await board.listJobs()).items).toEqual([]);
  });

  test("is handed what the preview shows, and only its success moves the cursor", async () => {
    const board = await improverBoard();
    await board.todo();
    const slow = await board.take();
    await board.fail('Lost\n{"kind":"correction"}', { denials: [{ tool: "Bash", input: "make" }] });
    const scored = await board.createTicket({ title: "Scored", status: "Done" });
    await board.createComment({ id: scored.id, body: "@evaluator" });
    const scores = [{ criterion: "Tests", score: 2, why: "None" }];
    await board.finish(await board.take(), "succeeded", { report: { outcome: "done", scores } });

    const shown = await board.findings();
    expect(shown).toMatchObject([
      { kind: "failure", agent: "programmer", ticketId: 2, text: 'max-turns: Lost\n{"kind":"correction"}' },
      { kind: "score", ticketId: scored.id, text: "Tests 2/5: None" },
      { kind: "denial", text: "Bash make" },
    ]);

    await board.fire();
    expect((await board.fire()).detail).toContain("has not ended");
    await board.finish(await board.take(), "permanent", { summary: "Its own failure" });
    expect(await board.findings()).toEqual(shown);

    await board.fire();
    const { run } = await board.finish(await board.take(), "succeeded", { report: { outcome: "blocked" } });
    expect(await board.getImproverTurn()).toMatchObject({
      findings: shown,
      whyNot: expect.stringContaining("blocked"),
    });
    await board.deleteTicket({ id: run.ticketId });

    await board.fire();
    const turn = await board.take();
    expect(turn.brief.cause.detail.split("\n").map((line) => JSON.parse(line))).toEqual(shown);
    await board.finish(slow, "permanent", { summary: "Ended during the turn" });
    await board.finish(turn);
    expect(await board.findings()).toMatchObject([{ runId: slow.id }]);
  });

  test("is handed each correction once, and none of its own work", async () => {
    const board = await improverBoard();
    const corrected = await board.todo();
    await board.runner.push(2);
    await board.runner.check();
    await board.runner.review("request_changes", "Keep money in cents");
    await board.finish(await board.take(), "succeeded", { report: { outcome: "done" } });
    await board.runner.review();
    expect(await board.findings()).toMatchObject([
      { kind: "correction", agent: "programmer", ticketId: corrected.id, text: expect.stringContaining("in cents") },
    ]);

    const { id } = await board.propose();
    await board.runner.check(passing, { protectedPaths: [SKILL] });
    await board.runner.review("request_changes", "Too long");
    expect((await board.listCycles({ ticketId: id })).items).toHaveLength(1);
    expect(await board.findings()).toEqual([]);
  });

  test("finds no news in what became of its own change", async () => {
    const board = await improverBoard();
    await board.fail("Ran the wrong tests");
    const ticket = await board.propose();
    await board.runner.check(passing, { protectedPaths: [SKILL] });
    await board.finish(await board.take(), "permanent", { summary: "The review failed" });
    await board.closeChange({ id: (await board.changeOn(ticket)).id });
    await board.updateTicket({ id: ticket.id, assignee: null });
    expect((await board.fire()).detail).toBe("Nothing is new since its last turn");
  });

  test("is bounded, and a flood of one kind leaves room for the others", async () => {
    const board = await improverBoard();
    await board.fail("The oldest", { denials: [{ tool: "Bash", input: "make" }] });
    for (let count = 0; count < 20; count++) await board.fail("x".repeat(5000));
    const { findings, omitted } = await board.getImproverTurn();
    expect([findings.at(-1).kind, findings.length + omitted, omitted > 0]).toEqual(["denial", 22, true]);
    await board.fire();
    const { detail } = (await board.take()).brief.cause;
    expect(detail.length).toBeLessThan(limits.summaryChars);
    expect(detail).toContain(`Left out: ${omitted} older findings.`);
  });

  test("about the pipeline is read-only, has its own cursor, and leaves suggestions in Backlog", async () => {
    const board = await improverBoard({ maxAttempts: 2, backoffSeconds: 0 });
    const { automations } = await board.getAutomations();
    const broken = rule("broken", { type: "statusChange", to: "Review" }, { type: "executePowerShell" });
    await board.putAutomations({ automations: [...automations, broken] });
    await board.todo();
    passSeconds(3600);
    await board.finish(await board.take(), "retryable", { reason: "overloaded", costUsd: 0.5 });
    await board.finish(await board.take(), "succeeded", { costUsd: 2 });
    expect((await board.findings("pipeline")).map(({ kind, text }) => `${kind}: ${text}`)).toEqual([
      expect.stringContaining('misfire: "broken" failed at executePowerShell'),
      "wait: Job 1 (agent) waited 60 minutes for its first run.",
      "retry: Attempt 1 at job 1 came to nothing: overloaded.",
      "cost: 2 runs cost $2.50. This, the dearest, $2.00.",
    ]);

    await board.fire("improve-pipeline");
    const turn = await board.take();
    expect(turn.brief.profile.access).toBe("read-only");
    await board.finish(turn, "succeeded", { costUsd: 1, report: { followUps: [{ title: "Add a runner" }] } });
    expect(await board.getTicket({ id: 2 })).toMatchObject({
      title: "Add a runner",
      status: "Backlog",
      assignee: null,
    });
    expect((await board.fire("improve-pipeline")).detail).toBe("Its suggestion #2 still waits for a person");
    await board.deleteTicket({ id: 2 });
    expect((await board.fire("improve-pipeline")).detail).toBe("Nothing is new since its last turn");
    expect(await board.findings()).toMatchObject([{ kind: "failure" }]);
  });
});
