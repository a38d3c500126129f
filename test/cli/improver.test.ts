import { expect, onTestFinished } from "vitest";
import { startControlPlane } from "../support/control-plane.ts";
import { denyTwice } from "../support/denials.ts";
import { test } from "./command.ts";

test("an admin answers suggestions, and looks at the improver's turn before running it", async ({ machine }) => {
  const plane = await startControlPlane();
  onTestFinished(() => plane.stop());
  const { slug } = await plane.api.createBoard({ name: "Shop" });
  await denyTwice(plane, slug);
  const said = async (...args: string[]) =>
    (await machine.signalbox([...args, "--board", slug, "--data", plane.dataFolder])).stdout;

  expect(await said("agent", "suggestions")).toMatch(/programmer +Bash\(npm test \*\) +2 times in 2 runs/);
  expect(await said("agent", "grant", "programmer", "Bash(npm test *)")).toContain("from its next run");
  await said("agent", "dismiss", "programmer", "WebFetch(domain:docs.example.com)");
  expect((await plane.api.listSuggestions({ slug })).items).toEqual([]);

  expect(await said("improver", "show")).toMatch(/It would run now.*failure +programmer +#2.*denial/s);
  expect(await said("improver", "run", "--brief", "pipeline")).toBe("Not run. Nothing is new.");
  expect(await said("improver", "run")).toMatch(/^Job \d+ runs the improver on 3 findings/);
});
