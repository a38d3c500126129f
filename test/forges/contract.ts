/** What every forge must do. The board, the runner and git are real; the executor is played through the API. */
import { describe } from "vitest";
import { type Rig, test } from "../runner/rig.ts";
import { openShop, type Shop } from "../runner/shop.ts";
import { git } from "../support/repository.ts";

interface Forge {
  /** Merges as a person would, without Signalbox, and with a squash if the forge can. */
  mergeByHand(branch: string): Promise<void>;
  /** The next merge happens, and whoever asked for it gets an error. Gives a way to tell that this came about. */
  loseNextReply(): Promise<() => boolean | Promise<boolean>>;
  /** Tells the board of a push to the remote, as a webhook would. */
  notice?(): Promise<void>;
}

/** Connects the rig's board to a forge whose repository is `rig.repository.origin`. The runner has not started yet. */
export type ForgeFixture = (rig: Rig) => Promise<Forge>;

export function forgeContract(name: string, connect: ForgeFixture): void {
  const withForge = test.extend<{ world: { shop: Shop; rig: Rig; forge: Forge } }>({
    async world({ createRig }, use) {
      const rig = await createRig({
        config: { checks: ["test ! -e broken.txt"] },
        // The sandbox has its own tests, and a person merges here.
        sandbox: false,
        policy: { maxAttempts: 2, maxRepairs: 0 },
      });
      const forge = await connect(rig);
      await use({ shop: openShop(rig), rig, forge });
    },
  });

  describe.concurrent(`the forge contract: ${name}`, () => {
    withForge(
      "a merge is pinned: a push after approval voids it, also in the instant before",
      async ({ world, expect }) => {
        const { shop, rig, forge } = world;
        const id = await shop.deliver({ "a.txt": "seen\n" });
        rig.startRunner();
        const seen = await shop.ready(id);
        const before = await shop.main();

        const unseen = await shop.pushTo(seen.branch, { "a.txt": "unseen\n" });
        await shop.merge(seen);
        const moved = await shop.ready(id, unseen);
        expect(moved).toMatchObject({ id: seen.id, request: null });
        expect(await shop.main()).toBe(before);

        await shop.merge(moved);
        const merged = await shop.reaches(id, "merged");
        await forge.notice?.();
        expect(merged.mergeCommit).toBe(await shop.main());
        expect(await shop.read("a.txt")).toBe("unseen");
        await shop.ticketIn(id, "Done");
      },
    );

    withForge("a change is checked again when the default branch has moved", async ({ world, expect }) => {
      const { shop, rig, forge } = world;
      const id = await shop.deliver({ "a.txt": "a\n" });
      rig.startRunner();
      const change = await shop.ready(id);

      const broken = await rig.repository.commit({ "broken.txt": "" });
      await shop.merge(change);
      const { evidence } = await shop.changeOnce(id, ({ evidence }) => evidence?.base === broken);
      expect(evidence?.checks).toMatchObject([{ exitCode: 1 }]);
      await shop.ticketIn(id, "Blocked");
      expect(await shop.main()).toBe(broken);

      await git(rig.repository.dir, "rm", "broken.txt");
      await rig.repository.commit({});
      await forge.notice?.();
      await rig.api.recheckChange({ slug: rig.slug, id: change.id });
      const rechecked = await shop.ready(id);
      const harmless = await rig.repository.commit({ "b.txt": "b\n" });
      await shop.merge(rechecked);
      expect((await shop.reaches(id, "merged")).evidence?.base).toBe(harmless);
      expect([await shop.read("a.txt"), await shop.read("b.txt")]).toEqual(["a", "b"]);
    });

    withForge(
      "a change that is merged by hand moves its ticket to Done, and can be reverted",
      async ({ world, expect }) => {
        const { shop, rig, forge } = world;
        const before = await shop.tree();
        const id = await shop.deliver({ "a.txt": "a\n" }, { "b.txt": "b\n" });
        rig.startRunner({ baseIntervalSeconds: 1 });
        const change = await shop.ready(id);
        expect(await rig.status(id)).toBe("Review");

        await forge.mergeByHand(change.branch);
        await forge.notice?.();
        await shop.ticketIn(id, "Done");
        expect((await shop.reaches(id, "merged")).mergeCommit).toBe(await shop.main());

        await rig.api.revertChange({ slug: rig.slug, id: change.id });
        await shop.reaches(id, "reverted");
        expect(await shop.tree()).toBe(before);
      },
    );

    withForge("a retry after a lost reply merges nothing twice", async ({ world, expect }) => {
      const { shop, rig, forge } = world;
      const id = await shop.deliver({ "a.txt": "a\n" });
      rig.startRunner();
      const change = await shop.ready(id);
      const before = await shop.main();

      const wasLost = await forge.loseNextReply();
      await shop.merge(change);
      const { mergeCommit } = await shop.reaches(id, "merged");
      expect(await wasLost()).toBe(true);
      expect(await shop.since(before)).toEqual([mergeCommit]);
    });

    withForge("a revert takes out exactly the change, once", async ({ world, expect }) => {
      const { shop, rig } = world;
      const id = await shop.deliver({ "a.txt": "a\n" }, { "README.md": "# Changed\n" });
      rig.startRunner();
      const change = await shop.ready(id);
      await shop.merge(change);
      await shop.reaches(id, "merged");
      const revert = () => rig.api.revertChange({ slug: rig.slug, id: change.id });

      const clashing = await shop.pushTo("main", { "a.txt": "edited since\n", "later.txt": "later\n" });
      await revert();
      expect((await shop.changeOnce(id, ({ setback }) => setback !== null)).state).toBe("merged");
      expect(await shop.main()).toBe(clashing);

      const before = await shop.pushTo("main", { "a.txt": "a\n" });
      await revert();
      const { revertCommit } = await shop.reaches(id, "reverted");
      expect(await shop.since(before)).toEqual([revertCommit]);
      expect(await rig.origin("ls-tree", "--name-only", "main")).toBe(".agents\nREADME.md\nlater.txt");
      expect(await shop.read("README.md")).toBe("# Sample");
      await expect(revert()).rejects.toThrow("is reverted");
    });
  });
}
