import { expect } from "vitest";
import { writeFiles } from "../support/repository.ts";
import { bash, report } from "../support/scripted-model.ts";
import { commit, gate, test, until } from "./rig.ts";

test.concurrent("a secret in a diff is never pushed", async ({ createRig }) => {
  const value = "9f8e7d6c5b4a39281706f5e4";
  const rig = await createRig({
    files: { ".gitignore": ".env\n" },
    config: { copy: [".env"] },
    policy: { maxAttempts: 2, leaseSeconds: 9 },
  });
  await writeFiles(rig.repository.dir, { ".env": `MAIL_KEY=${value}\n` });
  rig.startRunner();
  const [first, second] = [gate(), gate()];
  const id = await rig.assign([
    bash("(echo '# Mail'; cat .env) > mail.conf && git add -A && git commit -qm 'Set up mail'"),
    first.step,
    second.step,
    commit("one"),
    report("Removed."),
  ]);

  await first.reached;
  const [{ id: runId }] = await rig.runs(id);
  await until(async () => (await rig.log(runId)).some(({ text }) => text.includes("only on this runner")));
  first.answer(report("Done."));
  expect(await rig.ended(id)).toMatchObject({ state: "retryable", reason: "secret-found", change: null });
  const { latest } = await second.reached;
  expect(latest).toContain("mail.conf:2 has a value from a copied file");
  expect(latest).not.toContain(value);
  expect(await rig.origin("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");

  second.answer(bash("sed -i.old 2d mail.conf && rm mail.conf.old"));
  expect(await rig.ended(id, 2)).toMatchObject({ state: "succeeded", change: { files: 2 } });
  const everyObject = await rig.origin("cat-file", "--batch-all-objects", "--batch");
  expect(everyObject).toContain("# Mail");
  expect(everyObject).not.toContain(value);
});
