import { describe, expect, test } from "vitest";
import { numbersAnswered, openQuestionsIn } from "../../../protocol/open-questions.ts";
import { boardForChanges } from "../../support/changes.ts";
import { passSeconds, refusalOf } from "../../support/workerd.ts";

const SPEC = "# Export\n\n## Open questions\n\nQ1: Which format?\n- CSV (assumed)\n- Excel\n\nQ2: Who may export?";

async function workflowBoard(policy = {}) {
  const board = await boardForChanges(policy);
  await board.putWorkflow({ enabled: true });
  const pending = async () => (await board.listApprovals({ state: "pending" })).items;
  const answer = ({ id, digest }, decision, note = undefined) => board.decideApproval({ id, digest, decision, note });

  /** Plays the next job, which must be that agent's. Without a body, it leaves its document alone. */
  async function write(agent, body = undefined, fields = {}) {
    const lease = await board.take();
    expect(lease?.job.agent).toBe(agent);
    const { ticket, draft, comments } = lease.brief;
    if (body) await board.as(lease.token).putDocument({ id: ticket.id, name: draft.document, body });
    await board.finish(lease, "succeeded", { summary: "Done", heardCommentId: comments.at(-1)?.id, ...fields });
    return lease.brief;
  }
  const file = (fields = {}) => board.createTicket({ title: "Export orders", status: "Spec", ...fields });
  async function specified(fields = {}) {
    const ticket = await file(fields);
    await write("spec-writer", SPEC);
    return ticket;
  }
  const approve = async () => answer((await pending())[0], "approved");
  return { ...board, pending, answer, approve, write, file, specified };
}

test("a ticket goes from related work through a spec and a plan to a change that is held to both", async () => {
  const board = await workflowBoard({ runsPerTicket: 2 });
  await board.createTicket({ title: "Exporting categories", description: "As CSV", status: "Done" });
  await board.createTicket({ title: "A darker theme", status: "Done" });
  await board.createTicket({ title: "Export refunds" });
  await board.updateMember({ name: "spec-writer", profile: { access: "write" } });
  const ticket = await board.file({ title: 'Export "orders" AND (more*' });

  const first = await board.write("spec-writer", SPEC);
  expect(first.profile.access).toBe("read-only");
  expect(first.draft).toMatchObject({ current: null, relatedWork: "## #1: Exporting categories\n\n- Asked: As CSV" });
  expect([await board.statusOf(ticket), await board.take()]).toEqual(["Spec", null]);
  expect(await board.pending()).toMatchObject([
    { content: SPEC, document: { name: "spec", revision: 1, openQuestions: [{ number: 1 }, { number: 2 }] } },
  ]);

  await board.approve();
  const spec = { name: "spec", revision: 1, body: SPEC };
  expect((await board.write("planner", "Steps")).approvedDocuments).toEqual([spec]);
  await board.approve();
  const both = [spec, { name: "plan", revision: 1, body: "Steps" }];
  expect(await board.runner.push(1)).toMatchObject({
    approvedDocuments: both,
    draft: null,
    profile: { access: "write" },
  });
  await board.runner.check();
  expect((await board.runner.review()).approvedDocuments).toEqual(both);
  expect([await board.statusOf(ticket), await board.take(), await board.pending()]).toEqual(["Review", null, []]);
});

test("an approval covers the text that was shown", async () => {
  const board = await workflowBoard();
  const ticket = await board.specified();
  const edit = (body) => board.putDocument({ id: ticket.id, name: "spec", body });
  const [shown] = await board.pending();
  await edit("Export nothing");
  expect((await refusalOf(board.answer(shown, "approved"))).detail).toBe(`Approval ${shown.id} is already withdrawn.`);
  expect(await board.pending()).toMatchObject([{ content: "Export nothing", document: { revision: 2 } }]);
  expect([await board.statusOf(ticket), await board.take()]).toEqual(["Spec", null]);

  // After the yes, too: the work waits, and goes on from the last text that had one.
  await board.approve();
  await edit("Export everything");
  const [amendment] = await board.pending();
  expect([await board.take(), await board.waitOf(ticket)]).toMatchObject([null, { approvalId: amendment.id }]);
  await board.answer(amendment, "rejected");
  expect((await board.write("planner", "Steps")).approvedDocuments).toMatchObject([{ body: "Export nothing" }]);

  await edit("Export paid orders");
  await board.answer((await board.pending())[1], "approved");
  expect([await board.statusOf(ticket), await board.take()]).toEqual(["Todo", null]);
});

