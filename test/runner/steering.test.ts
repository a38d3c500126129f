import { bash, report } from "../support/scripted-model.ts";
import { commit, gate, test, until } from "./rig.ts";
import { openShop } from "./shop.ts";

test("an answering run's edits reach no branch, a directive's do, and after the merge they go to a fresh one", async ({
  createRig,
  expect,
}) => {
  const rig = await createRig({ sandbox: false, config: { checks: ["true"] }, policy: { leaseSeconds: 20 } });
  const { api, slug, origin } = rig;
  const shop = openShop(rig);
  const respond = (takenAs, response) => (request) => {
    const commentId = Number(
      /## What to respond to\s+Comment (\d+)/.exec(request.conversation.split("# Ticket #").at(-1))?.[1],
    );
    return report("Finished.", { responses: [{ commentId, takenAs, asked: "About the total", response }] });
  };
  const answering = gate();
  const id = await rig.assign([
    ...[commit("one"), report("First.")],
    ...[commit("meddling"), bash("echo loose > loose.txt"), answering.step],
    ...[commit("two"), respond("directive", "Added two.")],
    ...[commit("three"), respond("directive", "Added three.")],
  ]);
  rig.startRunner();
  const before = await shop.ready(id);

  await api.createComment({ slug, id, body: "Why one?" });
  const request = await answering.reached;
  await until(() => origin("for-each-ref", "refs/signalbox"));
  answering.answer(respond("question", "It comes first.")(request));
  expect(await rig.ended(id, 2)).toMatchObject({ state: "succeeded", change: null });
  expect(await shop.ready(id)).toEqual(before);
  expect([await origin("rev-parse", "signalbox/1"), await origin("for-each-ref", "refs/signalbox")]).toEqual([
    before.head,
    "",
  ]);
  expect(await rig.comments(id)).toContain("It comes first.");

  await api.createComment({ slug, id, body: "Add two." });
  const head = (await rig.ended(id, 3)).change?.commit;
  expect(await origin("diff", "--name-only", "main", "signalbox/1")).toBe("one.txt\ntwo.txt");
  await shop.merge(await shop.ready(id, head));
  await shop.ticketIn(id, "Done");

  await api.createComment({ slug, id, body: "Add three." });
  expect(await shop.ready(id)).toMatchObject({ branch: "signalbox/1-2" });
  expect(await origin("rev-parse", "signalbox/1-2~")).toBe(await shop.main());
  expect(await origin("branch", "--format=%(refname:short)", "--contains", "signalbox/1-2")).toBe("signalbox/1-2");
  expect((await api.listCycles({ slug })).items).toMatchObject([
    { text: "Add three.", directives: [{ response: "Added three." }] },
    { text: "Add two." },
  ]);
});
