import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { limits } from "../../protocol/limits.ts";
import { git } from "../support/repository.ts";
import { writeStandIn } from "../support/stand-in.ts";
import { test, until } from "./rig.ts";

test("each new commit is told once: through an outage, by two runners, and never again after a force-push", async ({
  createRig,
}) => {
  const rig = await createRig();
  const { api, slug, proxy, repository } = rig;
  await rig.addCommand(
    "git",
    `case "$*" in *ls-remote*) echo >> ${rig.dir}/looks;; esac; PATH=\${PATH#*:} exec git "$@"`,
  );
  const looks = async () => (await readFile(join(rig.dir, "looks"), "utf8")).length;
  const requests = () => proxy.seen.filter(({ path }) => path.endsWith("/base")).length;
  async function afterLooks(more: number) {
    const wanted = (await looks()) + more;
    await until(async () => (await looks()) >= wanted);
  }
  async function told() {
    const head = await rig.origin("rev-parse", "main");
    await until(async () => (await api.getBase({ slug })).head === head);
    const { items } = await api.listEvents({ slug });
    return items.filter(({ type }) => type === "base.moved").flatMap(({ data }) => data.commits);
  }
  const subjects = async () => (await told()).map(({ subject }) => subject);

  const options = { url: proxy.url, baseIntervalSeconds: 0.3 };
  rig.startRunner(options);
  expect(await told()).toEqual([]);
  await afterLooks(1);
  const asked = requests();
  await afterLooks(3);
  expect(requests()).toBe(asked);

  proxy.fault = (path) => (path.endsWith("/base") ? "refuse" : undefined);
  const commit = await repository.commit({}, `${"x".repeat(400)}\n\nBody`);
  await until(() => requests() > asked + 1);
  proxy.fault = () => undefined;
  expect(await told()).toEqual([{ commit, authorEmail: "owner@example.com", subject: `${"x".repeat(299)}…` }]);
  expect(rig.logged.filter((line) => line.includes("cannot be told of new commits"))).toHaveLength(1);

  // An older control plane is asked once for each move.
  await afterLooks(1);
  proxy.fault = (path) => (path.endsWith("/base") ? "no-such-route" : undefined);
  const before = requests();
  await repository.commit({}, "Unheard");
  await until(() => requests() > before);
  await afterLooks(3);
  expect(requests()).toBe(before + 1);
  proxy.fault = () => undefined;

  await rig.startRunner({ ...options, stateDir: join(rig.dir, "second") }).ready;
  expect(await subjects()).toHaveLength(2);
  const many = Array.from({ length: limits.commitsPerReport + 2 }, (_, index) => `Step ${index}`);
  for (const subject of many) await git(repository.dir, "commit", "--allow-empty", "--message", subject);
  await git(repository.dir, "push");
  expect((await subjects()).slice(2)).toEqual(many.slice(2));

  await git(repository.dir, "commit", "--amend", "--allow-empty", "--message=Reworded");
  await git(repository.dir, "push", "--force");
  await told();
  await repository.commit({}, "Afterwards");
  expect((await subjects()).slice(2)).toEqual([...many.slice(2), "Afterwards"]);
  expect(rig.model.requests).toEqual([]);
});

test("a waiting change is tried once for each head, however many runs end meanwhile", async ({ createRig }) => {
  const rig = await createRig();
  await rig.api.updatePolicy({ slug: rig.slug, requireReview: false });
  await rig.addCommand("git", `echo "$*" >> ${rig.dir}/calls; PATH=\${PATH#*:} exec git "$@"`);
  const main = await rig.origin("rev-parse", "main");
  const tries = async (commit: string) =>
    (await readFile(join(rig.dir, "calls"), "utf8")).split(`--is-ancestor ${main} ${commit}`).length - 1;
  rig.startRunner({ claudePath: await writeStandIn(rig.dir, "echo $$ > work.txt"), baseIntervalSeconds: 0.3 });

  const commits = [];
  while (commits.length < 3) {
    commits.push((await rig.ended(await rig.assign([]))).change.commit);
    await until(() => tries(commits.at(-1)));
  }
  expect(await Promise.all(commits.map(tries))).toEqual([1, 1, 1]);

  await rig.origin("update-ref", "refs/heads/main", commits[0]);
  await until(async () => (await rig.status(1)) === "Done");
});
