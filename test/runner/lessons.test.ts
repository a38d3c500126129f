import { expect } from "vitest";
import { report, useTool } from "../support/scripted-model.ts";
import { test } from "./rig.ts";

test("a corrected agent proposes a lesson, which a later ticket's prompt carries, and imported memory comes once", async ({
  createRig,
}) => {
  const rig = await createRig({
    files: { ".agents/programmer/memory.md": "- [+2] Number each invoice.\n- The parser is fragile." },
    profile: { access: "read-only" },
  });
  const { api, slug } = rig;
  await api.importLessons({ slug, lessons: [{ rule: "Number each invoice.", agent: "programmer" }] });
  rig.startRunner();
  const lesson = { rule: "Keep money in cents.", why: "A total was off.", appliesWhen: "Invoices" };
  const id = await rig.assign([
    report("Done."),
    useTool("StructuredOutput", { outcome: "done", summary: "Mended.", lesson }),
  ]);
  await rig.ended(id);
  expect(rig.model.requests[0].latest).not.toContain("propose one lesson");

  await api.createComment({ slug, id, body: "Never use floats for money." });
  const { proposedLessonId } = await rig.ended(id, 2);
  expect(rig.model.requests.at(-1).latest).toContain("you may propose one lesson");
  await api.decideLesson({ slug, id: proposedLessonId, decision: "accepted" });

  const later = await rig.ended(await rig.assign([report("Sent.")], { title: "Send the invoice" }));
  const { system, latest } = rig.model.requests.at(-1);
  expect(later.lessonIds.toSorted()).toEqual([1, proposedLessonId]);
  expect(latest).toContain(`<lesson id="${proposedLessonId}">\nKeep money in cents.\nWhy: A total was off.`);
  expect(`${system}${latest}`.split("Number each invoice.")).toHaveLength(2);
  expect(system).toContain("The parser is fragile.");
});
