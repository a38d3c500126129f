/** What can happen in one step. Requests are only put in flight; the network decides when and how often they arrive. */
import { kinds, success } from "./work.ts";
import { person } from "./world.ts";

const runner = { kind: "runner", name: "runner", role: "runner", credentialId: "runner" };
const statuses = ["Backlog", "Todo", "Todo", "Todo", "InProgress", "Blocked", "Review", "Done"];
const assignees = ["programmer", "programmer", "reviewer", "owner", null];

const endings = [
  { outcome: "succeeded", report: { outcome: "done", summary: "Done" } },
  { outcome: "succeeded", report: { outcome: "blocked", summary: "Stuck" } },
  { outcome: "retryable", reason: "overloaded" },
  { outcome: "retryable", reason: "crashed", costUsd: null },
  { outcome: "retryable", reason: "slept" },
  { outcome: "permanent", reason: "run-budget" },
  { outcome: "deferred", reason: "usage-limit", afterSeconds: 90 },
  { outcome: "deferred", afterSeconds: 40 },
];

export function createActors(world) {
  const { pick, chance, random } = world;
  /** Every lease that a runner has heard of. Old ones stay, so that their holders can return as zombies. */
  const leases = [];
  let keys = 0;

  const request = (name, input, actor, onReply = undefined) =>
    world.inFlight.push({ name, input, actor, onReply, key: `key-${keys++}` });
  const someTicket = () => pick(world.query("select id from tickets order by id desc limit 12"))?.id ?? 1;
  const withLease = (act) => () => leases.length > 0 && act(pick(leases.slice(chance(0.8) ? -3 : -12)));
  const asAgent = ({ id, fence }) => ({
    kind: "agent",
    name: "agent",
    role: "agent",
    credentialId: id,
    run: { id, fence },
  });

  function finish({ id, fence, budgetUsd, brief }) {
    const { afterSeconds, ...ending } = chance(0.5)
      ? { outcome: "succeeded", ...success(world, brief) }
      : pick(endings);
    const retryAt = afterSeconds && new Date(world.now + afterSeconds * 1000).toISOString();
    const costUsd = Math.floor(random() * budgetUsd * 100) / 100;
    request("completeRun", { id, fence: chance(0.05) ? fence - 1 : fence, costUsd, retryAt, ...ending }, runner);
  }

  function decideOnChange() {
    const change = pick(world.query('select id, head as "commit" from changes order by id desc limit 4'));
    const name = pick(["mergeChange", "mergeChange", "revertChange", "recheckChange", "closeChange"]);
    if (change) request(name, { ...change, reason: pick([undefined, "Needed now"]) }, person);
  }

  function answer() {
    const approval = pick(world.query("select id, digest from approvals order by id desc limit 4"));
    if (approval) request("decideApproval", { ...approval, decision: chance(0.8) ? "approved" : "rejected" }, person);
  }

  const weighted = [
    [3, () => request("createTicket", { title: "Work", status: pick(statuses), assignee: pick(assignees) }, person)],
    [2, () => request("moveTicket", { id: someTicket(), status: pick(statuses) }, person)],
    [
      1,
      () =>
        request(
          "updateTicket",
          { id: someTicket(), assignee: pick(assignees), priority: pick(["low", "high"]) },
          person,
        ),
    ],
    [0.3, () => request("updateTicket", { id: someTicket(), dependsOn: [someTicket()] }, person)],
    [2, () => request("createComment", { id: someTicket(), body: "More" }, person)],
    [0.3, () => request("deleteTicket", { id: someTicket() }, person)],
    [0.5, () => request("retryTicket", { id: someTicket() }, person)],
    [0.5, withLease(({ job }) => request("stopJob", { id: job.id }, person))],
    [1, answer],
    [1, decideOnChange],
    [0.3, () => request("releaseBrake", { key: pick(["blocked", "depth", `ticket-${someTicket()}`]) }, person)],
    [0.2, () => request("haltBoard", {}, person)],
    [1, () => request("resumeBoard", {}, person)],
    [
      8,
      () => request("claim", { runner: pick(["a", "b", "c"]), kinds }, runner, (lease) => lease && leases.push(lease)),
    ],
    [5, withLease(({ id, fence }) => request("renewRun", { id, fence }, runner))],
    [8, withLease(finish)],
    [1, withLease((lease) => request("createComment", { id: lease.job.ticketId ?? 1, body: "Note" }, asAgent(lease)))],
    [1, withLease((lease) => request("moveTicket", { id: someTicket(), status: pick(statuses) }, asAgent(lease)))],
    [6, () => (world.now += Math.floor(random() * (chance(0.03) ? 7_200_000 : 15_000)))],
    [2, world.fireAlarm],
    [0.5, world.evict],
  ];
  const total = weighted.reduce((sum, [weight]) => sum + weight, 0);

  return function act() {
    let left = random() * total;
    for (const [weight, action] of weighted) {
      left -= weight;
      if (left < 0) return action();
    }
  };
}
