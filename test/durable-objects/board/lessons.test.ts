import { describe, expect, test } from "vitest";
import { limits } from "../../../protocol/limits.ts";
import { planImport } from "../../../protocol/memory/import.ts";
import { rule as automation, boardWith, run as runAgent } from "../../support/automations.ts";
import { boardForChanges, failing } from "../../support/changes.ts";
import { admin, newBoard, passSeconds, refusalOf } from "../../support/workerd.ts";

const DAY_SECONDS = 86_400;
const cents = {
  rule: "Keep money in whole cents, never in floats.",
  why: "An invoice total was off by a cent.",
  appliesWhen: "Prices, invoices and refunds",
};

async function learningBoard() {
  const board = await newBoard({ backoffSeconds: 0 });
  const report = (lease, fields = {}) => board.finish(lease, "succeeded", { report: { outcome: "done", ...fields } });

  /** The lease of a run that a person's comment has sent back to work. */
  async function kickback(fields = {}) {
    const ticket = await board.todo(fields);
    await report(await board.take());
    await board.createComment({ id: ticket.id, body: "That is not how we do it." });
    return board.take();
  }
  async function propose(lesson = cents, fields = {}) {
    const { run } = await report(await kickback(fields), { lesson });
    return board.getLesson({ id: run.proposedLessonId });
  }
  async function rulesFor(fields) {
    await board.todo(fields);
    const lease = await board.take();
    await report(lease);
    return lease.brief.lessons.map(({ rule }) => rule);
  }
  const all = async (filter = {}) => (await board.listLessons(filter)).items;
  return { ...board, report, kickback, propose, rulesFor, all };
}

describe("proposing", () => {
  test("a first run may not, by tool or by report, and nor may one that got the answer to its question", async () => {
    const board = await learningBoard();
    const ticket = await board.todo();
    const first = await board.take();
    expect(first.brief.setback).toBe(null);
    expect((await refusalOf(board.as(first.token).proposeLesson(cents))).detail).toContain("only after a kickback");
    await board.report(first, { outcome: "blocked", lesson: cents });
    expect(await board.all()).toEqual([]);

    await board.createComment({ id: ticket.id, body: "Use euros." });
    expect((await board.take()).brief.setback).toBe(null);
  });

  test("a failure, and a move back from Review, each let the next run propose", async () => {
    const board = await learningBoard();
    const ticket = await board.todo();
    await board.finish(await board.take(), "retryable");
    const retry = await board.take();
    expect(retry.brief.setback).toBe("failure");
    await board.report(retry);

    await board.updateTicket({ id: ticket.id, status: "Todo" });
    expect((await board.take()).brief.setback).toBe("kickback");
  });

  test("a run proposes one, and its event names the ticket and the run", async () => {
    const board = await learningBoard();
    const lease = await board.kickback();
    const agent = board.as(lease.token);
    const { id } = await agent.proposeLesson(cents);
    expect((await refusalOf(agent.proposeLesson({ ...cents, rule: "Another" }))).detail).toContain("one lesson");
    await board.report(lease, { lesson: { ...cents, rule: "A third" } });

    const origin = { ticketId: lease.job.ticketId, runId: lease.id, author: { kind: "agent", name: "programmer" } };
    expect(await board.all()).toMatchObject([{ id, ...cents, ...origin, state: "proposed", agent: "programmer" }]);
    expect(await board.eventsOfType("lesson.proposed")).toMatchObject([
      { ticketId: lease.job.ticketId, data: { lessonId: id, runId: lease.id, setback: "kickback" } },
    ]);
  });
});

