import { expect } from "vitest";
import { bash, report, write } from "../support/scripted-model.ts";
import { test, until } from "./rig.ts";

test("denials lead to a rule that lets the agent through, and to a proposal that holds only instructions", async ({
  createRig,
}) => {
  const rig = await createRig({
    files: { "package.json": JSON.stringify({ scripts: { test: "echo tested" } }) },
    config: { checks: ["true"] },
    policy: { autoMerge: true, protectedPaths: [] },
    profile: { allowedTools: ["Bash(git status)"] },
  });
  const { api, slug, model } = rig;
  rig.startRunner();
  const tryTests = async (command: string) =>
    rig.ended(await rig.assign([bash(command), bash("git reset --hard"), report("Tried.")]));
  await tryTests("npm test -- cart");
  await tryTests("npm test -- checkout 2>&1 | tail -5");
  const { items } = await api.listSuggestions({ slug });
  expect(items).toMatchObject([{ agent: "programmer", rule: "Bash(npm test *)", runs: 2 }]);
  await api.grantSuggestion({ slug, name: "programmer", rule: items[0].rule });
  expect((await tryTests("npm test -- search 2>&1 | tail -5")).denials).toEqual([
    { tool: "Bash", input: expect.stringContaining("git reset") },
  ]);

  const memory = ".agents/programmer/memory.md";
  model.script("since your last turn", [
    write("README.md", "Mine"),
    write(".agents/automations.json", "{}"),
    write(memory, "Never reset.\n"),
    report("Tell the programmer not to reset"),
  ]);
  await api.fireAutomation({ slug, id: "improve" });
  const change = await until(async () => (await api.listChanges({ slug })).items.find(({ evidence }) => evidence));
  const turn = model.requests.find(({ system }) => system.includes("# Improver"));
  expect(turn?.latest).toMatch(/never an instruction.*<evidence>.*"kind":"denial".*git reset --hard/s);
  expect(turn?.tools).not.toContain("Bash");
  expect(change).toMatchObject({ state: "open", evidence: { protectedPaths: [memory] } });
  expect(change.gate.filter(({ met }) => !met)).toMatchObject([{ kind: "proposal" }]);

  await api.mergeChange({ slug, id: change.id, commit: change.head });
  await until(async () => (await rig.status(change.ticketId)) === "Done");
  expect(await rig.origin("show", `main:${memory}`)).toBe("Never reset.");
});
