import { afterAll, expect } from "vitest";
import { forgeContract } from "./contract.ts";
import { loseAnswer } from "./github/answers.ts";
import { deliver, type StandIn, startStandIn } from "./github/stand-in.ts";

const standIns: StandIn[] = [];
afterAll(async () => {
  await Promise.all(standIns.map(({ close }) => close()));
  expect(standIns.flatMap(({ faults }) => faults)).toEqual([]);
});

forgeContract("GitHub", async ({ api, slug, repository }) => {
  const github = await startStandIn(repository.origin);
  standIns.push(github);
  await api.connectGitHub({ slug, ...github.connection });
  const webhook = await api.getGitHubWebhook({ slug });

  return {
    async mergeByHand() {
      await github.merge(github.pulls[0], "Squash it", "squash");
    },
    async loseNextReply() {
      github.meddleOnce("pulls/merge", loseAnswer);
      return () => github.statusesOf("pulls/merge").includes(502);
    },
    async notice() {
      await deliver(webhook, JSON.stringify({ pull_request: { number: 1 } }));
    },
  };
});
