import { randomUUID } from "node:crypto";
import { type Client, createClient } from "../../protocol/client.ts";
import { routes } from "../../protocol/operations.ts";
import type { ControlPlane } from "../support/control-plane.ts";

/** The product or its floor. The same code drives both, so they make the same round trips. */
export interface Side {
  url: string;
  /** With an editor's token. */
  api: Client;
  /** Resolves with a runner's token. */
  openBoard(slug: string): Promise<string>;
  /** Resolves with its ping address. */
  addHeartbeat(slug: string, name: string): Promise<string>;
}

const lifted = { dailyRuns: null, dailyBudgetUsd: null, maxConcurrentRuns: 10_000 };

/** Nothing that is timed uses the admin secret, which is checked without a look at D1. */
export async function productOn({ url, api, apiFor }: ControlPlane): Promise<Side> {
  await api.updateAlertSettings({ reportsPerMinute: null });
  return {
    url,
    api: apiFor((await api.createToken({ name: "bench", role: "editor" })).token),
    async openBoard(slug) {
      await api.createBoard({ name: slug, slug });
      await api.updatePolicy({ slug, ...lifted });
      return (await api.createToken({ name: slug, role: "runner", board: slug })).token;
    },
    async addHeartbeat(slug, name) {
      const { pingUrl } = await api.createMonitor({ slug, kind: "heartbeat", name, periodSeconds: 3600 });
      return pingUrl;
    },
  };
}

/** Opens a board, and gives a runner's two requests on it. As a real runner's, a claim has an idempotency key. */
export async function runnerOn(side: Side, slug: string) {
  const token = await side.openBoard(slug);
  const api = createClient(routes, { url: side.url, token });
  return {
    token,
    claim: () => api.claim({ slug, runner: "bench" }, { idempotencyKey: randomUUID() }),
    complete: ({ id, fence }) => api.completeRun({ slug, id, fence, outcome: "succeeded" }),
  };
}

export const ticket = { title: "Round the totals", description: "They are a cent off.", assignee: "programmer" };
