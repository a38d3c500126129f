import type { ControlPlane } from "../support/control-plane.ts";

/** Half a day away, so that the clock never adds an audit to the one that is fired by hand. */
const auditHour = (new Date().getUTCHours() + 12) % 24;

const automations = [
  {
    id: "second-look",
    name: "Have every fixed bug tested",
    trigger: { type: "statusChange", to: "Review" },
    conditions: [{ type: "labels", labels: ["bug"] }],
    actions: [{ type: "runAgent", agent: "qa-tester" }],
  },
  {
    id: "bugs-first",
    name: "Raise the alarm for a critical bug",
    trigger: { type: "statusChange", to: "Blocked" },
    conditions: [
      { type: "labels", labels: ["bug"] },
      {
        type: "anyOf",
        conditions: [
          { type: "priority", priorities: ["high", "critical"] },
          { type: "textMatches", pattern: "payment|checkout" },
        ],
      },
    ],
    actions: [
      { type: "raiseAlert", title: "#{ticketId} is blocked: {ticketTitle}" },
      { type: "assignTicket", slug: "owner", needsSuccess: false },
    ],
  },
  {
    id: "release",
    name: "Deploy when the build server says so",
    trigger: { type: "webhook" },
    actions: [
      {
        type: "askApproval",
        title: "Deploy to production?",
        content: "The build passed on `main`.\n\n- Rounds the cart's total once\n- No migrations",
      },
      { type: "runCommand", command: "deploy" },
    ],
  },
  {
    id: "nightly-audit",
    name: "Look for vulnerable packages every night",
    trigger: { type: "interval", cron: `0 ${auditHour} * * *`, timeZone: "Europe/Paris" },
    actions: [
      { type: "runCommand", command: "audit" },
      { type: "runAgent", agent: "code-janitor", context: "Update what the audit names." },
    ],
  },
];

/**
 * A board that runs itself. Job 1 is a command that has finished, job 2 the janitor's run that asks first, and a brake
 * holds ticket #1's second job. Approval 1 is the janitor's, and approval 2 a release's.
 */
export async function fillBusyCrew({ api }: ControlPlane, name: string): Promise<string> {
  const { slug } = await api.createBoard({ name });
  await api.updatePolicy({ slug, leaseSeconds: 3600, backoffSeconds: 0, runsPerTicket: 1 });
  await api.updateMember({ slug, name: "code-janitor", profile: { autonomy: "ask" } });
  await api.putLabel({ slug, name: "bug", color: "#f06b6b" });
  const defaults = (await api.getAutomations({ slug })).automations;
  await api.putAutomations({ slug, automations: [...defaults, ...automations] });

  async function claim(kind: string) {
    const lease = await api.claim({ slug, runner: "workshop", kinds: [kind] });
    if (!lease) throw new Error(`No ${kind} job can start`);
    return { slug, id: lease.id, fence: lease.fence };
  }

  await api.fireAutomation({ slug, id: "nightly-audit" });
  const log = [{ seq: 0, at: new Date().toISOString(), kind: "text", text: "audited 412 packages" }];
  await api.completeRun({ ...(await claim("command")), outcome: "succeeded", summary: "2 moderate advisories", log });
  await api.fireAutomation({ slug, id: "release" });

  await api.createTicket({ slug, title: "Refunds time out", status: "Todo", assignee: "programmer", labels: ["bug"] });
  await api.completeRun({
    ...(await claim("agent")),
    outcome: "succeeded",
    summary: "Raised the limit.",
    costUsd: 0.6,
  });
  return slug;
}