describe("deciding", () => {
  test("no lesson is used before a person accepts it", async () => {
    const board = await learningBoard();
    const lease = await board.kickback();
    const agent = board.as(lease.token);
    const { id } = await agent.proposeLesson(cents);
    expect((await refusalOf(agent.decideLesson({ id, decision: "accepted" }))).name).toBe("forbidden");
    expect((await agent.listLessons({ state: "proposed" })).items).toEqual([]);
    await board.report(lease);
    expect(await board.rulesFor({ title: "Round the invoice total" })).toEqual([]);

    const rule = "Keep amounts in minor units.";
    await board.decideLesson({ id, decision: "accepted", rule });
    expect(await board.rulesFor({ title: "Round the invoice total" })).toEqual([rule]);

    const unanswered = await board.propose({ ...cents, rule: "Print each invoice twice." });
    passSeconds(7 * DAY_SECONDS - 1);
    expect(await board.all({ state: "proposed" })).toHaveLength(1);
    passSeconds(1);
    expect((await refusalOf(board.decideLesson({ id: unanswered.id, decision: "accepted" }))).detail).toContain(
      "expired",
    );
    expect(await board.rulesFor({ title: "Print the invoice" })).toEqual([rule]);
    expect(await board.propose({ ...cents, rule: unanswered.rule })).toMatchObject({
      id: unanswered.id,
      state: "proposed",
    });
  });

  test("an answer covers the words that were shown", async () => {
    const board = await learningBoard();
    const { id, revision } = await board.propose();
    await board.updateLesson({ id, rule: "Something else." });
    expect((await refusalOf(board.decideLesson({ id, decision: "accepted", ifRevision: revision }))).status).toBe(412);
  });

  test("a rejected lesson does not come back", async () => {
    const board = await learningBoard();
    const { id } = await board.propose();
    await board.decideLesson({ id, decision: "rejected" });
    passSeconds(90 * DAY_SECONDS);
    const rule = "keep  MONEY in `whole-cents` — never in floats!";
    await board.propose({ rule, why: "Another reason", appliesWhen: "" });
    await board.propose({ ...cents, rule }, { assignee: "code-janitor" });
    await board.importLessons({ lessons: [{ rule, agent: "programmer" }] });

    expect(await board.all()).toMatchObject([{ id, state: "rejected", ...cents }]);
    expect(await board.eventsOfType("lesson.proposed")).toHaveLength(1);
  });

  test("rules that differ in a number's point or in an operator are two rules", async () => {
    const board = await learningBoard();
    for (const rule of ["Wait 1.5 s", "Wait 15 s", "Compare with !==", "Compare with =="]) {
      await board.createLesson({ rule });
    }
    expect(await board.all()).toHaveLength(4);
  });

  test("a person writes, edits, retires, restores and deletes one", async () => {
    const board = await learningBoard();
    const invoice = { title: "Refunding an invoice" };
    const { id } = await board.createLesson(cents);
    expect((await refusalOf(board.createLesson({ rule: cents.rule.toUpperCase() }))).detail).toContain(`Lesson ${id}`);
    expect((await refusalOf(board.createLesson({ rule: "A rule", agent: "nobody" }))).detail).toContain("programmer");

    await board.updateLesson({ id, state: "retired" });
    expect(await board.rulesFor(invoice)).toEqual([]);
    expect(await board.all({ q: "refunding invoi" })).toHaveLength(1);
    await board.updateLesson({ id, state: "accepted" });
    expect(await board.rulesFor(invoice)).toEqual([cents.rule]);

    await board.updateLesson({ id, rule: "Store dates in UTC.", why: "", appliesWhen: "" });
    expect(await board.rulesFor(invoice)).toEqual([]);
    expect(await board.rulesFor({ title: "A date picker" })).toEqual(["Store dates in UTC."]);
    await board.deleteLesson({ id });
    expect(await board.rulesFor({ title: "A date picker" })).toEqual([]);
  });
});

describe("recall", () => {
  test("the relevant lesson is recalled among thousands", async () => {
    const board = await learningBoard();
    const { id } = await board.createLesson(cents);
    const why = "The build broke when a test was changed in a file. ".repeat(18);
    for (let batch = 0; batch < 4; batch++) {
      const rules = Array.from({ length: 750 }, (_, index) => `Change the test file of module m${batch}x${index}.`);
      await board.importLessons({ lessons: rules.map((rule) => ({ rule, why })) });
    }
    const description = `${"Change the file, and test the build of the module. ".repeat(1500)}Refunds are wrong.`;
    await board.todo({ title: "Change the test", description });
    const { id: runId, brief } = await board.take();

    expect(brief.lessons[0]).toEqual({ id, ...cents });
    expect(brief.lessons.length).toBeGreaterThan(3);
    const words = brief.lessons.map(({ rule, why, appliesWhen }) => rule + why + appliesWhen).join("");
    expect(words.length).toBeLessThanOrEqual(limits.briefLessonChars);
    const ids = brief.lessons.map(({ id }) => id);
    expect((await board.getRun({ id: runId })).lessonIds).toEqual(ids);
    expect((await board.all({ runId })).map(({ id }) => id).sort()).toEqual(ids.toSorted());
  });

  test("an agent gets its own and the board's, each rule once, and those for every run", async () => {
    const board = await learningBoard();
    await board.createLesson({ rule: "Invoices need a review.", agent: "reviewer" });
    await board.createLesson({ ...cents, agent: "programmer" });
    await board.createLesson(cents);
    await board.createLesson({ rule: "Write in English.", always: true });
    await board.createLesson({ rule: "The logo is not to be touched." });
    expect(await board.rulesFor({ title: "The invoice is not to be late" })).toEqual(["Write in English.", cents.rule]);
  });

  test("any text is a safe query, in any script", async () => {
    const board = await learningBoard();
    const rules = [
      "請求書の金額は整数で持つ",
      "Vérifier le déploiement",
      "Проверяй миграции",
      "금액은 정수로 저장한다",
    ];
    await board.importLessons({ lessons: [cents, ...rules.map((rule) => ({ rule }))] });
    for (const title of ['" OR * NEAR(a b) terms:^x {y} -', "'; drop table lessons; --", "AND", "🙂", "½ ㈱ ﷺ"]) {
      expect(await board.rulesFor({ title, description: title })).toEqual([]);
      expect(await board.all({ q: title.replace("AND", "NEAR") })).toEqual([]);
    }
    const found = await board.rulesFor({ title: "新しい請求書を作る", description: "DEPLOIEMENT, Миграции, 금액을" });
    expect(found.toSorted()).toEqual(rules.toSorted());
  });
});