describe("a yes to an amended spec", () => {
  const AMENDED = { name: "spec", revision: 2, body: "Export paid orders" };
  const steps = {
    "the planner is at work": (board) => board.take(),
    "the plan waits for its answer": (board) => board.write("planner", "Steps"),
    "the programmer is at work": async (board) => (await planned(board)) && board.take(),
    "the change is in review": async (board) => (await planned(board)) && board.runner.push(1),
    "the ticket is blocked": async (board) => (await planned(board)) && board.finish(await board.take(), "permanent"),
  };
  const planned = async (board) => (await board.write("planner", "Steps")) && board.approve();
  async function boardAtPlan() {
    const board = await workflowBoard();
    const ticket = await board.specified();
    await board.approve();
    async function amend(...bodies) {
      for (const body of bodies) await board.putDocument({ id: ticket.id, name: "spec", body });
      await board.answer(
        (await board.pending()).find(({ document }) => document.name === "spec"),
        "approved",
      );
    }
    return { board, ticket, amend };
  }

  test.for(Object.keys(steps))("has the plan rewritten and approved when %s", async (when) => {
    const { board, ticket, amend } = await boardAtPlan();
    const lease = await steps[when](board);
    await amend(AMENDED.body);
    expect([await board.statusOf(ticket), await board.pending()]).toEqual(["Plan", []]);
    if (lease?.job?.agent === "planner") await board.finish(lease);

    const { approvedDocuments, comments } = await board.write("planner", "New steps");
    expect(approvedDocuments).toEqual([AMENDED]);
    expect(comments.map(({ body }) => body)).toContain(
      "I approved revision 2 of the spec. Bring the plan into line with it.",
    );
    expect([await board.take(), await board.pending()]).toMatchObject([null, [{ content: "New steps" }]]);
    await board.approve();
    expect((await board.runner.push(2)).approvedDocuments).toMatchObject([AMENDED, { body: "New steps" }]);
  });

  test("leaves the plan alone if the text is as it was", async () => {
    const { board, amend } = await boardAtPlan();
    await planned(board);
    await amend(AMENDED.body, SPEC);
    expect((await board.runner.push(1)).approvedDocuments).toContainEqual({ name: "plan", revision: 1, body: "Steps" });
  });

  test("does not wake a ticket in the backlog, whose old plan then counts as unapproved", async () => {
    const { board, ticket, amend } = await boardAtPlan();
    await planned(board);
    await board.moveTicket({ id: ticket.id, status: "Backlog" });
    await amend(AMENDED.body);
    expect([await board.statusOf(ticket), await board.take()]).toEqual(["Backlog", null]);
    await board.moveTicket({ id: ticket.id, status: "Todo" });
    expect((await board.runner.push(1)).approvedDocuments).toEqual([AMENDED]);
  });
});

test("a question leaves the approval alone, and answers go to the writer of the current document", async () => {
  const board = await workflowBoard();
  const ticket = await board.specified({ assignee: "programmer" });
  const say = (body) => board.createComment({ id: ticket.id, body });
  const [asked] = await board.pending();
  const why = await say("Why CSV?");
  const responses = [{ commentId: why.id, takenAs: "question", asked: "Why CSV?", response: "Everything opens it." }];
  await board.write("spec-writer", undefined, { report: { outcome: "done", responses } });
  expect((await board.said(ticket)).at(-1)).toContain("Everything opens it.");
  expect([await board.pending(), await board.take()]).toEqual([[asked], null]);

  const { id: commentId } = await say("q1: Excel. Q2: admins\nQ7: weekly");
  expect((await board.said(ticket)).at(-1)).toBe(
    "The spec has no open question Q7. It asks Q1, Q2. spec-writer still reads your comment.",
  );
  expect((await board.write("spec-writer", "As Excel, for admins")).draft).toMatchObject({
    current: { revision: 1, body: SPEC },
    answered: [
      { commentId, number: 1, text: "Which format?" },
      { commentId, number: 2, text: "Who may export?" },
    ],
  });
  expect(await board.pending()).toMatchObject([{ document: { revision: 2, openQuestions: [] } }]);

  await board.approve();
  await board.write("planner", "Steps");
  await say("Add a test");
  expect((await board.write("planner", "Steps, and a test")).draft.document).toBe("plan");
  expect([await board.take(), (await board.pending()).length]).toEqual([null, 1]);
});

test("an answer that is followed at once by a yes is still applied, and put to the person", async () => {
  const board = await workflowBoard();
  const ticket = await board.specified();
  await board.createComment({ id: ticket.id, body: "Q1: Excel" });
  await board.approve();
  await board.write("spec-writer", "As Excel");
  expect([await board.statusOf(ticket), await board.take()]).toEqual(["Plan", null]);
  await board.approve();
  expect((await board.write("planner", "Steps")).approvedDocuments).toMatchObject([{ body: "As Excel" }]);
});

