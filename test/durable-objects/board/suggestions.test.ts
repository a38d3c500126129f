import { expect, test } from "vitest";
import { limits } from "../../../protocol/limits.ts";
import { admin, newBoard, newPerson, passSeconds, refusalOf } from "../../support/workerd.ts";

const name = "programmer";
const rule = "Bash(npm test *)";
const denied = (command, suggested = `Bash(${command})`) => ({ tool: "Bash", input: command, rule: suggested });

async function strictBoard(allowedTools = ["Bash(git status)"]) {
  const board = await newBoard();
  await board.updateMember({ name, profile: { allowedTools } });
  return {
    ...board,
    rules: async () => (await board.listSuggestions()).items.map((each) => each.rule),
    async deny(...denials) {
      await board.todo();
      return (await board.finish(await board.take(), "succeeded", { denials })).run.id;
    },
  };
}

test("a rule that is denied in two runs is suggested, and only an admin grants it, on the record", async () => {
  const board = await strictBoard();
  const first = await board.deny(denied("npm test a", rule), denied("npm test b", rule), denied("make"));
  expect(await board.rules()).toEqual([]);
  const second = await board.deny(denied("npm test c", rule));
  expect((await board.listSuggestions({ agent: name })).items).toMatchObject([
    { rule, denials: 3, runs: 2, examples: ["npm test c", "npm test a", "npm test b"], runIds: [second, first] },
  ]);

  const editor = board.as((await newPerson({ role: "editor" })).token);
  expect((await refusalOf(editor.grantSuggestion({ name, rule }))).status).toBe(403);
  for (const other of ["Bash", "Bash(make)"]) {
    expect((await refusalOf(board.grantSuggestion({ name, rule: other }))).status).toBe(404);
  }
  expect((await board.grantSuggestion({ name, rule })).profile.allowedTools).toEqual(["Bash(git status)", rule]);
  await board.fireAlarm();
  const audited = await admin.listAudit({ board: board.slug, operation: "grantSuggestion" });
  expect(audited.items).toMatchObject([{ actor: { name: "owner" }, input: expect.stringContaining(rule) }]);
  expect(await board.rules()).toEqual([]);
});

test("what was refused on purpose is never suggested, and no rule is wider than one command or host", async () => {
  const board = await strictBoard(["Bash"]);
  const denials = [denied("make"), { tool: "WebFetch", input: "http://localhost" }];
  await board.deny(...denials);
  await board.deny(...denials);
  await board.updateMember({ name, profile: { allowedTools: [] } });
  expect(await board.rules()).toEqual([]);

  await board.todo();
  const lease = await board.take();
  for (const wide of ["Bash", "Bash(*)", "Bash( *)", "Bash(a:*)", "Bash(a),Edit(b)", "WebFetch(domain:*.com)"]) {
    const refusal = await refusalOf(board.finish(lease, "succeeded", { denials: [denied("a", wide)] }));
    expect(refusal.name).toBe("invalid-input");
  }
});

test("a dismissed rule stays away and a recurring one stays, while one-offs make room for each other", async () => {
  const board = await strictBoard();
  const [dismissed, kept, forgotten] = ["make", "just", "task"].map((command) => denied(command));
  await board.deny(dismissed, kept, forgotten);
  await board.deny(dismissed, kept);
  await board.dismissSuggestion({ name, rule: dismissed.rule });
  passSeconds(1);
  for (let run = 0; run < limits.deniedRulesPerAgent / limits.reportItems; run++) {
    await board.deny(...Array.from({ length: limits.reportItems }, (_, index) => denied(`touch ${run}-${index}`)));
  }
  await board.deny(dismissed, forgotten);
  await board.deny(dismissed);
  expect(await board.rules()).toEqual([kept.rule]);
});
