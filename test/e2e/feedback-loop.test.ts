import { expect } from "vitest";
import { commit, test, until } from "../runner/rig.ts";
import { type Answer, type ModelRequest, report, type Step, useTool } from "../support/scripted-model.ts";

const FIRST_SPEC = `# Export orders

Orders download as a file, with dates such as 3/4/41.

## Open questions

Q1: Which format?
- CSV (assumed)
- Excel`;
const SPEC = "# Export orders\n\nOrders download as an Excel file, with dates in ISO 8601.";
const PLAN = "1. Add export.txt.";
const RULE = "Dates in an export are written in ISO 8601";

const writeDocument = (id: number, name: string, body: string, ifRevision = 0) =>
  useTool("mcp__board__write_document", { id, name, body, ifRevision });

test("a vague ticket goes through a corrected spec to a change, and a later one is given the lesson", async ({
  createRig,
}) => {
  const rig = await createRig({ policy: { requireReview: true } });
  const { api, slug, model } = rig;
  const is = (agent: string) => (request: ModelRequest) => request.system.includes(`You are the agent "${agent}"`);

  /** Scripts the agent's next run, and resolves with the first request that the model gets in it. */
  function script(agent: string, first: Answer, ...rest: Step[]) {
    const { promise, resolve } = Promise.withResolvers<ModelRequest>();
    const noting: Step = (request) => {
      resolve(request);
      return first;
    };
    model.script(is(agent), [noting, ...rest]);
    return promise;
  }
  const asked = (name: string, revision: number) =>
    until(async () => {
      const { items } = await api.listApprovals({ slug, state: "pending" });
      return items.find(({ document }) => document?.name === name && document.revision === revision);
    });
  const approve = ({ id, digest }) => api.decideApproval({ slug, id, digest, decision: "approved" });

  await api.putWorkflow({ slug, enabled: true });
  await api.createTicket({ slug, title: "Export customers", description: "One row for each", status: "Done" });
  const { id } = await api.createTicket({ slug, title: "Some kind of export?", status: "Spec" });
  const drafting = script("spec-writer", writeDocument(id, "spec", FIRST_SPEC), report("Wrote the spec."));
  rig.startRunner();

  const first = await asked("spec", 1);
  expect((await drafting).latest).toMatch(/<related-work>\n## #1: Export customers/);
  expect((await drafting).tools).not.toContain("Write");
  expect(first.document?.openQuestions).toEqual([
    { number: 1, text: "Which format?", choices: ["CSV (assumed)", "Excel"] },
  ]);

  const lesson = { rule: RULE, why: "3/4/41 is read two ways", appliesWhen: "Specifying an export" };
  const directive = { takenAs: "directive" as const, asked: "Write dates in ISO 8601", response: "The spec says so." };
  const correcting = script("spec-writer", writeDocument(id, "spec", SPEC, 1), ({ conversation }) => {
    const commentId = Number(/Comment (\d+) answers/.exec(conversation)?.[1]);
    return report("Corrected.", { lesson, responses: [{ ...directive, commentId }] });
  });
  const comment = await api.createComment({ slug, id, body: "Q1: Excel. And we always write dates in ISO 8601." });
  await rig.ended(id, 2);
  const second = await asked("spec", 2);
  expect((await correcting).latest).toContain(`Comment ${comment.id} answers Q1`);
  expect([second.content, (await api.getApproval({ slug, id: first.id })).state]).toEqual([SPEC, "withdrawn"]);

  const [proposed] = (await api.listLessons({ slug, state: "proposed" })).items;
  expect(proposed).toMatchObject({ ...lesson, ticketId: id });
  expect((await api.listCycles({ slug })).items).toMatchObject([
    { stage: "spec", text: comment.body, directives: [{ asked: directive.asked }], lesson: { id: proposed.id } },
  ]);
  await api.decideLesson({ slug, id: proposed.id, decision: "accepted", ifRevision: proposed.revision });

  const planning = script("planner", writeDocument(id, "plan", PLAN), report("Wrote the plan."));
  await approve(second);
  const approvedSpec = `<approved-document name="spec" revision="2">\n${SPEC}\n</approved-document>`;
  expect((await planning).latest).toContain(approvedSpec);

  const coding = script("programmer", commit("export"), report("Added the export."));
  const reviewing = script("reviewer", useTool("StructuredOutput", { verdict: "approve", summary: "As specified." }));
  await approve(await asked("plan", 1));
  for (const { latest } of [await coding, await reviewing]) {
    expect(latest).toContain(approvedSpec);
    expect(latest).toContain(`<approved-document name="plan" revision="1">\n${PLAN}\n`);
  }
  await rig.ended(id, 5);
  expect([await rig.status(id), await rig.origin("show", `signalbox/${id}:export.txt`)]).toEqual(["Review", "export"]);

  const later = script("spec-writer", writeDocument(id + 1, "spec", "# Export refunds"), report("Wrote the spec."));
  await api.createTicket({ slug, title: "Export the refunds too", status: "Spec" });
  const { conversation } = await later;
  expect(conversation).toContain(`<lesson id="${proposed.id}">\n${RULE}`);
  expect(conversation).not.toContain(comment.body);
  expect(await rig.ended(id + 1)).toMatchObject({ state: "succeeded", lessonIds: [proposed.id] });
}, 300_000);