test("a rejection goes back to the writer with its note, and without one starts nothing", async () => {
  const board = await workflowBoard();
  const ticket = await board.specified();
  await board.answer((await board.pending())[0], "rejected", "Too broad");
  expect(await board.write("spec-writer")).toMatchObject({
    setback: "kickback",
    comments: [{}, { author: { kind: "person" }, body: "I rejected revision 1 of the spec.\n\nToo broad" }],
  });

  await board.answer((await board.pending())[0], "rejected");
  expect([await board.statusOf(ticket), await board.take(), await board.pending()]).toEqual(["Spec", null, []]);
});

test.each(["comment", "retry"])("after its writer fails, a %s takes the ticket back to its stage", async (way) => {
  const board = await workflowBoard();
  const ticket = await board.file({ assignee: "programmer" });
  await board.finish(await board.take(), "permanent");
  expect(await board.statusOf(ticket)).toBe("Blocked");

  await (way === "retry"
    ? board.retryTicket({ id: ticket.id })
    : board.createComment({ id: ticket.id, body: "Again" }));
  await board.write("spec-writer", SPEC);
  expect([await board.statusOf(ticket), await board.take()]).toEqual(["Spec", null]);
  await board.approve();
  expect(await board.statusOf(ticket)).toBe("Plan");
});

test("a ticket in Blocked goes back to its stage under that column's new name", async () => {
  const board = await workflowBoard();
  const ticket = await board.file({ assignee: "programmer" });
  await board.finish(await board.take(), "permanent");
  const { id } = (await board.getBoard()).columns.find(({ name }) => name === "Spec");
  await board.updateColumn({ id, name: "Scoping" });

  await board.createComment({ id: ticket.id, body: "Again" });
  await board.write("spec-writer", SPEC);
  expect([await board.statusOf(ticket), await board.take()]).toEqual(["Scoping", null]);
});

test("a mention starts only whom it names, and what a mentioned writer revises is asked about", async () => {
  const board = await workflowBoard();
  const ticket = await board.specified({ assignee: "programmer" });
  await board.answer((await board.pending())[0], "rejected");
  await board.createComment({ id: ticket.id, body: "@spec-writer only paid orders" });
  await board.write("spec-writer", "Paid orders");
  expect([await board.pending(), await board.take()]).toMatchObject([[{ content: "Paid orders" }], null]);

  await board.createComment({ id: ticket.id, body: "@programmer is this hard?" });
  await board.write("programmer");
  expect(await board.take()).toBe(null);
});

test("a ticket that another agent's failure took from its stage does not go on to the code", async () => {
  const board = await workflowBoard();
  const ticket = await board.specified({ assignee: "programmer" });
  await board.createComment({ id: ticket.id, body: "@reviewer is this safe?" });
  await board.finish(await board.take(), "permanent");
  expect(await board.statusOf(ticket)).toBe("Blocked");

  await board.createComment({ id: ticket.id, body: "Go on" });
  await board.write("spec-writer");
  expect([await board.statusOf(ticket), await board.take(), (await board.pending()).length]).toEqual(["Spec", null, 1]);
});

test("an agent that writes the plan can go on to write the code", async () => {
  const board = await workflowBoard();
  const { automations } = await board.getAutomations();
  automations.find(({ id }) => id === "workflow-plan").actions[0].agent = "programmer";
  await board.putAutomations({ automations });
  await board.file({ status: "Plan" });
  expect((await board.write("programmer", "Steps")).profile.access).toBe("read-only");
  await board.approve();
  expect(await board.runner.push(1)).toMatchObject({ draft: null, profile: { access: "write" } });
});