describe("recurring", () => {
  test("it counts when proposed again in its first words, or cited as broken, and is then offered for promotion", async () => {
    const board = await learningBoard();
    const { id } = await board.propose();
    await board.decideLesson({ id, decision: "accepted", rule: "Keep amounts in minor units." });
    await board.report(await board.kickback(), { lesson: cents, brokenLessons: [id, id, 999] });
    await board.report(await board.kickback(), { brokenLessons: [id] });
    await board.todo();
    await board.report(await board.take(), { brokenLessons: [id] });
    expect(await board.all()).toMatchObject([{ recurrences: 2, offered: false }]);

    await board.propose();
    expect(await board.all({ offered: true })).toMatchObject([{ id, recurrences: 3, offered: true }]);
    const { items } = await admin.getInbox({});
    expect(items.filter((item) => item.board === board.slug && "lessonId" in item)).toMatchObject([
      { kind: "promotion", lessonId: id },
    ]);
    await board.updateLesson({ id, offered: false });
    await board.propose();
    expect(await board.all({ offered: true })).toEqual([]);
  });

  test("promotion is a ticket, whose merge retires the lesson and whose revert restores it", async () => {
    const board = await boardForChanges();
    await board.putAutomations({
      automations: [automation("work", { type: "ticketInColumn", columns: ["Todo"] }, runAgent("programmer"))],
    });
    const { id } = await board.createLesson({ ...cents, agent: "programmer" });
    const ticket = await board.getTicket({
      id: (await board.promoteLesson({ id, assignee: "programmer" })).promotionTicketId,
    });
    expect(ticket.description).toContain("`.agents/programmer/SKILL.md`");
    expect(ticket.description).toContain(cents.rule);
    expect((await refusalOf(board.promoteLesson({ id }))).detail).toContain(`#${ticket.id}`);

    expect((await board.runner.push(1)).setback).toBe(null);
    await board.runner.check(failing);
    expect((await board.runner.push(2)).setback).toBe("failure");
    await board.runner.check();
    expect((await board.runner.review()).setback).toBe(null);
    await board.tapMerge(ticket);
    expect((await board.getLesson({ id })).state).toBe("accepted");
    await board.runner.merge();
    expect((await board.getLesson({ id })).state).toBe("retired");

    await board.revertChange({ id: (await board.changeOn(ticket)).id });
    await board.runner.revert();
    expect((await board.getLesson({ id })).state).toBe("accepted");
  });

  test("whoever writes a promotion, a person merges it, and a lesson that was widened meanwhile stays in use", async () => {
    const board = await boardForChanges();
    await board.updatePolicy({ autoMerge: true, protectedPaths: [] });
    const { id } = await board.createLesson({ ...cents, agent: "programmer" });
    const ticket = { id: (await board.promoteLesson({ id, assignee: "programmer" })).promotionTicketId };
    await board.runner.push(1);
    await board.runner.check();
    await board.runner.review();
    expect(await board.unmet(ticket)).toEqual(["proposal"]);

    await board.updateLesson({ id, scope: "board" });
    await board.tapMerge(ticket);
    await board.runner.merge();
    expect([(await board.changeOn(ticket)).state, (await board.getLesson({ id })).state]).toEqual([
      "merged",
      "accepted",
    ]);
  });

  test("a workspace's lesson reaches every board, a later one too, and is counted and retired on all", async () => {
    const [shop, blog] = [await learningBoard(), await learningBoard()];
    const deliver = (...from) => Promise.all(from.map((board) => board.object().sweep()));
    const { id } = await shop.propose();
    await shop.decideLesson({ id, decision: "accepted", scope: "workspace" });
    await deliver(shop);
    expect(await blog.all()).toMatchObject([{ ...cents, scope: "workspace" }]);
    const later = await learningBoard();
    expect(await later.rulesFor({ title: "Send an invoice" })).toEqual([cents.rule]);

    const copy = await blog.propose();
    await later.propose();
    await deliver(blog, later);
    expect(await shop.all()).toMatchObject([{ id, recurrences: 2 }]);

    const { token } = await admin.createToken({ name: "blog only", role: "editor", board: blog.slug });
    const local = blog.as(token);
    expect((await refusalOf(local.updateLesson({ id: copy.id, rule: "Mine." }))).name).toBe("forbidden");
    expect((await refusalOf(local.createLesson({ rule: "Mine.", scope: "workspace" }))).name).toBe("forbidden");
    const exported = { ...cents, scope: "workspace", recurrences: 9 };
    expect(await local.importLessons({ lessons: [exported] })).toEqual({ added: 0, known: 1 });
    expect(await blog.all()).toMatchObject([{ recurrences: 2 }]);
    expect((await refusalOf(local.importLessons({ lessons: [{ ...exported, rule: "Mine." }] }))).name).toBe(
      "forbidden",
    );

    await blog.updateLesson({ id: copy.id, state: "retired" });
    await deliver(blog);
    expect(await shop.all()).toMatchObject([{ state: "retired" }]);
    await shop.updateLesson({ id, state: "accepted", scope: "board" });
    await deliver(shop);
    expect(await later.all()).toEqual([]);
    expect(await shop.all()).toMatchObject([{ id, state: "accepted", scope: "board" }]);
  });
});

