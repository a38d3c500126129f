import assert from "node:assert/strict";
import type { OperationName } from "../../../protocol/operations.ts";
import { REPOSITORY, TOKEN } from "../../forges/github/operations.ts";
import { PAGER, STANDBY } from "../outside/channels.ts";
import { GITHUB } from "../outside/github.ts";
import { siteOf, slugs, type World } from "../world.ts";

export const STUCK_SECONDS = 600;
export const HEARTBEAT_SECONDS = 180;

/** Beside the defaults: a chain that waits in every way, a loop, a queue behind a count, and a timer. */
export const chains = [
  {
    id: "close",
    trigger: { type: "statusChange", to: "Review" },
    conditions: [{ type: "priority", priorities: ["low"] }],
    actions: [
      { type: "runAgent", agent: "auditor" },
      { type: "askApproval", title: "Close?" },
      { type: "moveTicketStatus", to: "Done" },
    ],
  },
  {
    id: "loop",
    trigger: { type: "statusChange", to: "Review" },
    conditions: [{ type: "priority", priorities: ["high"] }],
    actions: [{ type: "moveTicketStatus", to: "Todo" }],
  },
  {
    id: "pull",
    trigger: { type: "ticketInColumn", columns: ["Backlog"], assigneeSlug: "owner" },
    conditions: [{ type: "ticketCountInColumn", columns: ["InProgress"], sameAssignee: true }],
    actions: [{ type: "moveTicketStatus", to: "InProgress" }],
  },
  { id: "timer", trigger: { type: "interval", seconds: 600 }, actions: [{ type: "runAgent", agent: "groomer" }] },
];

export type Project = Awaited<ReturnType<typeof setUp>>[number];

/** Makes the channels, and each board with a policy of the seed's choosing, a canary and a heartbeat. */
export async function setUp({ ask, fate: { dice } }: World) {
  async function must<Name extends OperationName>(name: Name, fields: object) {
    const reply = await ask(name, fields);
    assert.ok(reply, `${name} was refused`);
    return reply;
  }

  const standby = await must("createChannel", {
    type: "webhook",
    name: "Standby",
    url: `https://${STANDBY}`,
    standby: true,
  });
  await must("createChannel", { type: "webhook", name: "Pager", url: `https://${PAGER}`, fallbackId: standby.id });

  const projects = [];
  for (const slug of slugs) {
    await must("createBoard", { name: slug });
    await must("updatePolicy", {
      ...{ slug, leaseSeconds: 30, backoffSeconds: 5, runBudgetUsd: 2, dailyRuns: null, chainDepth: 6 },
      ...{ stuckSeconds: STUCK_SECONDS, watchSeconds: 60, autoMerge: true, autoRevert: true },
      maxAttempts: dice.between(2, 3),
      maxConcurrentRuns: dice.between(1, 3),
      maxRepairs: dice.between(1, 3),
      dailyMerges: dice.pick([3, 20, 20]),
      dailyBudgetUsd: dice.pick([15, 60, 200]),
    });
    if (dice.chance(0.3)) await must("updateMember", { slug, name: "reviewer", profile: { autonomy: "ask" } });
    const { automations } = await must("getAutomations", { slug });
    await must("putAutomations", { slug, automations: [...automations, ...chains] });
    if (slug === "github") {
      const credential = { type: "token", token: TOKEN };
      await must("connectGitHub", { slug, repository: REPOSITORY, apiUrl: `https://${GITHUB}/api/v3`, credential });
    }

    const url = `https://${siteOf(slug)}`;
    await must("createMonitor", { slug, kind: "canary", name: "Site", url, intervalSeconds: 240 });
    const timing = { periodSeconds: HEARTBEAT_SECONDS, graceSeconds: 60 };
    const heartbeat = await must("createMonitor", { slug, kind: "heartbeat", name: "Backup", ...timing });
    projects.push({ slug, defaults: automations, heartbeat });
  }
  return projects;
}
