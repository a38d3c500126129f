import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git } from "../support/repository.ts";
import { forgeContract } from "./contract.ts";

forgeContract("plain git", async ({ repository, dir }) => ({
  async mergeByHand(branch) {
    await git(repository.dir, "pull", "--squash", "origin", branch);
    await repository.commit({}, "Squash it");
  },

  async loseNextReply() {
    // The remote dies with the branch moved and its answer unsent.
    const lost = join(dir, "lost");
    const script = `[ "$1" = committed ] && grep -q refs/heads/main && [ ! -e ${lost} ] && touch ${lost} && kill -KILL $PPID`;
    await writeFile(join(repository.origin, "hooks/reference-transaction"), `#!/bin/sh\n${script}\nexit 0\n`, {
      mode: 0o755,
    });
    return () => existsSync(lost);
  },
}));