describe("memory", () => {
  test("a second import adds nothing, and undoes no edit or retirement", async () => {
    const board = await learningBoard();
    const lessons = [cents.rule, "Store dates in UTC.", "store dates in utc"].map((rule) => ({
      rule,
      agent: "programmer",
      recurrences: 2,
    }));
    expect(await board.importLessons({ lessons })).toEqual({ added: 2, known: 1 });
    await board.updateLesson({ id: 1, rule: "Keep amounts in minor units." });
    await board.updateLesson({ id: 2, state: "retired" });
    lessons[0].recurrences = 5;

    expect(await board.importLessons({ lessons })).toEqual({ added: 0, known: 3 });
    expect(await board.all()).toMatchObject([
      { state: "retired", recurrences: 2 },
      { rule: "Keep amounts in minor units.", recurrences: 5, offered: true },
    ]);
    const rules = [cents.rule, "Store dates in UTC", "Something new"];
    expect((await board.matchLessons({ agent: "programmer", rules })).known).toEqual([true, true, false]);
    expect((await board.matchLessons({ agent: "reviewer", rules })).known).toEqual([false, false, false]);
  });

  test("an import that would pass the workspace's limit is refused whole", async () => {
    const board = await learningBoard();
    const { id } = await board.createLesson({ ...cents, scope: "workspace" });
    const lessons = Array.from({ length: limits.lessonsPerWorkspace }, (_, n) => ({
      rule: `Rule ${n}`,
      scope: "workspace",
    }));
    expect((await refusalOf(board.importLessons({ lessons }))).detail).toContain("at most 1000 lessons");
    expect(await board.all()).toHaveLength(1);
    await board.deleteLesson({ id });
    await board.object().sweep();
  });

  test("an export imports to the same", async () => {
    const [board, other] = [await learningBoard(), await learningBoard()];
    await board.decideLesson({ id: (await board.propose()).id, decision: "rejected" });
    await board.createLesson({ rule: "Write in English.", always: true });
    const { id } = await board.createLesson({
      rule: "[3] is no count",
      why: "```\n- When: never\n\n## Metrics\n```",
      agent: "reviewer",
    });
    await board.updateLesson({ id, state: "retired" });

    const { markdown } = await board.exportLessons();
    const plan = planImport([{ path: "lessons.md", bytes: new TextEncoder().encode(markdown) }], {
      agents: ["programmer", "reviewer"],
    });
    expect(await other.importLessons({ lessons: plan.lessons })).toEqual({ added: 3, known: 0 });
    expect((await other.exportLessons()).markdown).toBe(markdown);
  });

  test("KittyClaw's memory actions record the run's own proposal, and start no second run", async () => {
    const memory = ["consolidate", "commit"].map((verb) => ({ type: `${verb}AgentMemory`, agent: "{assignee}" }));
    const work = automation("work", { type: "ticketInColumn", columns: ["Todo"] }, runAgent("programmer"), ...memory);
    const board = await boardWith([work], { backoffSeconds: 0 });
    expect((await board.checkAutomations({ automations: [work] })).notices.at(-1).message).toContain("lesson import");
    const ticket = await board.todo();
    await board.finish(await board.take(), "retryable");
    await board.finish(await board.take(), "succeeded", { report: { outcome: "done", lesson: cents } });

    const [{ steps }] = (await board.listFirings({ automationId: "work" })).items;
    expect(steps.slice(1)).toMatchObject([
      { state: "succeeded", detail: "programmer proposed lesson 1, which is waiting for a person" },
      { state: "skipped", detail: expect.stringContaining("no commit") },
    ]);
    expect(await board.jobsOf(ticket)).toHaveLength(1);
  });
});