test("no agent takes a ticket past a stage, and a writer that delivers nothing is reported", async () => {
  const board = await workflowBoard();
  const ticket = await board.file({ assignee: "spec-writer" });
  const lease = await board.take();
  const refusal = await refusalOf(board.as(lease.token).moveTicket({ id: ticket.id, status: "Todo" }));
  expect(refusal.detail).toContain("leaves Spec when a person approves its spec");
  const part = { title: "A part", assignee: "programmer" };
  const { id } = await board.as(lease.token).createTicket({ ...part, status: "Backlog" });
  for (const start of [
    () => board.as(lease.token).createTicket({ ...part, status: "Todo" }),
    () => board.as(lease.token).moveTicket({ id, status: "Todo" }),
  ]) {
    expect((await refusalOf(start())).detail).toContain("No work starts from #1");
  }
  await board.finish(lease, "succeeded");
  expect([await board.statusOf(ticket), await board.pending()]).toEqual(["Spec", []]);
  expect((await board.firingsOf("workflow-spec"))[0].steps[2]).toMatchObject({
    state: "failed",
    detail: expect.stringContaining('has no document "spec"'),
  });

  // The spec is still owed, so a run that also answers a question keeps what it wrote.
  const { id: commentId } = await board.createComment({ id: ticket.id, body: "Where is it?" });
  const responses = [{ commentId, takenAs: "question", asked: "Where is it?", response: "Here now." }];
  await board.write("spec-writer", SPEC, { report: { outcome: "done", responses } });
  expect(await board.pending()).toMatchObject([{ content: SPEC }]);
});

test("the question goes when its ticket is moved or deleted, its document is deleted, or a month passes", async () => {
  const board = await workflowBoard();
  const [moved, deleted, emptied] = [await board.specified(), await board.specified(), await board.specified()];
  await board.specified();
  await board.moveTicket({ id: moved.id, status: "Backlog" });
  await board.deleteTicket({ id: deleted.id });
  await board.deleteDocument({ id: emptied.id, name: "spec" });
  passSeconds(30 * 86_400);
  const states = (await board.listApprovals()).items.map(({ state }) => state);
  expect(states).toEqual(["expired", "withdrawn", "withdrawn", "withdrawn"]);
  expect((await board.firingsOf("workflow-spec")).map(({ state }) => state)).not.toContain("waiting");
});

test("switching off loses nothing, and switching on again keeps a person's edits", async () => {
  const board = await workflowBoard();
  const columns = async () => (await board.getBoard()).columns;
  expect((await columns()).map(({ name }) => name).slice(2, 5)).toEqual(["Spec", "Plan", "Todo"]);
  const ticket = await board.specified();
  await board.updateColumn({ id: (await columns())[3].id, name: "Design" });
  const edited = (await board.getAutomations()).automations;

  expect(await board.putWorkflow({ enabled: false })).toMatchObject({
    enabled: false,
    notices: [{ message: expect.stringContaining("Spec still holds 1 ticket.") }],
  });
  await board.approve();
  expect([await board.statusOf(ticket), await board.take()]).toEqual(["Design", null]);

  expect(await board.putWorkflow({ enabled: true })).toMatchObject({
    stages: [{ column: "Spec" }, { column: "Design", writer: "planner", document: "plan" }],
    notices: [{ message: "It fired for 1 ticket that was already there." }],
  });
  expect([(await board.getAutomations()).automations, (await columns()).length]).toEqual([edited, 9]);
  await board.write("planner", "Steps");
});

test("switching on restores a removed writer as read-only, and refuses a name that a role has", async () => {
  const board = await boardForChanges();
  const [backlog] = (await board.getBoard()).columns;
  await board.deleteMember({ name: "planner" });
  await board.updateColumn({ id: backlog.id, name: "plan" });
  expect((await refusalOf(board.putWorkflow({ enabled: true }))).detail).toContain("backlog column. Rename it first");
  expect([await board.getWorkflow(), (await board.getBoard()).columns.length]).toEqual([
    { enabled: false, stages: [] },
    7,
  ]);

  await board.updateColumn({ id: backlog.id, name: "Ideas" });
  await board.putWorkflow({ enabled: true });
  expect((await board.listMembers()).items.find(({ name }) => name === "planner").profile.access).toBe("read-only");
});

test("open questions and their answers are read as people and models write them", () => {
  const lines = [
    ...[
      "\uFEFF# Spec",
      "1. Not a question",
      "### OPEN QUESTIONS",
      "- **Q1:** Which",
      "  format?",
      "  * **CSV**",
      "  * Excel",
    ],
    ...["```", "Q9: in code", "```", "**q3.** Who?", "", "4) When?", "#### Q5 — How?", "## Risks", "Q6: elsewhere"],
  ];
  expect(openQuestionsIn(lines.join("\r\n"))).toEqual([
    { number: 1, text: "Which format?", choices: ["CSV", "Excel"] },
    { number: 3, text: "Who?", choices: [] },
    { number: 4, text: "When?", choices: [] },
    { number: 5, text: "How?", choices: [] },
  ]);
  const comment = "Q1: yes, q2 : no\r\nQ3) maybe\n**Q4**: sure\n> Q5: quoted\n`Q6: code`, FAQ7: no. What is Q8?";
  expect(numbersAnswered(comment)).toEqual([1, 2, 3, 4]);
});
